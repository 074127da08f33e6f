"""The watcher's line to its caller, which no other process in the sandbox holds or can reach."""

import json
import select
import socket
from collections.abc import Sequence
from dataclasses import dataclass


class Stop(Exception):
    """A breach that ends the trial. Its arguments are a code and a detail."""


@dataclass(frozen=True)
class Call:
    task: int
    name: str
    arguments: Sequence[int]


class Channel:
    def __init__(self, descriptor: int) -> None:
        self.socket = socket.socket(fileno=descriptor)
        self.socket.set_inheritable(False)

    def send(self, kind: str, value: object, descriptors: Sequence[int] = ()) -> None:
        socket.send_fds(self.socket, [json.dumps([kind, value]).encode()], descriptors)

    def is_closed(self) -> bool:
        return bool(select.select([self.socket], [], [], 0)[0])
