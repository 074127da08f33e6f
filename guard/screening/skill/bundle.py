"""A skill's files: their limits, safe paths, and the hash that names them."""

from __future__ import annotations

import hashlib
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from guard.errors import Invalid, TooLarge
from guard.screening.decoding import decode, plain_lines
from guard.screening.skill.pieces import is_script

MAIN = "SKILL.md"
MAX_BYTES = 2**20
MAX_FILES = 200
MAX_PATH_BYTES = 200
_TEXT_SUFFIXES = (
    *(".md", ".markdown", ".txt", ".csv", ".tsv", ".json", ".yaml", ".yml", ".sql", ".html", ".xml"),
    *(".env", ".ini", ".cfg", ".conf", ".toml", ".properties"),
)


@dataclass(frozen=True)
class Bundle:
    texts: Mapping[str, str]
    # Images, fonts and the like.
    binaries: Mapping[str, bytes] = field(default_factory=dict)

    @classmethod
    def of(cls, files: Mapping[str, str | bytes]) -> Bundle:
        """Check what was sent, and give equal content one spelling."""
        require_few(len(files))
        require_small(sum(len(data.encode() if isinstance(data, str) else data) for data in files.values()))
        paths = [_canonical(safe_path(path)) for path in files]
        _require_distinct(paths)
        read = dict(
            sorted((path, _read(path, data)) for path, data in zip(paths, files.values(), strict=True))
        )
        return cls(
            {path: data for path, data in read.items() if isinstance(data, str)},
            {path: data for path, data in read.items() if isinstance(data, bytes)},
        )

    @property
    def files(self) -> dict[str, bytes]:
        return {**{path: text.encode() for path, text in self.texts.items()}, **self.binaries}

    @property
    def scripts(self) -> list[str]:
        return [path for path, text in self.texts.items() if is_script(path, text)]

    @property
    def digest(self) -> str:
        """The SHA-256 of what `sha256sum` prints for the files, in the order of their paths."""
        lines = (f"{hashlib.sha256(data).hexdigest()}  {path}\n" for path, data in sorted(self.files.items()))
        return hashlib.sha256("".join(lines).encode()).hexdigest()


def require_few(count: int) -> None:
    if count > MAX_FILES:
        raise TooLarge("skill_too_large", f"A skill has at most {MAX_FILES} files.")


def require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise TooLarge("skill_too_large", f"The skill is over the size limit of {MAX_BYTES // 2**20} MB.")


def safe_path(path: str) -> str:
    """Refuse a path that could leave the skill's folder, on any system that unpacks it."""
    parts = path.removeprefix("./").split("/")
    if ".." in path.replace("\\", "/").split("/"):
        raise _unsafe(path, "leaves the skill's folder through ../")
    if path.startswith("/") or ":" in path or "\\" in path:
        raise _unsafe(path, "is absolute, or holds a colon or a backslash")
    if not path.isprintable() or any(not part.strip(". ") for part in parts):
        raise _unsafe(path, "has an empty part or an unprintable character")
    if any(part.rstrip(". ").casefold() in (".git", "git~1") for part in parts):
        raise _unsafe(path, "leads into .git")
    if len(path.encode()) > MAX_PATH_BYTES:
        raise _unsafe(path, f"is longer than {MAX_PATH_BYTES} bytes")
    return unicodedata.normalize("NFC", "/".join(parts))


def _unsafe(path: str, why: str) -> Invalid:
    return Invalid("unsafe_path", f"The path {path[:MAX_PATH_BYTES]!r} {why}.")


def _canonical(path: str) -> str:
    return MAIN if path.casefold() == MAIN.casefold() else path


def _require_distinct(paths: Iterable[str]) -> None:
    """Where case is ignored, a file that nobody reviewed could overwrite one that was."""
    folded = [path.casefold() for path in paths]
    folders = {str(parent) for path in folded for parent in PurePosixPath(path).parents}
    for path in folded:
        if folded.count(path) > 1 or path in folders:
            raise Invalid("duplicate_path", f"The path {path!r} stands for two things.")


def _read(path: str, data: str | bytes) -> str | bytes:
    if isinstance(data, str):
        return plain_lines(data)
    is_text = path.lower().endswith(_TEXT_SUFFIXES) or is_script(path, "")
    # Guessing could take a small image for text, and spoil it.
    text = decode(data) if is_text or data.decode(errors="replace").encode() == data else None
    if text is None and is_text:
        raise Invalid("not_text", f"{path} is not text in a known encoding. Save it as UTF-8.")
    return data if text is None else text
