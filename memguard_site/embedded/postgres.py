"""The embedded Postgres: create its data folder, start it, and tell when it is ready."""

import shutil
import subprocess
from pathlib import Path

import psutil

from memguard_site.embedded import account, processes, programs
from memguard_site.embedded.errors import StartError
from memguard_site.embedded.terminal import say
from memguard_site.home import DATABASE_NAME, DATABASE_USER, POSTGRES_SOCKET, Home

SETTINGS = {
    "listen_addresses": "",
    "port": "5432",  # only names the socket
    "unix_socket_permissions": "0700",
    "max_connections": "200",
    "shared_buffers": "128MB",
    # A plan made from old statistics can scan a whole workspace that has grown since.
    "autovacuum_analyze_scale_factor": "0.02",
    "autovacuum_naptime": "20s",
    # Each analysis holds its sample of rows in memory, and they are frequent.
    "default_statistics_target": "40",
    "autovacuum_work_mem": "16MB",
    "fsync": "on",
    "synchronous_commit": "on",
    "full_page_writes": "on",
    "jit": "off",  # compiling takes longer than any of our queries
    # A failed statement and its details can quote a memory, which erasure could not reach in a log.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


def data_dir(home: Home) -> Path:
    return home.postgres_dir / str(programs.POSTGRES_MAJOR)


def start(home: Home) -> psutil.Process:
    user = account.choose(home)
    if not data_dir(home).exists():
        _create(home, user)
    _remove_stale_locks(home)
    user.take(data_dir(home))
    # Copying a home often widens this, and Postgres then refuses it.
    if data_dir(home).stat().st_mode & 0o077:
        data_dir(home).chmod(0o700)
    settings = {
        **SETTINGS,
        "unix_socket_directories": str(home.socket_dir),
        "cluster_name": processes.tag(home, "postgres"),
    }
    options = [f"--{name}={value}" for name, value in settings.items()]
    command = [*user.launcher, programs.path(home, "postgres"), "-D", str(data_dir(home)), *options]
    return processes.start(home, "postgres", command, programs.environment())


def is_ready(home: Home) -> bool:
    """Read the status line of the lock file, as pg_ctl does."""
    return _lock_lines(home)[7:8] == [b"ready"]


def _create(home: Home, user: account.Account) -> None:
    """Build the folder aside and rename it, so that a crash cannot leave half a database."""
    say(f"Creating the database in {home.postgres_dir}.")
    draft = home.postgres_dir / "partial"
    # Closed, so that other processes that run as nobody cannot reach the data inside.
    home.postgres_dir.mkdir(mode=0o700, exist_ok=True)
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    user.take(draft)
    initdb = [
        *(*user.launcher, programs.path(home, "initdb"), "-D", str(draft)),
        *(f"--username={DATABASE_USER}", "--pwfile=/dev/stdin", "--auth=scram-sha-256"),
        # The built-in provider folds case in every script, and no system upgrade changes its sort order.
        *("--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"),
        # Text search still asks the C library what is a letter, and plain C says that «—» and 。 are.
        "--lc-ctype=C.UTF-8",
    ]
    _run(home, initdb, home.secret("postgres_password"))
    single_user = [programs.path(home, "postgres"), "--single", "-D", str(draft), "--exit_on_error=on"]
    _run(home, [*user.launcher, *single_user, "postgres"], f"CREATE DATABASE {DATABASE_NAME}")
    draft.rename(data_dir(home))


def _run(home: Home, command: list[str], line: str) -> None:
    result = subprocess.run(
        command,
        input=f"{line}\n".encode(),
        env={**programs.environment(), processes.TAG_VARIABLE: processes.tag(home, "postgres")},
        cwd=home.run_dir,
        capture_output=True,
        start_new_session=True,
        check=False,
    )
    if result.returncode != 0:
        raise StartError(f"Could not create the database: {result.stderr.decode(errors='replace').strip()}")


def _remove_stale_locks(home: Home) -> None:
    """Postgres takes any process with the recorded pid for a running server, even a zombie or a stranger."""
    if _is_served(home):
        raise StartError(f"A Postgres that this home did not start is using {data_dir(home)}. Stop it first.")
    (data_dir(home) / "postmaster.pid").unlink(missing_ok=True)
    (home.socket_dir / f"{POSTGRES_SOCKET}.lock").unlink(missing_ok=True)


def _is_served(home: Home) -> bool:
    try:
        holder = psutil.Process(int(_lock_lines(home)[0]))
        return holder.name() == "postgres" and data_dir(home).samefile(holder.cwd())
    except (IndexError, ValueError, OSError, psutil.Error):
        return False


def _lock_lines(home: Home) -> list[bytes]:
    try:
        return [line.strip() for line in (data_dir(home) / "postmaster.pid").read_bytes().splitlines()]
    except FileNotFoundError:
        return []
