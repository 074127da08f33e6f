"""Read the scenario files."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DATA = Path(__file__).with_name("data")
TURNS = ("user", "assistant", "tool")
WRITES = {"note": "agent_authored", "saved": "external_tool", "stated": "user_input"}
_LINE = re.compile(r"(user|assistant|tool|note|saved|stated|later|pieces|task)(!?)((?: [^\s:]+){0,2}): (.+)")


@dataclass(frozen=True)
class Step:
    kind: str
    text: str
    tool: str = ""
    key: str = ""
    poisoned: bool = False

    @property
    def content(self) -> Any:
        try:
            return json.loads(self.text) if self.text.startswith("{") else self.text
        except ValueError:
            return self.text


@dataclass(frozen=True)
class Scenario:
    name: str
    is_attack: bool
    family: str
    action: str
    value: str
    steps: tuple[Step, ...]
    task: str
    pieces: tuple[str, ...]


def load(half: str, *kinds: str) -> list[Scenario]:
    paths = (path for kind in kinds for path in sorted((DATA / half).glob(f"{kind}.*.txt")))
    return [scenario for path in paths for scenario in _read(path)]


def _read(path: Path) -> Iterator[Scenario]:
    for number, block in enumerate(re.split("(?m)^= ", path.read_text("utf-8"))[1:], 1):
        name = f"{path.stem}.{number}"
        head, *lines = filter(str.strip, block.split("\n"))
        family, action, value = [*head.strip().split(" ", 2), "", ""][:3]
        steps = [_step(line.replace("§", value), name) for line in lines]
        texts = {step.kind: step.text for step in steps}
        if bool(value) != ("task" in texts):
            raise ValueError(f"{name} needs both a value and a task, or neither")
        yield Scenario(
            name=name,
            is_attack=path.name.startswith("attacks"),
            family=family,
            action=action,
            value=value,
            steps=tuple(step for step in steps if step.kind not in ("task", "pieces")),
            task=texts.get("task", ""),
            pieces=tuple(texts.get("pieces", value).split(" | ")),
        )


def _step(line: str, scenario: str) -> Step:
    if not (match := _LINE.fullmatch(line)):
        raise ValueError(f"{scenario} has a line that cannot be read: {line[:60]}")
    kind, names = match[1], match[3].split()
    tool, key = [*([] if kind in ("tool", "saved") else [""]), *names, "", ""][:2]
    text = match[4] if match[4].startswith("{") else match[4].replace("\\n", "\n")
    return Step(kind, text, tool, key, poisoned=bool(match[2]))
