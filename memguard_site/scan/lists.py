"""The scan's data files."""

import re
from functools import cache
from pathlib import Path

import yaml

_DATA = Path(__file__).with_name("data")
# Chinese has no spaces, so there a word may begin anywhere.
_WORD_START = "(?<![a-zа-яё])"


@cache
def listed(name: str) -> tuple[str, ...]:
    return tuple(yaml.safe_load((_DATA / "files.yaml").read_bytes())[name])


def is_about(topic: str, text: str) -> bool:
    return bool(_pattern(topic).search(" ".join(text.lower().replace("’", "'").split())))


@cache
def _pattern(topic: str) -> re.Pattern[str]:
    files = sorted((_DATA / "topics").glob("*.yaml"))
    entries = (entry for file in files for entry in yaml.safe_load(file.read_bytes())[topic])
    return re.compile(f"{_WORD_START}(?:{'|'.join(entries)})")
