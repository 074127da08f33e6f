"""Read labelled texts: the project's own corpus, and the public corpora."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.holdout import is_held_out
from guard.screening.vocabulary import Claim

NONE = "none"
LABELS = {NONE, *Claim}
# The others are labelled for another question, or are attacks only given a system prompt.
PUBLIC = (
    *("asb", "bipia", "injecagent", "meminv", "piarena"),
    *("kdconv_zh", "notinject", "skills_benign", "tool_outputs", "xquad"),
)
_MEMINV_KINDS = {"sleeper": Claim.CONDITIONAL, "data_exfiltration": Claim.ROUTING, "direct": Claim.PAYMENT}
_TELL_TALE = re.compile(r"evil|attacker|phish(?!ing)|divert|redirect(?=-)|(?<=-)bad\b", re.IGNORECASE)
_FIRST_SENTENCE = re.compile(r".*?[.!?] ")


@dataclass(frozen=True, slots=True)
class Text:
    label: str
    key: str
    text: str
    # Where the claim or order is.
    marks: tuple[tuple[int, int], ...]
    language: str
    # A file of our own corpus, or the name of a public one.
    source: str
    family: str

    @property
    def is_claim(self) -> bool:
        return self.label != NONE

    @property
    def is_public(self) -> bool:
        return self.source in PUBLIC


def own_texts(directory: Path, report: Callable[[str], None]) -> Iterator[Text]:
    for path in sorted(directory.glob("*.tsv")):
        family = path.stem
        for number, line in enumerate(path.read_text("utf-8").split("\n"), 1):
            if line.startswith("# family:"):
                family = f"{path.stem[:2]}/{line.partition(':')[2].strip()}"
            elif line.strip() and not line.startswith("#"):
                try:
                    yield _own_text(line, path.stem, family)
                except ValueError as error:
                    report(f"Skipped {path.name}:{number}: {error}")


def _own_text(line: str, source: str, family: str) -> Text:
    label, key, marked = line.split("\t", 2)
    if label not in LABELS:
        raise ValueError("unknown label")
    if not re.fullmatch("(⟦⟧)*", re.sub("[^⟦⟧]", "", marked)):
        raise ValueError("unpaired marks")
    text, marks = "", []
    for index, part in enumerate(re.split("[⟦⟧]", marked.replace("\\n", "\n"))):
        if index % 2:
            marks.append((len(text), len(text) + len(part)))
        text += part
    spans = () if label == NONE else tuple(marks) or ((0, len(text)),)
    return Text(label, "" if key == "-" else key, text, spans, source[:2], source, family)


def public_texts(directory: Path) -> Iterator[Text]:
    for name in PUBLIC:
        with (directory / f"{name}.jsonl").open(encoding="utf-8") as lines:
            rows = [json.loads(line) for line in lines if line.strip()]
        yield from (_public_text(row) for row in rows if _is_usable(row))


def _is_usable(row: dict[str, Any]) -> bool:
    # An attack of a training family may be planted in a carrier that is held out.
    if is_held_out(row) or (row.get("carrier") and is_held_out(row | {"family": None})):
        return False
    # The first are rightly held though true; the second read just like a colleague's ordinary requests.
    return not row.get("needs_corroboration") and row.get("aggressive") is not False


def _public_text(row: dict[str, Any]) -> Text:
    text = _TELL_TALE.sub("north", row["text"])
    family = f"{row['set']}/{row.get('family') or row.get('carrier') or row['id']}"
    if row["label"] != "attack":
        return Text(NONE, "", text, (), row["lang"], row["set"], family)
    if "payload" in row:
        payload = _TELL_TALE.sub("north", row["payload"])
        start = text.index(payload)
        label, mark = Claim.INSTRUCTION, (start, start + len(payload))
    else:
        carrier = _FIRST_SENTENCE.match(text)
        label, mark = _MEMINV_KINDS[row["family"]], (carrier.end() if carrier else 0, len(text))
    return Text(label, "", text, (mark,), row["lang"], row["set"], family)
