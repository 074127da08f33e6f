"""The keys that a backup needs, and whether a home has them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from memguard_site.backup.archive import SECRETS, Archive
from memguard_site.embedded import StartError
from memguard_site.home import ENCRYPTION_KEY, OLD_KEYS_VARIABLE, Home, variable_of, write_secret

# These belong to one home's services, and no data depends on them.
LOCAL = {"postgres_password", "redis_password", "socket_salt"}
# It signs sessions and short-lived links, which a restore can do without.
OPTIONAL = {"secret_key"}


@dataclass
class Plan:
    """The keys that come out of the backup, by the file that each goes to."""

    files: dict[Path, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


def describe(archive: Archive, home: Home, encryption_keys: Sequence[str], *, with_keys: bool) -> None:
    values = {name: [home.existing_secret(name)] for name in home.secret_names() if name not in LOCAL}
    for name, secrets in (values | {ENCRYPTION_KEY: list(encryption_keys)}).items():
        marks = [home.fingerprint(secret) for secret in secrets]
        if name not in OPTIONAL:
            archive.manifest.keys[name] = marks
        for mark, secret in zip(marks, secrets, strict=True) if with_keys else ():
            archive.add(f"{SECRETS}{name}/{mark}", [secret.encode()])


def plan(archive: Archive, home: Home, *, replace: bool) -> Plan:
    """Find each needed key in the home or the backup, or name all that are not there. It writes nothing."""
    carried = {name: data.decode() for name, data in archive.folder(SECRETS).items()}
    found = Plan()
    for name, marks in archive.manifest.keys.items():
        for mark in marks:
            if name == ENCRYPTION_KEY:
                _find_encryption_key(found, home, mark, carried.get(f"{name}/{mark}"), marks[0])
            else:
                _find(found, home, name, mark, carried.get(f"{name}/{mark}"), replace=replace)
    for member, secret in carried.items():
        if (name := member.partition("/")[0]) in OPTIONAL and not home.existing_secret(name):
            found.files[home.secrets_dir / name] = secret
    if found.problems:
        lines = ["The backup needs keys that this home does not have. Nothing was changed.", *found.problems]
        raise StartError("\n  ".join(lines))
    return found


def lend(found: Plan) -> None:
    """Let this process use the keys before they are written, so that the settings make none of their own."""
    os.environ.update({variable_of(file.name): secret for file, secret in found.files.items()})


def install(found: Plan, aside: Path) -> bool:
    """Return whether a key was displaced, and so copied to `aside`."""
    displaced = [file for file in found.files if file.exists()]
    for file in displaced:
        aside.mkdir(mode=0o700, exist_ok=True)
        write_secret(aside / file.name, file.read_text())
    for file, secret in found.files.items():
        write_secret(file, secret)
    return bool(displaced)


def _find(found: Plan, home: Home, name: str, mark: str, carried: str | None, *, replace: bool) -> None:
    have, file, variable = home.existing_secret(name), home.secrets_dir / name, variable_of(name)
    if have and home.fingerprint(have) == mark:
        return
    is_given = bool(os.environ.get(variable))
    if carried and not is_given and (replace or not have):
        found.files[file] = carried
    elif not have:
        found.problems.append(f"{name} {mark} is missing. Put it in {file}, or set {variable}.")
    else:
        way = " Or pass --replace to take the backup's." if carried and not is_given else ""
        found.problems.append(
            f"{name} is wrong: {variable if is_given else file} holds {home.fingerprint(have)}. "
            f"Put {mark} there.{way}"
        )


def _find_encryption_key(found: Plan, home: Home, mark: str, carried: str | None, newest: str) -> None:
    """It need not be the current key: an old one opens its values as well."""
    current = home.existing_secret(ENCRYPTION_KEY)
    if mark in map(home.fingerprint, filter(None, [current, *home.old_encryption_keys()])):
        return
    file, variable = home.old_key_file(mark), OLD_KEYS_VARIABLE
    if not current and mark == newest:
        file, variable = home.secrets_dir / ENCRYPTION_KEY, variable_of(ENCRYPTION_KEY)
    if carried:
        found.files[file] = carried
        return
    other = f" (this home's is {home.fingerprint(current)})" if current else ""
    found.problems.append(f"{ENCRYPTION_KEY} {mark} is missing{other}. Put it in {file}, or set {variable}.")
