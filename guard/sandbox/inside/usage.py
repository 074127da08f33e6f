"""Measure the memory, processes and disk of the whole trial."""

import errno
import itertools
import mmap
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from .channel import Call, Stop
from .layout import MB, THREADS_PER_PROCESS, WRITABLE

# An empty file takes no blocks, but does take the kernel's memory.
BYTES_PER_FILE = 1024


class Usage:
    def __init__(self, limits: Mapping[str, int]) -> None:
        self.limits = limits
        self.memory = limits["memory_mb"] * MB
        self.processes: dict[int, int] = {}
        # Threads and the children of vfork share an address space, which must count once.
        self.spaces: dict[int, int] = {}
        self.new_space = itertools.count(-1, -1)
        self.shared = 0
        self.disks = [os.open(folder, os.O_PATH) for folder in WRITABLE]
        self.disk = self._disk_used() + limits["disk_mb"] * MB

    def add(self, task: int) -> None:
        if task in self.processes:
            return
        self.processes[task] = _field(task, "status", "Tgid:") or task
        most = self.limits["processes"]
        if len(set(self.processes.values())) > most:
            raise Stop("processes", f"more than {most} processes")
        if len(self.processes) > most * THREADS_PER_PROCESS:
            raise Stop("processes", f"more than {most * THREADS_PER_PROCESS} threads")

    def share(self, parent: int, child: int) -> None:
        self.spaces.setdefault(child, self.spaces.get(parent, parent))

    def separate(self, task: int) -> None:
        self.spaces[task] = next(self.new_space)

    def remove(self, task: int) -> None:
        self.processes.pop(task, None)
        self.spaces.pop(task, None)

    def judge_allocation(self, call: Call, error: int) -> None:
        size = call.arguments[2 if call.name == "mremap" else 1]
        # Runtimes reserve far more addresses than they will use, and probe for how many they can have.
        if call.name != "mremap" and not call.arguments[2] & mmap.PROT_WRITE and not _is_shared_memory(call):
            return
        if (error == errno.ENOMEM and call.name != "mremap") or size > self.memory:
            raise Stop("memory", f"a request for {-(-size // MB)} MB")
        # Such pages can outlive every mapping that shows them, so they are charged for good.
        if not error and _is_shared_memory(call):
            self.shared += size

    def check_peak(self, task: int) -> None:
        self._check(_field(task, "status", "VmHWM:") * 1024)

    def check_memory(self) -> None:
        tasks = {self.spaces.get(task, task): task for task in self.processes}.values()
        resident = {task: _field(task, "status", "VmRSS:", "VmSwap:", "VmPTE:") for task in tasks}
        if sum(resident.values()) * 1024 + self.shared <= self.memory:
            return
        # Slower, but pages that forked processes share count once.
        fair = (
            _field(task, "smaps_rollup", "Pss:", "SwapPss:") + _field(task, "status", "VmPTE:")
            for task in tasks
        )
        self._check(sum(fair) * 1024 + self.shared)

    def check_disk(self) -> None:
        if self._disk_used() > self.disk:
            raise Stop("disk", f"more than {self.limits['disk_mb']} MB of files")

    def _check(self, used: int) -> None:
        if used > self.memory:
            raise Stop("memory", f"{-(-used // MB)} MB in use, of {self.limits['memory_mb']} MB")

    def _disk_used(self) -> int:
        return sum(
            (disk.f_blocks - disk.f_bfree) * disk.f_frsize + (disk.f_files - disk.f_ffree) * BYTES_PER_FILE
            for disk in map(os.fstatvfs, self.disks)
        )


def _is_shared_memory(call: Call) -> bool:
    if call.name != "mmap" or not call.arguments[3] & mmap.MAP_SHARED:
        return False
    with suppress(OSError):
        if not call.arguments[3] & mmap.MAP_ANONYMOUS:
            return Path(f"/proc/{call.task}/fd/{call.arguments[4] & 0xFFFFFFFF}").is_char_device()
    return True


def _field(task: int, file: str, *names: str) -> int:
    """The sum of some lines of a file in /proc, or 0 for a task that has gone."""
    try:
        # Not splitlines(): a process chooses its own name, which may hold a carriage return.
        lines = Path(f"/proc/{task}/{file}").read_bytes().decode("latin-1").split("\n")
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return sum(int(line.split()[1]) for line in lines if line.startswith(names))
