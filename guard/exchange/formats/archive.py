"""Read and write MemGuard's own export: JSON Lines between a header and a closing record.

See docs/export.md.
"""

import io
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import fields
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from guard.errors import Invalid
from guard.exchange.formats import archive_schema
from guard.exchange.formats.archive_records import Archive, MemoryRecord, Record
from guard.exchange.formats.archive_schema import Fault
from guard.exchange.formats.archive_seal import Seal
from guard.screening.json_input import parse_json

__all__ = ["FORMAT", "VERSION", "Archive", "ArchiveError", "MemoryRecord", "is_archive", "lines", "parse"]

FORMAT = "memguard.export"
VERSION = 1

_HEAD_LENGTH = 4096
# A member of the first object itself. Inside a string the quotes would be escaped.
_HEAD = re.compile(rf'[\s\ufeff]*\{{[^{{}}]*"format"\s*:\s*"{re.escape(FORMAT)}"')
# JSON allows these as they are, but some readers take them for the end of a line.
_LINE_BREAK = re.compile("[\x85\u2028\u2029]")
_NAMED = [field.name for field in fields(MemoryRecord) if field.name != "state"]
_JUDGED = ("active", "superseded", "archived", "quarantined")
# What no two records of a type may share. Of a type that is not here, a file has one.
_IDENTITIES = {
    **dict.fromkeys(("memory", "writer"), ("id",)),
    "space": ("name",),
    "consent": ("subject", "data_class"),
    "link": ("child", "parent"),
    "conflict": ("old", "new"),
}


class ArchiveError(Invalid):
    def __init__(self, line: int, cause: str, code: str = "export_invalid") -> None:
        super().__init__(code, f"Line {line}: {cause.removesuffix('.')}.", line=line)
        self.line, self.cause = line, cause


def is_archive(text: str) -> bool:
    """Whether it begins like an export of any version. `parse` says whether it is sound."""
    return bool(_HEAD.match(text[:_HEAD_LENGTH]))


def parse(text: str) -> Archive:
    """Read a whole export, or raise an ArchiveError that names the first line at fault."""
    found: dict[str, list[Record]] = defaultdict(list)
    seal, line = Seal(), 1
    for line, raw in _decoded(text):
        if found["end"]:
            raise ArchiveError(line, "something follows the closing record. Keep each export in its own file")
        if not found["header"]:
            _require_header(line, raw)
        try:
            kind, record = archive_schema.read(raw)
        except Fault as fault:
            raise ArchiveError(line, str(fault)) from None
        found[kind].append(record | {"line": line})
        seal.add({name: value for name, value in raw.items() if name != "signature"})
    if not found["end"]:
        raise ArchiveError(
            line, "the file ends without its closing record, so it was cut short", "export_cut"
        )
    _require_whole(found)
    header, end = found["header"][0], found["end"][0]
    signer = seal.signer(end["signature"]) if end["signature"] else ""
    writers = {None, *(writer["id"] for writer in found["writer"])}
    return Archive(
        workspace_id=header["workspace_id"],
        workspace=header["workspace"],
        exported_at=header["exported_at"],
        memories=[_memory(record, header["exported_at"], writers) for record in found["memory"]],
        links=found["link"],
        conflicts=found["conflict"],
        consents=found["consent"],
        spaces=found["space"],
        writers=found["writer"],
        settings=next(iter(found["settings"]), None),
        withheld=end["withheld"],
        signer=signer,
        altered=bool(end["signature"]) and not signer,
    )


def lines(header: Record, records: Iterable[Record], withheld: int, key: Ed25519PrivateKey) -> Iterator[str]:
    """Write an export. It keeps nothing of a record once its line is out."""
    seal, counts = Seal(), Counter[str]()

    def sealed(record: Record) -> Record:
        plain: Record = json.loads(json.dumps(record, default=_plain))
        seal.add(plain)
        return plain

    yield _line(sealed({"type": "header", "format": FORMAT, "version": VERSION, **header}))
    for record in records:
        counts[record["type"]] += 1
        yield _line(sealed(record))
    end = sealed({"type": "end", "counts": counts, "withheld": withheld})
    yield _line(end | {"signature": seal.sign(key)})


def _line(record: Record) -> str:
    text = json.dumps(record, ensure_ascii=False)
    return _LINE_BREAK.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + "\n"


def _plain(value: datetime | UUID) -> str:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat().replace("+00:00", "Z")
    return str(value)


def _decoded(text: str) -> Iterator[tuple[int, Any]]:
    source = io.StringIO(text.lstrip("\ufeff"), newline=None)
    for number, line in enumerate(source, 1):
        if not line.strip():
            continue
        try:
            yield number, parse_json(line.rstrip().encode(errors="surrogatepass"), envelope_depth=1)
        except Invalid as error:
            if error.code == "malformed_json" and not source.read().strip():
                raise ArchiveError(
                    number, "the file ends in the middle of a record, so it was cut short", "export_cut"
                ) from None
            raise ArchiveError(number, error.detail.replace("line 1, ", "").replace("body", "line")) from None


def _require_header(line: int, raw: Any) -> None:
    if not isinstance(raw, dict) or raw.get("format") != FORMAT:
        raise ArchiveError(line, "a MemGuard export begins with its header, and this is none")
    if type(version := raw.get("version")) is int and version > VERSION:
        raise ArchiveError(
            line,
            f"the file has format version {version}, which is newer than {VERSION}. Upgrade MemGuard",
            "export_too_new",
        )


def _require_whole(found: dict[str, list[Record]]) -> None:
    for kind, records in found.items():
        seen: dict[Any, int] = {}
        for record in records:
            identity = tuple(record[name] for name in _IDENTITIES.get(kind, ()))
            if (first := seen.setdefault(identity, record["line"])) != record["line"]:
                raise ArchiveError(record["line"], f"the same {kind} is on line {first}")
    end = found["end"][0]
    for kind in archive_schema.TYPES[1:-1]:
        if (present := len(found[kind])) != (counted := end["counts"].get(kind, 0)):
            raise ArchiveError(
                end["line"],
                f"the closing record counts {counted:,} {kind} records, and the file has {present:,}",
                "export_cut",
            )


def _memory(record: Record, exported_at: datetime, writers: set[UUID | None]) -> MemoryRecord:
    if cause := _contradiction(record, writers):
        raise ArchiveError(record["line"], cause)
    record["series"] = record["series"] or record["id"]
    record["created_at"] = record["created_at"] or exported_at
    record["stated_at"] = record["stated_at"] or record["created_at"]
    record["refreshed_at"] = record["refreshed_at"] or record["stated_at"]
    if record["status"] == "active":
        record["activated_at"] = record["activated_at"] or record["created_at"]
    return MemoryRecord(**{name: record.pop(name) for name in _NAMED}, state=record)


def _contradiction(record: Record, writers: set[UUID | None]) -> str:
    """What the schema does not say."""
    status, verdict, before = record["status"], record["verdict"], record["status_before_deletion"]
    passed = verdict in ("allow", "redact") or (verdict == "quarantine" and record["reviewed"])
    others = (record["replaces"], record["duplicate_of"])
    faults = {
        "an active memory must have passed, or have been reviewed": status == "active" and not passed,
        "the memory needs a verdict": not verdict and (before or status) in _JUDGED,
        "a deleted memory needs status_before_deletion": status == "deleted" and not before,
        "writer names no writer record": record["writer"] not in writers,
        "an absence ends before it begins": any(start > end for start, end in record["absences"]),
        "a memory cannot replace or repeat itself": record["id"] in others,
    }
    return next((cause for cause, applies in faults.items() if applies), "")
