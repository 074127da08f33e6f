"""Find what a person should look at in cleared text."""

from collections.abc import Mapping
from pathlib import Path

from guard.screening.skill.remarks import Remark


def inspect(files: Mapping[str, str], encoder_dir: Path) -> list[Remark]:
    return []
