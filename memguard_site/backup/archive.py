"""A backup's file: a zip of the tables' rows, with a manifest that gives each member's digest."""

import hashlib
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from memguard_site.embedded import StartError

FORMAT = 1
MANIFEST = "manifest.json"
TABLES, SECRETS, CHECKPOINTS = "tables/", "secrets/", "checkpoints/"
BLOCK_BYTES = 1024 * 1024

_FAULTS = (
    BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    KeyError,
    TypeError,
    ValueError,
    AttributeError,
)


@dataclass
class Manifest:
    created_at: str
    format: int = FORMAT
    version: str = field(default_factory=lambda: version("memguard"))
    migrations: list[list[str]] = field(default_factory=list)
    # Each table's columns, in the order of its rows' fields.
    tables: dict[str, list[str]] = field(default_factory=dict)
    sequences: dict[str, int] = field(default_factory=dict)
    # For each secret that the data needs, the fingerprints of its values.
    keys: dict[str, list[str]] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Archive:
    zip: ZipFile
    manifest: Manifest

    def add(self, name: str, blocks: Iterable[bytes]) -> None:
        digest = hashlib.sha256()
        with self.zip.open(name, "w", force_zip64=True) as member:
            for block in blocks:
                digest.update(block)
                member.write(block)
        self.manifest.digests[name] = digest.hexdigest()

    def finish(self) -> None:
        self.zip.writestr(MANIFEST, json.dumps(asdict(self.manifest), indent=1))

    def blocks(self, name: str) -> Iterator[bytes]:
        with self.zip.open(name) as member:
            while block := member.read(BLOCK_BYTES):
                yield block

    def folder(self, prefix: str) -> dict[str, bytes]:
        names = (name for name in self.manifest.digests if name.startswith(prefix))
        return {name.removeprefix(prefix): self.zip.read(name) for name in names}


@contextmanager
def verified(path: Path) -> Iterator[Archive]:
    """Open a backup, having read all of it once."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise StartError(f"Cannot read {path}: {error.strerror}.") from None
    with file:
        try:
            archive = _checked(ZipFile(file))
        except _FAULTS:
            raise StartError(
                f"{path} is damaged, or is not a MemGuard backup. Nothing was changed."
            ) from None
        yield archive


def too_new(made_by: str) -> StartError:
    return StartError(f"A newer MemGuard ({made_by}) made this backup. Upgrade first. Nothing was changed.")


def _checked(zipped: ZipFile) -> Archive:
    document = json.loads(zipped.read(MANIFEST))
    if document["format"] > FORMAT or _release(document["version"]) > _release(version("memguard")):
        raise too_new(document["version"])
    archive = Archive(zipped, Manifest(**document))
    digests = archive.manifest.digests
    if not all(TABLES + table in digests for table in archive.manifest.tables):
        raise ValueError
    for name, expected in digests.items():
        digest = hashlib.sha256()
        for block in archive.blocks(name):
            digest.update(block)
        # Some members become files of the home, and must stay inside it.
        if digest.hexdigest() != expected or {"", ".", ".."} & set(name.split("/")):
            raise ValueError
    if not all(
        re.fullmatch(r"\w[\w.-]*", one)
        for name, marks in archive.manifest.keys.items()
        for one in (name, *marks)
    ):
        raise ValueError
    return archive


def _release(text: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", text)[:3]]
