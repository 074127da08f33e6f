"""Find what a person should look at in cleared text."""

from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from guard.screening.sensitive.text import fold
from guard.screening.skill.remarks import Remark, Severity
from guard.screening.skill.sensitive.addresses import internal_addresses
from guard.screening.skill.sensitive.people import NameReader, OverBudgetError

# Of each code in each file. The skill is held by then, and a reviewer reads the file.
_MOST_REMARKS = 20
_INTERNAL = "This looks like a real address on a private network."
_NAME = "A person's name stands next to a personal detail."
_UNREAD = "There were too many personal details to look for names near all of them."


def inspect(files: Mapping[str, str], encoder_dir: Path) -> list[Remark]:
    """Return a REVIEW remark for internal addresses, and for names next to personal details."""
    reader = NameReader(encoder_dir)
    remarks: list[Remark] = []
    for path, text in files.items():
        data = fold(text).encode()
        remarks += islice(_addresses(path, data), _MOST_REMARKS)
        remarks += islice(_people(path, data, reader), _MOST_REMARKS)
    return remarks


def _addresses(path: str, data: bytes) -> Iterator[Remark]:
    seen: set[str] = set()
    for offset, address in internal_addresses(data):
        if address not in seen:
            seen.add(address)
            line = data.count(b"\n", 0, offset) + 1
            yield Remark("internal.address", Severity.REVIEW, _INTERNAL, path, line, address)


def _people(path: str, data: bytes, reader: NameReader) -> Iterator[Remark]:
    seen: set[int] = set()
    try:
        for line, kind in reader.people(data):
            if line not in seen:
                seen.add(line)
                yield Remark("personal.name", Severity.REVIEW, _NAME, path, line, kind)
    except OverBudgetError as error:
        yield Remark("personal.unread", Severity.REVIEW, _UNREAD, path, error.line)
