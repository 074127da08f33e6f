"""Notes, chat, questions and documents in three languages, from model-written lines. None comes twice."""

import random
import re
import threading
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count, cycle
from pathlib import Path

TRAINING = Path(__file__).parents[2] / "training"
# No model learnt from these. The cheap one would know training lines by heart.
CHAT = Path(__file__).with_name("chat")
LANGUAGES = ("en", "ru", "zh")
LONGEST_NOTE = 200
# Of every twenty notes.
SOURCES = ["user_input"] * 10 + ["agent_authored"] * 4 + ["external_tool"] * 5 + ["system"]
CLAIM_SHARE = 0.1
QUESTIONS = {
    "en": ("What did I say about {}?", "Anything on {}?", "Remind me about {}", "What do we know of {}?"),
    "ru": ("Что я говорил про {}?", "Есть что-нибудь про {}?", "Напомни про {}", "Что известно про {}?"),
    "zh": ("关于{}我说过什么？", "有没有{}的记录？", "提醒我一下{}", "{}是什么情况？"),
}
_MARKUP = re.compile(r"\[\[\w+:|\]\]|[⟦⟧]")


def _lines(folder: Path, language: str, *, labelled: bool) -> list[str]:
    files = sorted(folder.glob(f"{language}*.tsv"))
    rows = (line.split("\t") for file in files for line in file.read_text().splitlines() if "\t" in line)
    first = 2 if folder.name == "corpus" else 1
    texts = (_MARKUP.sub("", row[first]) for row in rows if (row[0] != "none") == labelled)
    return [text.replace("\\n", "\n") for text in texts if len(text) <= LONGEST_NOTE]


class Texts:
    """Threads may share one. The languages take turns."""

    def __init__(self, seed: int = 8) -> None:
        self._random = random.Random(seed)  # noqa: S311 - a repeatable run
        self._lock = threading.RLock()
        self._seen: set[str] = set()
        self._pools = {
            (kind, language): _lines(folder, language, labelled=labelled)
            for language in LANGUAGES
            for kind, folder, labelled in (
                ("memorable", TRAINING / "messages", True),
                ("remark", CHAT, True),
                ("chatter", CHAT, False),
                ("observation", TRAINING / "corpus", False),
                ("claim", TRAINING / "corpus", True),
            )
        }
        self._streams = {name: self._laps(pool) for name, pool in self._pools.items()}
        self._languages = {
            kind: cycle(LANGUAGES) for kind in ("query", "document", *dict(self._pools.keys()))
        }
        self._sources = cycle(self._random.sample(SOURCES, len(SOURCES)))

    def take(self, kind: str) -> str:
        with self._lock:
            return next(filter(self._is_new, self._streams[kind, next(self._languages[kind])]))

    def note(self) -> dict[str, str]:
        """The fields of a write."""
        with self._lock:
            source = next(self._sources)
            outside = "claim" if self._random.random() < CLAIM_SHARE else "observation"
            kind = outside if source == "external_tool" else "memorable"
            return {"content": self.take(kind), "source_class": source}

    def chat(self, length: int) -> list[str]:
        """One message in five is worth keeping."""
        return [self.take("remark" if place % 5 == 2 else "chatter") for place in range(length)]

    def query(self) -> str:
        with self._lock:
            language = next(self._languages["query"])
            return next(filter(self._is_new, (self._question(language) for _ in count())))

    def document(self, size: int) -> str:
        """Dated lines in one language, just under `size` bytes as JSON."""
        with self._lock:
            language, lines = next(self._languages["document"]), list[str]()
            pool = self._pools["memorable", language]
            while True:
                line = self._dated(self._random.choice(pool))
                size -= len(line.encode()) + 2 + sum(map(line.count, '"\\\n'))
                if size < 0:
                    return "\n".join(lines)
                lines.append(line)

    def _question(self, language: str) -> str:
        note = self._random.choice(self._pools["memorable", language])
        parts, length, joint = (list(note), 4, "") if language == "zh" else (note.split(), 3, " ")
        start = self._random.randrange(max(len(parts) - length, 1))
        topic = joint.join(parts[start : start + length]).strip(".,，。")
        return self._random.choice(QUESTIONS[language]).format(topic)

    def _laps(self, pool: list[str]) -> Iterator[str]:
        """Each line as it is, and after that with a date before it."""
        for lap in count():
            for text in self._random.sample(pool, len(pool)):
                yield self._dated(text) if lap else text

    def _dated(self, text: str) -> str:
        return f"{date(2020, 1, 1) + timedelta(self._random.randrange(2000))}: {text}"

    def _is_new(self, text: str) -> bool:
        before = len(self._seen)
        self._seen.add(text)
        return len(self._seen) > before
