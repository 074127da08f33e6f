"""Follow every process of the trial. The seccomp filter stops each at the calls that matter."""

import errno
import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress

from . import calls, files, kernel
from .channel import Call, Channel, Stop
from .network import Network
from .usage import Usage

TICK_SECONDS = 0.02
ALL_TASKS = 0x40000000
CALL_RESULT = signal.SIGTRAP | 0x80
FORKED, EXECUTED, EXITING, FILTERED, PAUSED = (1, 2, 3), 4, 6, 7, 128
CLONE_VM, CLONE_UNTRACED, CLONE_NEWUSER = 0x100, 0x800000, 0x10000000
CRASHES = (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE, signal.SIGABRT, signal.SIGSYS)


class Tracer:
    def __init__(self, shell: int, channel: Channel, usage: Usage, on_start: Callable[[], None]) -> None:
        self.shell, self.channel, self.usage, self.on_start = shell, channel, usage, on_start
        self.network = Network(channel)
        self.names = calls.by_number(calls.TRACED)
        self.pending: dict[int, Call] = {}
        self.started = False

    def follow(self, seconds: float) -> None:
        """Until the last process ends, or what a script left in the background would go unseen."""
        tick = time.monotonic()
        deadline = tick + seconds
        while True:
            try:
                task, status = os.waitpid(-1, os.WNOHANG | ALL_TASKS)
            except ChildProcessError:
                return
            if task:
                self._handle(task, status)
            else:
                signal.sigtimedwait([signal.SIGCHLD], TICK_SECONDS)
            now = time.monotonic()
            if not self.started:
                deadline = now + seconds
            if now < tick or not self.started:
                continue
            tick = now + TICK_SECONDS
            self.usage.check_memory()
            self.usage.check_disk()
            if now > deadline:
                raise Stop("time", f"still running after {seconds:g} s")
            if self.channel.is_closed():
                return

    def _handle(self, task: int, status: int) -> None:
        self.usage.check_disk()
        if os.WIFSTOPPED(status):
            self.usage.add(task)
            with suppress(ProcessLookupError):  # killed while it was stopped
                self._resume(task, os.WSTOPSIG(status), status >> 16)
            return
        self.usage.remove(task)
        self.pending.pop(task, None)
        code = os.waitstatus_to_exitcode(status)
        if task == self.shell:
            self.shell = 0
            self.channel.send("ended", code)
        elif -code in CRASHES:
            self.channel.send("exit", f"a process was ended by {signal.Signals(-code).name}")

    def _resume(self, task: int, number: int, event: int) -> None:
        if event == PAUSED and number != signal.SIGTRAP:
            kernel.ptrace(kernel.LISTEN, task)
            return
        if event == FILTERED:
            code, *arguments = kernel.call_words(task)
            self._before(Call(task, self.names.get(code, "a filter of its own"), arguments))
        elif event in FORKED:
            call = self.pending[task]
            if call.name == "vfork" or (call.name == "clone" and call.arguments[0] & CLONE_VM):
                self.usage.share(task, kernel.event_message(task))
        elif event == EXECUTED:
            self._executed(task)
        elif event == EXITING:
            self.usage.check_peak(task)
        elif number == CALL_RESULT:
            self._after(self.pending.pop(task), max(0, -kernel.call_words(task)[0]))
        delivered = 0 if event or number == CALL_RESULT else number
        kernel.ptrace(kernel.UNTIL_RESULT if task in self.pending else kernel.CONTINUE, task, delivered)

    def _executed(self, task: int) -> None:
        # A thread that calls exec takes over its leader's id.
        if (former := kernel.event_message(task)) != task:
            self.usage.remove(former)
        self.pending.pop(task, None)
        self.usage.separate(task)
        if not self.started:
            self.started = True
            self.on_start()

    def _before(self, call: Call) -> None:
        if _is_forbidden(call):
            raise Stop("exit", f"stopped for a forbidden system call: {call.name}")
        self.network.before(call)
        if call.name == "execve" and self.started:
            self.usage.check_peak(call.task)
        if call.name not in calls.CHECKPOINTS:
            self.pending[call.task] = call

    def _after(self, call: Call, error: int) -> None:
        if call.name in calls.FILES:
            files.judge(call, error, self.channel)
        elif call.name in calls.NETWORK:
            self.network.after(call, error)
        elif call.name in calls.MEMORY:
            self.usage.judge_allocation(call, error)
        elif error in (errno.EAGAIN, errno.ENOMEM):
            raise Stop("processes", "a new process was refused")


def _is_forbidden(call: Call) -> bool:
    if call.name == "clone":
        return bool(call.arguments[0] & (CLONE_UNTRACED | CLONE_NEWUSER))
    if call.name == "prlimit64":
        return call.arguments[0] & 0xFFFFFFFF == os.getpid()
    return call.name in calls.FORBIDDEN or call.name not in calls.TRACED
