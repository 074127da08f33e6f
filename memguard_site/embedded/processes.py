"""Start, find and end a home's children, whichever command started them.

A pid proves nothing after a crash or a reboot. Every child carries a tag of its home and name, which its own
children inherit, and only a process with that tag is ever signalled.
"""

import hashlib
import os
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from memguard_site.embedded import logs
from memguard_site.home import Home

TAG_VARIABLE = "MEMGUARD_PROCESS_TAG"

# In the order of stopping: the signal that ends each cleanly, and the seconds that it gets.
SHUTDOWN = {
    "installer": (signal.SIGKILL, 0),
    "setup": (signal.SIGTERM, 3),
    "scheduler": (signal.SIGTERM, 3),
    "web": (signal.SIGTERM, 8),
    "worker": (signal.SIGTERM, 10),
    "redis": (signal.SIGTERM, 5),
    "postgres": (signal.SIGINT, 60),
}


def tag(home: Home, name: str) -> str:
    # The inode tells apart containers that use the same path.
    identity = f"{home.path.stat().st_ino}:".encode() + os.fsencode(home.path)
    return f"memguard-{hashlib.sha256(identity).hexdigest()[:16]}-{name}"


def start(
    home: Home, name: str, command: Sequence[str], environment: Mapping[str, str], stdin: bytes = b""
) -> psutil.Process:
    """Start a child that writes to its log, in a session of its own so that Ctrl-C keeps the order."""
    logs.rotate(home, name)
    with logs.path(home, name).open("ab") as log:
        child = subprocess.Popen(
            command,
            env={**environment, TAG_VARIABLE: tag(home, name)},
            cwd=home.run_dir,  # Celery and Granian import from the current folder
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    process = psutil.Process(child.pid)
    record(home, name, child.pid)
    # Feeds the child, then reaps it.
    threading.Thread(target=child.communicate, args=[stdin], daemon=True).start()
    return process


def record(home: Home, name: str, pid: int) -> None:
    draft = _pid_file(home, name).with_suffix(".new")
    draft.write_text(f"{pid}\n")
    draft.replace(_pid_file(home, name))


def find(home: Home, name: str) -> psutil.Process | None:
    try:
        process = psutil.Process(int(_pid_file(home, name).read_text()))
    except (FileNotFoundError, ValueError, psutil.Error):
        return None
    return process if _carries(process, tag(home, name)) else None


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def stop(home: Home, name: str) -> None:
    number, seconds = SHUTDOWN[name]
    if process := find(home, name):
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)
        wait_until(lambda: not is_alive(process), seconds)
    kill(home, name)


def kill(home: Home, name: str) -> None:
    """End the child and all that descends from it, even where the child itself is long gone."""
    wait_until(lambda: not _kill_tagged(tag(home, name)), 10)
    _pid_file(home, name).unlink(missing_ok=True)


def wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def _kill_tagged(wanted: str) -> bool:
    others = [process for process in psutil.process_iter() if process.pid != os.getpid()]
    tagged = [process for process in others if _carries(process, wanted)]
    for process in tagged:
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            process.kill()
    # A dying process loses its tag before it lets go of its sockets.
    wait_until(lambda: not any(map(is_alive, tagged)), 5)
    return bool(tagged)


def _carries(process: psutil.Process, wanted: str) -> bool:
    try:
        # Postgres overwrites its environment with its title, which holds the tag as the cluster's name.
        if process.name() == "postgres":
            return wanted in " ".join(process.cmdline())
        return process.environ().get(TAG_VARIABLE) == wanted
    except (psutil.Error, OSError):
        return False


def _pid_file(home: Home, name: str) -> Path:
    return home.run_dir / f"{name}.pid"
