"""A bounded cache by text digest, which keeps no text after its subject is erased."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Callable
from hashlib import blake2b
from typing import Generic, TypeVar

T = TypeVar("T")


class DigestCache(Generic[T]):
    def __init__(self, capacity: int) -> None:
        self._room = capacity
        self._entries: OrderedDict[bytes, tuple[T, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, text: str, compute: Callable[[], T], size: int = 1) -> T:
        digest = blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()
        with self._lock:
            if digest in self._entries:
                self._entries.move_to_end(digest)
                return self._entries[digest][0]
        value = compute()
        with self._lock:
            if digest not in self._entries:
                self._entries[digest] = value, size
                self._room -= size
            while self._room < 0:
                self._room += self._entries.popitem(last=False)[1][1]
        return value

    def cache_clear(self) -> None:
        with self._lock:
            self._room += sum(size for _, size in self._entries.values())
            self._entries.clear()
