"""A second Celery worker for short writes. One that also took long work would keep them waiting."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from celery import Celery


@contextmanager
def beside(app: Celery, arguments: list[str]) -> Iterator[None]:
    """It is forked, to share what the worker has loaded. When either stops, so does the other."""
    pid = os.fork()
    if not pid:
        sys.exit(app.start(arguments))
    leaving = threading.Event()

    def watch() -> None:
        os.waitpid(pid, 0)
        if not leaving.is_set():
            os.kill(os.getpid(), signal.SIGTERM)

    watcher, owner = threading.Thread(target=watch, daemon=True), os.getpid()
    watcher.start()
    try:
        yield
    finally:
        if os.getpid() == owner and watcher.is_alive():
            leaving.set()
            os.kill(pid, signal.SIGTERM)
            watcher.join()
