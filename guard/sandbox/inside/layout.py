"""What both sides of the sandbox's wall agree on."""

from collections.abc import Iterable

NOBODY = 65534
FOLDER = "/skill"
HOME = "/home/trial"
WRITABLE = (FOLDER, "/tmp", "/dev/shm")  # noqa: S108
PROXY = ("127.0.0.1", 3128)
MB = 1 << 20
THREADS_PER_PROCESS = 4


def within(path: str, folders: Iterable[str]) -> bool:
    return any(path == folder or path.startswith(f"{folder}/") for folder in folders)
