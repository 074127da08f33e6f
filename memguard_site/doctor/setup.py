"""Checks of the home, its secrets and the environment's settings."""

import difflib
import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from memguard_site import configuration
from memguard_site.doctor.patient import DATA_KEYS, KEYS, Patient
from memguard_site.doctor.results import Result, failed, ok, skipped, warning
from memguard_site.embedded import postgres
from memguard_site.home import BIND_VARIABLE, OLD_KEYS_VARIABLE, variable_of

# A malformed one of these stops Django, and none of them bears on the data.
OPTIONAL_VARIABLES = (
    *("MEMGUARD_SMTP_URL", "MEMGUARD_EMAIL_FROM", "MEMGUARD_PUBLIC_URL"),
    *("MEMGUARD_WEBHOOK_PRIVATE_NETWORKS", "MEMGUARD_TRUSTED_PROXIES", BIND_VARIABLE),
    *("MEMGUARD_HSTS_SECONDS", "MEMGUARD_LOG_LEVEL", "MEMGUARD_METRICS_TOKEN", "MEMGUARD_BACKLOG_LIMIT"),
)
_KNOWN_VARIABLES = (
    *OPTIONAL_VARIABLES,
    *map(variable_of, (*KEYS, "postgres_password", "redis_password")),
    *("MEMGUARD_HOME", "MEMGUARD_PROGRAMS_DIR", "MEMGUARD_ENCODER_DIR", "MEMGUARD_ENCODER_SOURCE"),
    *("MEMGUARD_DROP_ROOT", OLD_KEYS_VARIABLE, "DATABASE_URL", "REDIS_URL"),
    # The clients' own.
    *("MEMGUARD_URL", "MEMGUARD_KEY", "MEMGUARD_ADMIN_KEY"),
)
_OPEN_TO_OTHERS = 0o077
_USABLE = os.R_OK | os.W_OK | os.X_OK


def folder(home: Patient) -> Iterator[Result]:
    path = shlex.quote(str(home.path))
    if not os.access(home.path, os.F_OK):
        fix = "Run `memguard up` to make it, or set MEMGUARD_HOME to the home that you mean."
        yield failed("home", f"There is no home at {home.path}, or it is out of this user's reach.", fix)
    elif not home.path.is_dir():
        yield failed("home", f"{home.path} is not a folder.", "Set MEMGUARD_HOME to a folder.")
    elif closed := _closed_folders(home):
        fix = f"Run as the user who owns it, or: chown -R {os.geteuid()} {path} && chmod -R u+rwX {path}"
        yield failed("home", f"This user cannot read and write {closed[0]}.", fix)
    elif home.path.stat().st_mode & _OPEN_TO_OTHERS:
        yield warning("home", f"Other users can enter or list {home.path}.", f"chmod 700 {path}")
    else:
        yield ok("home", str(home.path))


def secrets(home: Patient) -> Iterator[Result]:
    has_data = home.embeds_postgres and os.access(postgres.data_dir(home), os.F_OK)
    names = [*KEYS, *(["postgres_password"] if has_data else [])]
    names += ["redis_password"] if os.access(home.secrets_dir / "redis_password", os.F_OK) else []
    kept = [name for name in names if not os.environ.get(variable_of(name))]
    present = [name for name in kept if os.access(home.secrets_dir / name, os.F_OK)]
    if kept and not has_data and not set(present) & set(KEYS):
        yield skipped("secrets", "the first start makes them")
        return
    problems = [problem for name in kept if (problem := _secret(home, name))]
    files = [home.secrets_dir, *(home.secrets_dir / name for name in present), *home.old_key_files()]
    if any(file.exists() and file.stat().st_mode & _OPEN_TO_OTHERS for file in files):
        fix = f"chmod -R go-rwx {shlex.quote(str(home.secrets_dir))}"
        problems.append(failed("secrets", f"Other users have access to {home.secrets_dir} or a key.", fix))
    yield from problems or [ok("secrets", f"All {len(names)} are there, and private.")]


def settings(home: Patient) -> Iterator[Result]:
    fix = "Correct or unset it. MemGuard does not start with it."
    problems = [failed("settings", problem, fix) for problem in configuration.malformed()]
    source = os.environ.get("MEMGUARD_ENCODER_SOURCE")
    if source and not Path(source).expanduser().is_dir():
        problems.append(warning("settings", "MEMGUARD_ENCODER_SOURCE is no folder.", "Correct or unset it."))
    yield from [*problems, *_misspelt()] or [ok("settings", "Every variable is well formed.")]


def _closed_folders(home: Patient) -> list[Path]:
    folders = (home.path, home.secrets_dir, home.logs_dir, home.run_dir, home.postgres_dir)
    return [one for one in folders if os.access(one, os.F_OK) and not os.access(one, _USABLE)]


def _secret(home: Patient, name: str) -> Result | None:
    if home.readable_secret(name):
        return None
    file = home.secrets_dir / name
    exists = os.access(file, os.F_OK)
    found = f"{file} is {'empty or unreadable' if exists else 'missing'}."
    if name in DATA_KEYS or name == "postgres_password":
        fix = f"Put it back from a backup, or set {variable_of(name)}, before the next start makes a new one."
        return failed("secrets", found, fix)
    if exists:
        return failed("secrets", found, "Make it readable, or delete it and restart to get a new one.")
    return warning("secrets", found, "Restart to get a new one. Everyone must then sign in again.")


def _misspelt() -> Iterator[Result]:
    known = {name.removeprefix("MEMGUARD_"): name for name in _KNOWN_VARIABLES}
    for name in sorted(set(os.environ) - set(_KNOWN_VARIABLES)):
        meant = difflib.get_close_matches(name.removeprefix("MEMGUARD_"), known, n=1, cutoff=0.85)
        if name.startswith("MEMGUARD_") and meant:
            yield warning("settings", f"Nothing reads {name}.", f"Rename it to {known[meant[0]]}.")
