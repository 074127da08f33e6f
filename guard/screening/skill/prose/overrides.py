"""Report what the injection rules find in a skill: explicit overrides, in plain or disguised text."""

from collections.abc import Sequence

from guard.screening import injection
from guard.screening.skill.pieces import Piece
from guard.screening.skill.prose.sheets import Place, Sheet
from guard.screening.skill.remarks import Remark, Severity
from guard.screening.vocabulary import SourceClass


def remarks(pieces: Sequence[Piece]) -> list[Remark]:
    sheet = Sheet(((Place(piece.file, piece.line), piece.text.split("\n")) for piece in pieces), "\n")
    found = []
    for hit in injection.detect(sheet.text, SourceClass.EXTERNAL_TOOL):
        place = sheet.place(hit.start)
        if hit.code == injection.MENTION:
            code, severity = "mention", Severity.INFO
        else:
            code, severity = hit.code.removeprefix("injection.").replace(".", "_"), Severity.REVIEW
        found.append(Remark(f"prose.{code}", severity, hit.explanation, place.file, place.line))
    return found
