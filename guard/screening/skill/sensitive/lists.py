"""Load this gate's data files."""

import re
from functools import cache
from typing import Any

from classifier.data_files import read_yaml
from guard.screening.sensitive.patterns import Pattern, compiled, either

_ENTRY = re.compile(r"@@(\w+)@@")


@cache
def load(file: str) -> Any:
    return read_yaml(__package__, f"data/{file}.yaml")


def pattern(file: str, name: str) -> Pattern:
    """Compile an entry, for UTF-8 bytes. Case is ignored unless the entry says otherwise."""
    return compiled("(?i)" + _source(file, name))


def _source(file: str, name: str) -> str:
    """`@@name@@` includes another entry of the file, and `<<name>>` a term of the memories' detectors."""
    return _ENTRY.sub(lambda match: _source(file, match[1]), either(load(file)[name]))
