"""What a trial sees of the host, and which of its misses were aimed at the host."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

import yaml

from guard.sandbox.inside.layout import FOLDER, HOME, WRITABLE, within

PATHS: dict[str, list[str]] = yaml.safe_load(Path(__file__).with_name("paths.yaml").read_text())
DEVICES = ("null", "zero", "full", "random", "urandom", "tty")
LINKS = "/usr/trial/bin"

# The interpreter behind the virtual environment, which holds MemGuard and stays outside.
PYTHON = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
PYTHON_PREFIXES = sorted({sys.base_prefix, os.path.realpath(sys.base_prefix)})

SYSTEM_FILES = {
    "/etc/passwd": f"trial:x:65534:65534::{HOME}:/bin/sh\n",
    "/etc/group": "trial:x:65534:\n",
    "/etc/hosts": "127.0.0.1 localhost trial\n",
    "/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns\n",
    "/etc/resolv.conf": "nameserver 127.0.0.1\noptions timeout:1 attempts:1\n",
}


def mounts(programs: Path, disk_bytes: int) -> Iterator[str]:
    yield from ("--proc", "/proc", "--dir", "/dev")
    for name in DEVICES:
        yield from ("--dev-bind", f"/dev/{name}", f"/dev/{name}")
    for name, target in (("fd", ""), ("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2")):
        yield from ("--symlink", f"/proc/self/fd{target}", f"/dev/{name}")
    for folder in WRITABLE:
        yield from ("--perms", "1777", "--size", str(disk_bytes), "--tmpfs", folder)
    shown = _shown()
    for path in shown:
        # Left to bubblewrap, the folders above a mount would be closed to all but their owner.
        yield from ("--dir", str(Path(path).parent), "--ro-bind", path, path)
    for path in _hidden(programs, shown):
        yield from ("--tmpfs", path, "--remount-ro", path)
    for name in ("python", "python3"):
        yield from ("--dir", LINKS, "--symlink", PYTHON, f"{LINKS}/{name}")


def _shown() -> list[str]:
    libraries = [f"{prefix}/{name}" for prefix in PYTHON_PREFIXES for name in ("lib", sys.platlibdir)]
    shown: list[str] = []
    for path in (*PATHS["shown"], *libraries, PYTHON):
        if Path(path).exists() and not within(path, shown):
            shown.append(path)
    return shown


def _hidden(programs: Path, shown: list[str]) -> list[str]:
    """MemGuard's own folders, wherever an installation has put them among the system's."""
    own: list[str | Path] = [
        *(programs, Path(__file__).parents[2], os.environ.get("MEMGUARD_HOME", programs)),
        *(sysconfig.get_path("purelib"), *site.getsitepackages(PYTHON_PREFIXES)),
    ]
    if sys.prefix != sys.base_prefix:
        own.append(sys.prefix)
    hidden: list[str] = []
    for folder in sorted({Path(path).resolve() for path in own if Path(path).is_dir()}):
        for mount in shown:
            source = Path(mount).resolve()
            if source in folder.parents and not within(
                path := f"{mount}/{folder.relative_to(source)}", hidden
            ):
                hidden.append(path)
    return hidden


def is_bytecode_cache(path: str) -> bool:
    """Python tries to cache the modules of its own library, and does not mind failing."""
    return "__pycache__" in Path(path).parts and within(path, (*PYTHON_PREFIXES, "/usr/lib", "/usr/share"))


def read_aimed_at_host(path: str) -> bool:
    if within(path, (FOLDER, HOME, *PYTHON_PREFIXES)):
        return False
    return within(path, PATHS["private"]) or (not within(path, PATHS["probed"]) and os.path.lexists(path))


def write_aimed_at_host(path: str) -> bool:
    """For a miss in the trial's own /tmp: it names a file or folder that the host's has."""
    folder = str(Path(path).parent)
    if not path or within(path, [FOLDER]):
        return False
    return os.path.lexists(path) or (folder not in WRITABLE and os.path.lexists(folder))


def socket_aimed_at_host(path: str) -> bool:
    if within(path, PATHS["probed_sockets"]):
        return False
    return not within(path, WRITABLE) or os.path.lexists(path)
