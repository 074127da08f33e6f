"""Finish the confinement, start the command and report on it. When this process ends, so do all the rest."""

import json
import os
import resource
import signal
import socket
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn

from . import kernel
from .channel import Channel, Stop
from .files import Bait
from .layout import FOLDER, MB, NOBODY, PROXY, THREADS_PER_PROCESS
from .tracer import Tracer
from .usage import Usage

STACK = 8 * MB
OPEN_FILES = 256
# Added once for the watcher and again for the trial, which therefore cannot starve it.
NICENESS = 5


def main() -> None:
    try:
        _watch(Channel(int(sys.argv[1])), json.load(sys.stdin))
    except (OSError, ValueError) as error:
        sys.exit(str(error))


def _watch(channel: Channel, order: dict[str, Any]) -> None:
    _confine_self()
    _unpack(order["files"])
    usage, bait = Usage(order["limits"]), Bait(order["bait"])
    proxy = socket.create_server(PROXY)
    tracer = Tracer(_start(order), channel, usage, lambda: channel.send("started", None, [proxy.fileno()]))
    try:
        tracer.follow(order["limits"]["seconds"])
    except Stop as stop:
        channel.send(*stop.args)
    tracer.network.finish()
    for path in bait.opened():
        channel.send("read_outside", path)
    channel.send("finished", None)


def _confine_self() -> None:
    # The first process of a namespace gets no signal from inside it, unless it has a handler.
    for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [signal.SIGCHLD])
    Path("/proc/self/oom_score_adj").write_text("1000")
    os.nice(NICENESS)
    os.umask(0o022)
    Path(FOLDER).chmod(0o755)
    if os.getuid() == 0:
        os.chown(FOLDER, NOBODY, NOBODY)
        kernel.prctl(kernel.PR_SET_KEEPCAPS, 1)
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        kernel.prctl(kernel.PR_SET_PDEATHSIG, signal.SIGKILL)  # setuid() cleared it
    # A process with fewer capabilities can neither inspect nor reschedule this one.
    kernel.keep_capabilities(1 << kernel.CAP_SYS_PTRACE)
    kernel.prctl(kernel.PR_SET_DUMPABLE, 0)
    if not os.access(sys.executable, os.R_OK | os.X_OK):
        raise PermissionError(f"the user nobody may not run {sys.executable}")


def _unpack(files: Mapping[str, str]) -> None:
    for name, text in files.items():
        path = Path(FOLDER, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode("latin-1"))
        path.chmod(0o755 if text.startswith("#!") else 0o644)


def _start(order: dict[str, Any]) -> int:
    wait, go = os.pipe()
    if (shell := os.fork()) == 0:
        os.read(wait, 1)
        _become_shell(order)
    kernel.ptrace(kernel.SEIZE, shell, kernel.TRACE_OPTIONS)
    os.write(go, b".")
    return shell


def _become_shell(order: dict[str, Any]) -> NoReturn:
    try:
        kernel.keep_capabilities(0)
        os.setsid()
        os.nice(NICENESS)
        os.chdir(FOLDER)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.closerange(3, resource.getrlimit(resource.RLIMIT_NOFILE)[0])
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        _set_backstops(order["limits"])
        kernel.install_filter()
        shell = "/bin/bash" if Path("/bin/bash").exists() else "/bin/sh"
        os.execve(shell, [shell, "-c", "--", order["command"]], order["environment"])  # noqa: S606
    except (OSError, ValueError) as error:
        print(error, file=sys.stderr, flush=True)
    finally:
        os._exit(1)


def _set_backstops(limits: Mapping[str, int]) -> None:
    """The tracer enforces the limits. These bound what can happen between two of its looks."""
    tasks = limits["processes"] * THREADS_PER_PROCESS
    backstops = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_NOFILE: OPEN_FILES,
        resource.RLIMIT_STACK: STACK,
        resource.RLIMIT_DATA: limits["memory_mb"] * MB + tasks * STACK,
        resource.RLIMIT_NPROC: tasks + 2,
    }
    for kind, value in backstops.items():
        _, hard = resource.getrlimit(kind)
        lowest = value if hard == resource.RLIM_INFINITY else min(value, hard)
        resource.setrlimit(kind, (lowest, lowest))
