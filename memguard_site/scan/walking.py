"""Find what to scan. A search never leaves its folder, and opens only ordinary files."""

import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fnmatch import fnmatchcase
from pathlib import Path

from guard.exchange.formats import archive, tables
from guard.exchange.formats.reading import SUFFIXES, Format, Options
from guard.screening.decoding import decode
from memguard_site.scan.lists import listed
from memguard_site.scan.results import Gap

_SKILL_FILE = "skill.md"
_HEAD_BYTES = 16 * 1024
_MEM0_MEMBERS = (re.compile(r'"memory"\s*:\s*"'), re.compile(r'"(?:user_id|agent_id|hash|created_at)"\s*:'))


class Kind(StrEnum):
    MEMORIES = "memories"
    SKILL = "skill"
    # A document that is scanned only with --all, or if a memory file includes it.
    OTHER = "other"


@dataclass(frozen=True)
class Target:
    path: Path
    kind: Kind


@dataclass
class Search:
    root: Path
    excludes: Sequence[str]
    # A folder can be reached twice through links, and may be one of memories by only one of the ways.
    _entered: set[tuple[str, bool]] = field(default_factory=set)

    def targets(self) -> Iterator[Target | Gap]:
        waiting = [self.root]
        while waiting:
            path = waiting.pop()
            if self._is_excluded(path):
                continue
            try:
                yield from self._visit(path, waiting)
            except OSError as error:
                yield Gap(str(path), f"Cannot read it: {error.strerror}.")

    def _visit(self, path: Path, waiting: list[Path]) -> Iterator[Target | Gap]:
        if path != self.root and path.is_symlink() and not self._stays_inside(path):
            if self._is_for_an_agent(path):
                yield Gap(str(path), "It links to nothing, or out of the folder. Name it to scan it.")
        elif path.is_dir():
            yield from self._enter(path, waiting)
        elif path.is_file():
            if kind := self._kind(path):
                yield Target(path, kind)
        elif path == self.root or self._is_for_an_agent(path):
            path.stat()  # raises with the cause, if there is nothing there
            yield Gap(str(path), "It is not an ordinary file.")

    def _enter(self, folder: Path, waiting: list[Path]) -> Iterator[Target]:
        if (identity := (os.path.realpath(folder), self._in_memory_folder(folder))) in self._entered:
            return
        self._entered.add(identity)
        entries = sorted(folder.iterdir(), reverse=True)
        if any(entry.name.lower() == _SKILL_FILE for entry in entries):
            yield Target(folder, Kind.SKILL)
        else:
            waiting += [entry for entry in entries if entry.name not in listed("never")]

    def _kind(self, file: Path) -> Kind | None:
        name, suffix = file.name.lower(), file.suffix.lower()
        if name == _SKILL_FILE or suffix == ".skill":
            return Kind.SKILL
        if suffix == ".zip":
            return Kind.SKILL if file == self.root or _holds_a_skill(file) else None
        if file == self.root or _matches(name, "names"):
            return Kind.MEMORIES
        if suffix == ".txt" or SUFFIXES.get(suffix) is Format.MARKDOWN:
            return Kind.MEMORIES if self._in_memory_folder(file) else Kind.OTHER
        if suffix in SUFFIXES:
            is_export = _matches(name, "export_names") or _reads_as_export(file, SUFFIXES[suffix])
            return Kind.MEMORIES if is_export else Kind.OTHER
        return None

    def _is_for_an_agent(self, path: Path) -> bool:
        name = path.name.lower()
        is_named = _matches(name, "names") or _matches(name, "export_names") or name.endswith(".skill")
        return is_named or self._in_memory_folder(path) or (path / "SKILL.md").exists()

    def _in_memory_folder(self, path: Path) -> bool:
        inside = path.relative_to(self.root).parts
        # The root's own parents count only if they are an agent's: a project may lie in ~/memory.
        above = [part for part in self.root.resolve().parts if part.startswith(".")]
        return any(part.lower() in listed("folders") for part in (*above, self.root.resolve().name, *inside))

    def _stays_inside(self, link: Path) -> bool:
        return Path(os.path.realpath(link)).is_relative_to(os.path.realpath(self.root)) and link.exists()

    def _is_excluded(self, path: Path) -> bool:
        spellings = (path.name, path.as_posix(), path.relative_to(self.root).as_posix())
        patterns = [pattern.removeprefix("./").rstrip("/") for pattern in self.excludes]
        patterns += [pattern.removeprefix("**/") for pattern in patterns]
        return any(fnmatchcase(one, pattern) for pattern in patterns for one in spellings)


def _matches(name: str, patterns: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in listed(patterns))


def _holds_a_skill(file: Path) -> bool:
    """A damaged zip may be one, and scanning it says that it is damaged."""
    try:
        with zipfile.ZipFile(file) as zipped:
            return any(re.split(r"[/\\]", name.lower())[-1] == _SKILL_FILE for name in zipped.namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return True


def _reads_as_export(file: Path, format_: Format) -> bool:
    with file.open("rb") as opened:
        raw = opened.read(_HEAD_BYTES)
    # The cut may fall inside a character.
    text = next(filter(None, (decode(raw[: len(raw) - cut]) for cut in range(4))), "")
    if format_ is Format.CSV:
        return tables.has_header(text, Options())
    return archive.is_archive(text) or all(member.search(text) for member in _MEM0_MEMBERS)
