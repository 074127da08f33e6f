"""The parts of Linux that the standard library does not wrap."""

import ctypes
import errno
import os
import struct
from collections.abc import Iterable

from . import calls

CONTINUE, UNTIL_RESULT, LISTEN = 7, 24, 0x4208
EVENT_MESSAGE, SEIZE, SYSCALL_INFO = 0x4201, 0x4206, 0x420E
# Mark call stops; follow fork, vfork, clone, exec, exit and seccomp; kill the tracees if the tracer dies.
TRACE_OPTIONS = 0x1 | 0x2 | 0x4 | 0x8 | 0x10 | 0x40 | 0x80 | 0x100000

PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_KEEPCAPS, PR_SET_SECCOMP = 1, 4, 8, 22
CAP_SYS_PTRACE = 19
IN_OPEN = 0x20

LOAD, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x15, 0x35, 0x06
KILL, FAIL, TRACE, ALLOW = 0x80000000, 0x00050000, 0x7FF00000, 0x7FFF0000
X32_CALLS = 0x40000000

_libc = ctypes.CDLL(None, use_errno=True)


def _call(function: str, *arguments: object) -> int:
    wide = (ctypes.c_ulong(one) if isinstance(one, int) else one for one in arguments)
    result: int = getattr(_libc, function)(*wide)
    if result == -1:
        raise OSError(ctypes.get_errno(), f"{function}: {os.strerror(ctypes.get_errno())}")
    return result


def prctl(option: int, first: int, second: object = 0) -> None:
    _call("prctl", option, first, second, 0, 0)


def keep_capabilities(mask: int) -> None:
    _call("capset", struct.pack("II", 0x20080522, 0), struct.pack("6I", mask, mask, 0, 0, 0, 0))


def ptrace(request: int, task: int, data: int = 0) -> None:
    _call("ptrace", request, task, 0, data)


def event_message(task: int) -> int:
    message = ctypes.c_ulong()
    _call("ptrace", EVENT_MESSAGE, task, 0, ctypes.byref(message))
    return message.value


def call_words(task: int) -> tuple[int, ...]:
    """Before a call, its number and arguments. After it, its result first."""
    info = ctypes.create_string_buffer(88)
    _call("ptrace", SYSCALL_INFO, task, len(info), info)
    return struct.unpack_from("q6Q", info, 24)


def read_memory(task: int, address: int, size: int) -> bytes:
    """As much as can be read, which may be nothing."""
    buffer = ctypes.create_string_buffer(size)
    here, there = struct.pack("QQ", ctypes.addressof(buffer), size), struct.pack("QQ", address, size)
    try:
        count = _call("process_vm_readv", task, here, 1, there, 1, 0)
    except OSError:
        return b""
    return buffer.raw[:count]


def watch_opens(paths: Iterable[str]) -> tuple[int, dict[int, str]]:
    queue = _call("inotify_init1", os.O_NONBLOCK | os.O_CLOEXEC)
    return queue, {_call("inotify_add_watch", queue, os.fsencode(path), IN_OPEN): path for path in paths}


def install_filter() -> None:
    _, architecture = calls.MACHINES[os.uname().machine]
    steps = [(LOAD, 0, 0, 4), (IF_EQUAL, 1, 0, architecture), (RETURN, 0, 0, KILL)]
    steps += [(LOAD, 0, 0, 0), (IF_AT_LEAST, 0, 1, X32_CALLS), (RETURN, 0, 0, KILL)]
    for table, action in ((calls.TRACED, TRACE), (calls.ABSENT, FAIL | errno.ENOSYS)):
        for number in calls.by_number(table):
            steps += [(IF_EQUAL, 0, 1, number), (RETURN, 0, 0, action)]
    steps.append((RETURN, 0, 0, ALLOW))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    prctl(PR_SET_SECCOMP, 2, struct.pack("HP", len(steps), ctypes.addressof(code)))
