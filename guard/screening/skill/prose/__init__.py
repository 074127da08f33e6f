"""Read a skill's prose for hidden, harmful and off-purpose instructions. See docs/skill-prose.md."""

from collections.abc import Sequence
from pathlib import Path

from classifier import encoder
from guard.screening.skill.pieces import Piece
from guard.screening.skill.prose import model, overrides
from guard.screening.skill.prose.steps import steps
from guard.screening.skill.remarks import Remark


def read(pieces: Sequence[Piece], purpose: str, encoder_dir: Path) -> list[Remark]:
    """`purpose` is the skill's name and description. Raises `WeightsUnavailable` or `EncoderUnavailable`."""
    learned = model.remarks(pieces, steps(pieces), purpose, encoder.load(encoder_dir))
    return [*overrides.remarks(pieces), *learned]
