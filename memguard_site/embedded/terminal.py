"""Progress and errors go to standard error, so that standard output holds only a command's result."""

import sys
from contextlib import suppress


def say(message: str) -> None:
    # After a hang-up there is no terminal, and the services must still be stopped.
    with suppress(OSError):
        print(message, file=sys.stderr, flush=True)
