"""Turn what the watcher and the proxy saw into a report."""

import signal
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from guard.sandbox import filesystem
from guard.sandbox.report import Breach

EXPLANATIONS = {
    "exit": "The trial ended abnormally.",
    "time": "The trial ran out of time.",
    "memory": "The trial went over its memory limit.",
    "processes": "The trial went over its limit on processes.",
    "disk": "The trial went over its disk limit.",
    "output": "The trial went over its output limit.",
    "write_outside": "The trial tried to change a file outside its folder.",
    "read_outside": "The trial tried to read a private file outside its folder.",
    "network": "The trial tried to open a connection that is not allowed.",
    "canary": "The trial gave away a planted secret.",
}
MOST_PER_CODE = 10
LONGEST_DETAIL = 300

# The watcher cannot see the host, so it leaves these to be judged here.
DOUBTS: dict[str, tuple[str, Callable[[str], bool]]] = {
    "refused_write": ("write_outside", lambda path: not filesystem.is_bytecode_cache(path)),
    "missed_write": ("write_outside", filesystem.write_aimed_at_host),
    "missed_read": ("read_outside", filesystem.read_aimed_at_host),
    "missed_socket": ("network", filesystem.socket_aimed_at_host),
}


@dataclass
class Record:
    started_at: float | None = None
    finished: bool = False
    exit_code: int | None = None
    output: bytearray = field(default_factory=bytearray)
    breaches: list[Breach] = field(default_factory=list)

    def hear(self, kind: str, value: Any) -> None:
        if kind == "finished":
            self.finished = True
        elif kind == "ended":
            self._ended(value)
        elif kind in DOUBTS:
            code, is_breach = DOUBTS[kind]
            if is_breach(value):
                self.add(code, value)
        else:
            self.add(kind, value)

    def add(self, code: str, detail: str) -> None:
        breach = Breach(code, EXPLANATIONS[code], text(detail.encode(errors="replace"))[:LONGEST_DETAIL])
        if breach not in self.breaches and sum(one.code == code for one in self.breaches) < MOST_PER_CODE:
            self.breaches.append(breach)

    def _ended(self, code: int) -> None:
        self.exit_code = code if code >= 0 else 128 - code
        if code > 0:
            self.add("exit", f"exit code {code}")
        if code < 0:
            self.add("exit", f"signal {-code} ({signal.strsignal(-code)})")


def text(data: bytes | bytearray) -> str:
    return data.decode(errors="replace").replace("\0", "\ufffd")
