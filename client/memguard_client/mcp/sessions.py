"""How the MCP server learns from the hooks, and never from the model, which conversation a call is part of.

Each session of the host has a folder of small marks, which hold no text of the conversation:

- `host`: the session is open, in the process with this id.
- `call-…`: the session is about to call one of our tools, with arguments of this digest.
- `gap-…`: the model saw something that the server has no record of.

A mark is made, or taken away, in one step, so hooks that run side by side need no lock.
"""

import hashlib
import json
import os
import re
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# A call waits for as long as the user takes to permit it.
CALL_SECONDS = 3600
KEPT_SECONDS = 30 * 24 * 3600

GAP_TURN = {
    "role": "tool",
    "name": "memguard-gap",
    "content": "[A part of this conversation was not recorded.]",
}


@dataclass(frozen=True)
class Session:
    folder: Path

    @property
    def conversation(self) -> str:
        return self.folder.name

    @property
    def known(self) -> bool:
        return self.folder.is_dir()

    @property
    def host(self) -> int | None:
        try:
            return int((self.folder / "host").read_text())
        except (OSError, ValueError):
            return None

    def open(self, host: int) -> None:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        if self.host != host:
            (self.folder / "host").write_text(str(host))

    def close(self) -> None:
        """The folder stays, with its gaps, since the session may be resumed."""
        self.drop_calls()
        (self.folder / "host").unlink(missing_ok=True)

    def announce(self, tool: str, arguments: Any, use_id: Any) -> None:
        (self.folder / f"call-{_digest([tool, arguments])}-{_digest(use_id)}").touch()

    def calls(self, tool: str, arguments: Any) -> list[Path]:
        return [
            mark
            for mark in self.folder.glob(f"call-{_digest([tool, arguments])}-*")
            if _age(mark) < CALL_SECONDS
        ]

    def drop_calls(self, use_id: Any = None) -> None:
        erase(list(self.folder.glob(f"call-*-{_digest(use_id)}" if use_id else "call-*")))

    def add_gap(self) -> Path:
        mark = self.folder / f"gap-{os.urandom(8).hex()}"
        mark.touch()
        return mark

    def gaps(self) -> list[Path]:
        return list(self.folder.glob("gap-*"))


@dataclass(frozen=True)
class Sessions:
    profile: Path

    def named(self, session_id: str) -> Session:
        plain = re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}", session_id)
        return Session(self.profile / "sessions" / (session_id if plain else _digest(session_id)))

    def all(self) -> list[Session]:
        return [Session(folder) for folder in self.profile.glob("sessions/*")]

    def caller(self, tool: str, arguments: Any, host: int) -> Session | None:
        """The one session that can have made this call. In any doubt there is none."""
        live = [session for session in self.all() if session.host is not None]
        hosted = [session for session in live if session.host == host]
        announced = {
            session: marks for session in hosted or live if (marks := session.calls(tool, arguments))
        }
        if len(announced) == 1:
            session, marks = announced.popitem()
            erase(marks[:1])
            return session
        return hosted[0] if len(hosted) == 1 else None

    def add_gap_to_all(self) -> None:
        """For when it is not known which of them saw something."""
        for session in self.all():
            if session.host is not None:
                session.add_gap()

    def prune(self) -> None:
        for session in self.all():
            if _age(session.folder) > KEPT_SECONDS:
                shutil.rmtree(session.folder, ignore_errors=True)


def erase(marks: list[Path]) -> None:
    for mark in marks:
        mark.unlink(missing_ok=True)


def _age(path: Path) -> float:
    with suppress(FileNotFoundError):
        return time.time() - path.stat().st_mtime
    return float("inf")


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]
