"""What a skill's code would do, found by parsing it. Nothing here runs it."""

from collections.abc import Sequence
from dataclasses import dataclass

from guard.screening.skill.code import documents
from guard.screening.skill.code.scan import Scan
from guard.screening.skill.pieces import Piece
from guard.screening.skill.remarks import Remark, Use


@dataclass(frozen=True, slots=True)
class Analysis:
    remarks: list[Remark]
    uses: list[Use]


def analyse(pieces: Sequence[Piece], known_hosts: Sequence[str]) -> Analysis:
    """`known_hosts` adds to the built-in list; each is `host` or `*.suffix`."""
    scan = Scan(tuple(host.lower() for host in known_hosts), documents.READERS)
    for piece in pieces:
        documents.read(scan, piece)
        if scan.is_spent:
            break
    return Analysis(list(scan.remarks.values()), list(scan.uses))
