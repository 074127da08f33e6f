"""Write a file so that a reader, or a crash, finds the old one or the new one, and never half of either."""

import os
import secrets
import shutil
import stat
from contextlib import suppress
from pathlib import Path
from typing import IO

from guard.errors import Invalid

PRIVATE, ORDINARY = 0o600, 0o666


def save(path: Path, content: IO[bytes], mode: int = PRIVATE) -> None:
    """`mode` is for a new file. One that exists keeps its own, and a link to it stays a link."""
    try:
        if path.exists() and not path.is_file():
            # Such as /dev/stdout, which must not be replaced.
            with path.open("wb") as stream:
                shutil.copyfileobj(content, stream)
        else:
            _replace(Path(os.path.realpath(path)), content, mode)
    except OSError as error:
        raise Invalid("file", f"Cannot write {path}: {error.strerror}.") from None


def _replace(path: Path, content: IO[bytes], mode: int) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    old = path.stat() if path.exists() else None
    draft = path.with_name(f".memguard-{secrets.token_hex(8)}")
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            if old:
                with suppress(PermissionError):
                    os.fchown(file.fileno(), old.st_uid, old.st_gid)
                os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
            shutil.copyfileobj(content, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
