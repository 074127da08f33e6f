"""Read our own export for an ordinary import, which takes only what was active, and none of its standing."""

from collections import Counter

from guard.exchange.formats import archive
from guard.exchange.formats.rows import Format, Options, Reading, Row, fault


def parse(text: str) -> archive.Archive:
    try:
        return archive.parse(text)
    except archive.ArchiveError as error:
        cause = error.cause.removesuffix(".")
        raise fault(error.line, f"{cause[:1].upper()}{cause[1:]}.") from None


def read(text: str, _options: Options) -> Reading:
    export, reading = parse(text), Reading(Format.MEMGUARD)
    active = [one for one in export.memories if one.status == "active"]
    reading.rows = [
        Row(
            one.line,
            one.content,
            one.subject,
            one.key,
            one.metadata,
            one.stated_at,
            one.expires_at,
            tuple(one.classes),
            one.importance,
        )
        for one in active
    ]
    reading.notes.append(
        "Ignored the recorded trust, sources, history and lineage. Only a restore keeps them."
    )
    if others := Counter(one.status for one in export.memories if one.status != "active"):
        counts = ", ".join(f"{count:,} {status}" for status, count in sorted(others.items()))
        reading.notes.append(f"Skipped what was not active: {counts}.")
    if shared := sum(bool(one.space) for one in active):
        reading.notes.append(f"Memories from spaces become private to their subjects: {shared:,}.")
    return reading
