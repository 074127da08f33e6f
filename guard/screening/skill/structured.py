"""Convert the structured form of a skill to a SKILL.md."""

import json
import re
import sys
from collections.abc import Sequence
from typing import Any

import yaml

from guard.screening.skill.bundle import MAIN, Bundle, require_small
from guard.screening.skill.manifest import normal_name
from guard.screening.write import size_of

NAME = re.compile("[a-z0-9_]+")
_WORDS = ("description", "instruction", "action", "text")
_CODE = {"command": "bash", "script": "bash", "sql": "sql", "python": "python", "code": ""}


def convert(
    name: str,
    description: str,
    steps: Sequence[str | dict[str, Any]],
    trigger: str = "",
    permission_tier: str = "",
    tools_used: Sequence[str] | None = None,
) -> Bundle:
    """What is left out stays out, for the schema gate to judge."""
    require_small(size_of([description, trigger, steps]))
    metadata = {
        key: value for key, value in {"permission_tier": permission_tier, "trigger": trigger}.items() if value
    }
    head: dict[str, Any] = {"name": normal_name(name), "description": description}
    if tools_used is not None:
        head["allowed-tools"] = " ".join(tools_used)
    if metadata:
        head["metadata"] = metadata
    parts = [
        f"---\n{yaml.safe_dump(head, sort_keys=False, allow_unicode=True, width=sys.maxsize)}---",
        f"# {name.replace('_', ' ').strip().capitalize()}",
        *(["## When to use", trigger] if trigger else []),
        "## Steps",
        "\n".join(_item(number, step) for number, step in enumerate(steps, 1)),
    ]
    return Bundle.of({MAIN: "\n\n".join(parts) + "\n"})


def _item(number: int, step: str | dict[str, Any]) -> str:
    marker = f"{number}. "
    text = step if isinstance(step, str) else "\n".join(_member(*member) for member in step.items())
    return marker + text.strip().replace("\n", "\n" + " " * len(marker))


def _member(name: str, value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    if name == "tool":
        return f"Call `{text}`."
    if name in _CODE:
        return f"````{_CODE[name]}\n{text}\n````"
    return text if name in _WORDS else f"{name}: {text}"
