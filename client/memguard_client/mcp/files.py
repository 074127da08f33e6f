"""Read and replace JSON files without losing anything in them."""

import json
import os
import re
import stat
from pathlib import Path
from typing import Any


class SetupError(Exception):
    """Something that the person at the terminal can mend."""


def read_object(path: Path) -> dict[str, Any]:
    """A missing or blank file is an empty object."""
    try:
        text = path.read_text("utf-8-sig")
        found = json.loads(text if text.strip() else "{}", object_pairs_hook=_once_each)
        # What cannot be written back must be refused before any file is changed.
        _encoded(found, "")
    except FileNotFoundError:
        return {}
    except (ValueError, RecursionError) as error:
        raise SetupError(f"{path} is not valid JSON ({error}). It was left as it is.") from None
    if not isinstance(found, dict):
        raise SetupError(f"{path} does not hold a JSON object. It was left as it is.")
    return found


def write_object(path: Path, document: dict[str, Any], *, private: bool = False) -> None:
    """Replace the file in one step. A link stays a link, and its mode, indent and line ends are kept."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    before = path.read_bytes() if path.exists() else b""
    indent = re.search(rb'^([ \t]+)"', before, re.MULTILINE)
    data = _encoded(document, indent[1].decode() if indent else "  ")
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if private else 0o666)
        with os.fdopen(descriptor, "wb") as file:
            if path.exists() and not private:
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            file.write(data.replace(b"\n", b"\r\n") if b"\r\n" in before else data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _encoded(document: Any, indent: str) -> bytes:
    return f"{json.dumps(document, indent=indent, ensure_ascii=False, allow_nan=False)}\n".encode()


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name, value in pairs:
        if name in found:
            raise ValueError(f"{name!r} is given twice")
        found[name] = value
    return found
