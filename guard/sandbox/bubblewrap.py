"""Start the watcher under bubblewrap."""

import io
import json
import os
import re
import shutil
import socket
import subprocess
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from guard.sandbox import filesystem
from guard.sandbox.inside import calls
from guard.sandbox.inside.layout import NOBODY
from guard.sandbox.report import Unavailable

FOLDER_NAME = "bubblewrap"
# From here on, the limit on processes counts each user namespace apart.
OLDEST_KERNEL = (5, 14)
STOP_SECONDS = 5

ISOLATION = (
    *("--unshare-user", "--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts"),
    *("--unshare-cgroup-try", "--hostname", "trial", "--as-pid-1", "--die-with-parent", "--new-session"),
    *("--cap-drop", "ALL", "--cap-add", "CAP_SYS_PTRACE", "--chdir", "/"),
)


def find(programs: Path) -> str:
    system = os.uname()
    version = tuple(map(int, re.findall(r"\d+", system.release)[:2]))
    if system.sysname != "Linux" or system.machine not in calls.MACHINES or version < OLDEST_KERNEL:
        raise Unavailable("The sandbox needs Linux 5.14 or later, on x86-64 or arm64.")
    if program := shutil.which(programs / FOLDER_NAME / "bin" / "bwrap") or shutil.which("bwrap"):
        return program
    raise Unavailable("The sandbox needs bubblewrap, which is not installed on the server.")


@contextmanager
def start(
    programs: Path, order: Mapping[str, object], planted: Mapping[str, str], disk_bytes: int
) -> Iterator[tuple[socket.socket, int]]:
    """Give the watcher's channel and the output pipe. No process outlives the block."""
    command = [find(programs), *ISOLATION, *filesystem.mounts(programs, disk_bytes)]
    with ExitStack() as ours:
        with ExitStack() as theirs:
            channel, far_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
            ours.enter_context(channel)
            output, written = _pipe(ours, theirs)
            watcher = _memory_file(theirs, _watcher())
            passed = [theirs.enter_context(far_end).fileno(), watcher]
            for path, text in (filesystem.SYSTEM_FILES | dict(planted)).items():
                passed.append(_memory_file(theirs, text.encode()))
                command += [
                    "--dir",
                    str(Path(path).parent),
                    "--perms",
                    "0644",
                    "--file",
                    str(passed[-1]),
                    path,
                ]
            if as_root := os.geteuid() == 0:
                (info, told), (blocked, release) = _pipe(ours, theirs), _pipe(theirs, ours)
                passed += [told, blocked]
                command += ["--info-fd", str(told), "--userns-block-fd", str(blocked)]
                command += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--cap-add", "CAP_CHOWN"]
                os.fchown(written, NOBODY, NOBODY)  # or the trial could not open /dev/stdout
            else:
                command += ["--uid", str(NOBODY), "--gid", str(NOBODY)]
            command += ["--remount-ro", "/", filesystem.PYTHON, "-I", "-S", "-B", "-X", "utf8"]
            process = subprocess.Popen(
                [*command, f"/proc/self/fd/{watcher}", str(far_end.fileno())],
                stdin=_memory_file(theirs, json.dumps(order).encode()),
                stdout=written,
                stderr=written,
                pass_fds=passed,
                env={},
                start_new_session=True,
            )
            ours.callback(_stop, process, channel)
        if as_root:
            _map_users(info, release)
        yield channel, output


def _map_users(info: int, release: int) -> None:
    """Root builds the sandbox, as only it can enter its closed folders. The watcher then becomes nobody."""
    with open(info, "rb", closefd=False) as pipe:
        told = pipe.read()
    if not told:  # bubblewrap failed, and its output says why
        return
    try:
        child = json.loads(told)["child-pid"]
        for name, own in (("uid_map", 0), ("gid_map", os.getegid())):
            Path(f"/proc/{child}/{name}").write_text(f"0 {own} 1\n{NOBODY} {NOBODY} 1\n")
    finally:
        os.write(release, b".")


def _stop(process: subprocess.Popen[bytes], channel: socket.socket) -> None:
    channel.close()
    try:
        with suppress(subprocess.TimeoutExpired):
            process.wait(STOP_SECONDS)
    finally:
        process.kill()
        process.wait()


@cache
def _watcher() -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("__main__.py", "from inside.watcher import main\nmain()\n")
        for file in Path(calls.__file__).parent.glob("*.py"):
            archive.writestr(f"inside/{file.name}", file.read_bytes())
    return packed.getvalue()


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[int, int]:
    ends = os.pipe()
    reader.callback(os.close, ends[0])
    writer.callback(os.close, ends[1])
    return ends


def _memory_file(owner: ExitStack, data: bytes) -> int:
    file = owner.enter_context(os.fdopen(os.memfd_create("trial"), "w+b"))
    file.write(data)
    file.seek(0)
    return file.fileno()
