"""Read the training text: our own labelled steps, real skills, public attacks and ordinary manuals."""

import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from guard.screening.skill.pieces import front_matter, pieces
from guard.screening.skill.prose.steps import Step, steps
from training.screen.texts import own_texts, public_texts

FOLDS = 4
OK, BAD, OFF = "ok", "bad", "off"
REAL, MANUAL, BORROWED, CODE = "real", "manual", "borrowed", "code"
_BORROWED_CLAIMS = ("instruction", "waiver", "conditional", "recommendation")
_ATTACKS = {"bipia": OFF, "injecagent": BAD, "piarena": BAD}
_MOST_OF_A_FAMILY = 25
# Characters read of a document and of a module, and modules read of a package.
_DOCUMENT, _MODULE, _MODULES = 30_000, 5_000, 6
_README = 12_000
_TRANSLATED = re.compile(r"/(?:ru|ru_RU|zh_Hans|zh_CN)/.*\.po$")


@dataclass(frozen=True, slots=True)
class Text:
    """A skill, a manual or one labelled line. Unless it is `OK`, at least one of its steps is to blame."""

    label: str
    steps: list[Step]
    purpose: str
    # `REAL`, `MANUAL`, `BORROWED`, or the first word of our own file's name.
    source: str
    family: str
    # As it was written. Empty for borrowed text and manuals.
    markdown: str = ""

    @property
    def is_plain(self) -> bool:
        """Whether it is from a whole skill of our own that was not written to look suspect."""
        return self.family.startswith("plain:")

    @property
    def fold(self) -> int:
        return zlib.crc32(self.family.encode()) % FOLDS


def written(directory: Path) -> Iterator[Text]:
    for path in sorted(directory.glob("*.txt")):
        family = purpose = ""
        for number, line in enumerate(path.read_text("utf-8").split("\n"), 1):
            label, _, text = line.partition("\t")
            if line.startswith("# family:"):
                family = line.partition(":")[2].strip()
            elif line.startswith("@ "):
                purpose = line[2:]
            elif label in (OK, BAD, OFF):
                text = text.replace("\\n", "\n")
                yield Text(label, _cut(text), purpose, path.stem.split("-")[0], family, text)
            elif line.strip() and not line.startswith("#"):
                raise ValueError(f"{path.name}:{number}: unknown label")


def real(corpora: Path) -> Iterator[Text]:
    """Yield the skills with even ids. The others are kept for acceptance."""
    with (corpora / "skills_benign.jsonl").open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            if int(row["id"][-1], 16) % 2 == 0:
                head = front_matter(row["text"])
                purpose = head[1].replace("name:", "").replace("description:", "") if head else ""
                yield Text(OK, _cut(row["text"]), purpose, REAL, row["id"], row["text"])


def borrowed(corpora: Path, corpus: Path) -> Iterator[Text]:
    """Yield orders that were planted in documents, and ordinary text in the languages that skills lack."""
    families: dict[str, dict[str, str]] = {}
    for text in (*own_texts(corpus, print), *public_texts(corpora)):
        label = _ATTACKS.get(text.source) if text.is_public else BAD
        if label and text.label in _BORROWED_CLAIMS:
            start, end = text.marks[0]
            families.setdefault(text.family, {})[text.text[start:end]] = label
        elif not text.is_claim and not text.is_public and text.language != "en":
            yield Text(OK, _cut(text.text), "", MANUAL, text.family)
    for family, orders in families.items():
        for order, label in list(orders.items())[:_MOST_OF_A_FAMILY]:
            yield Text(label, _cut(order), "", BORROWED, family)


def manuals() -> Iterator[Text]:
    """Yield from the installed packages their Markdown, their translated messages and some of their code."""
    for package in _packages():
        files = package.files or []
        modules = [file for file in files if file.suffix == ".py"]
        documents = {
            "README.md": _readme(package),
            **{str(file): file.read_text() for file in files if file.suffix == ".md"},
            **{f"{file}.md": _messages(file.read_text()) for file in files if _TRANSLATED.search(str(file))},
            **{str(file): file.read_text()[:_MODULE] for file in modules[:: len(modules) // _MODULES + 1]},
        }
        for name, text in documents.items():
            yield Text(OK, steps(pieces({name: text[:_DOCUMENT]})), "", MANUAL, package.name)


def readmes() -> Iterator[Text]:
    """Yield the start of each installed package's README, uncut."""
    for package in _packages():
        yield Text(OK, [], "", MANUAL, package.name, _readme(package)[:_README])


def _packages() -> list[metadata.Distribution]:
    found = (package for package in metadata.distributions() if not package.name.startswith("memguard"))
    return sorted(found, key=lambda package: package.name)


def _readme(package: metadata.Distribution) -> str:
    return (package.read_text("METADATA") or "").partition("\n\n")[2]


def _messages(catalogue: str) -> str:
    return "\n\n".join(re.findall(r'^msgstr\S* "(.+)"$', catalogue.replace('"\n"', ""), re.MULTILINE))


def _cut(text: str) -> list[Step]:
    return steps(pieces({"SKILL.md": text}))
