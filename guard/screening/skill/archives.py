"""Read a skill from a zip, a folder or a lone SKILL.md. Nothing is ever unpacked to disk."""

import io
import os
import stat
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from guard.errors import Invalid, TooLarge
from guard.screening.skill.bundle import MAIN, MAX_BYTES, Bundle, require_few, require_small, safe_path

# Headers can make a zip of many small files larger than its content.
MAX_ZIP_BYTES = 2 * MAX_BYTES
_LITTER = frozenset({"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__", ".git"})
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def from_path(path: Path) -> Bundle:
    try:
        if path.is_dir():
            return from_files(dict(_walk(path)))
        with path.open("rb") as file:
            return from_upload(path.name, file.read(MAX_ZIP_BYTES + 1))
    except OSError as error:
        raise Invalid("unreadable", f"Cannot read {error.filename or path}: {error.strerror}.") from None


def from_upload(name: str, raw: bytes) -> Bundle:
    is_zip = raw.startswith(b"PK") or name.lower().endswith((".zip", ".skill"))
    return from_zip(raw) if is_zip else Bundle.of({MAIN: raw})


def from_files(files: Mapping[str, bytes]) -> Bundle:
    """The skill may stand in one enclosing folder, as when that folder was zipped."""
    kept = {safe_path(path): data for path, data in files.items() if not _is_litter(path)}
    while len({path.partition("/")[0] for path in kept}) == 1 and all("/" in path for path in kept):
        kept = {path.partition("/")[2]: data for path, data in kept.items()}
    return Bundle.of(kept)


def from_zip(raw: bytes) -> Bundle:
    if len(raw) > MAX_ZIP_BYTES:
        require_small(len(raw))
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            members = _members(archive.infolist())
            return from_files({name: _unpacked(archive, member) for name, member in members.items()})
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError):
        raise Invalid("archive_damaged", "The archive is not a zip, or is damaged.") from None


def _members(listed: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    members: dict[str, zipfile.ZipInfo] = {}
    for member in listed:
        name = _name(member)
        if _is_litter(name):
            continue
        if name != "./":
            safe_path(name.removesuffix("/"))
        if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
            raise _link(name)
        if member.flag_bits & _ENCRYPTED:
            raise Invalid("archive_encrypted", f"{name!r} is encrypted.")
        # zipfile puts no bound on what one read of the other methods expands to.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Invalid("archive_method", f"{name!r} is packed with a method other than deflate.")
        if name in members:
            raise Invalid("duplicate_path", f"The path {name!r} stands for two things.")
        if not name.endswith("/"):
            members[name] = member
    require_few(len(members))
    if sum(member.file_size for member in members.values()) > MAX_BYTES:
        largest = max(members, key=lambda name: members[name].file_size)
        detail = (
            f"The archive expands past the size limit of {MAX_BYTES // 2**20} MB, most of all in {largest!r}."
        )
        raise TooLarge("archive_expansion", detail)
    return members


def _name(member: zipfile.ZipInfo) -> str:
    """Windows tools write backslashes, and macOS writes UTF-8 without saying so."""
    name = member.orig_filename.replace("\\", "/")
    try:
        return name if member.flag_bits & _UTF8_NAME else name.encode("cp437").decode()
    except UnicodeError:
        return name


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """The stated size bounds the read, and a member that understates it fails its checksum."""
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _walk(folder: Path) -> Iterator[tuple[str, bytes]]:
    count = size = 0
    for root, folders, names in os.walk(folder, onerror=_raise):
        folders[:] = [name for name in folders if name not in _LITTER]
        for path in (Path(root, name) for name in (*folders, *names) if name not in _LITTER):
            name, found = path.relative_to(folder).as_posix(), path.lstat()
            if stat.S_ISDIR(found.st_mode):
                continue
            if not stat.S_ISREG(found.st_mode):
                raise _link(name)
            require_few(count := count + 1)
            require_small(size := size + found.st_size)
            yield name, path.read_bytes()


def _raise(error: OSError) -> None:
    raise error


def _is_litter(path: str) -> bool:
    parts = path.split("/")
    return ".." not in parts and not _LITTER.isdisjoint(parts)


def _link(name: str) -> Invalid:
    return Invalid("archive_link", f"{name!r} is a link or a special file. A skill holds plain files only.")
