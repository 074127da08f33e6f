"""Gate 3: what a skill's code and prose would have an agent do."""

from dataclasses import dataclass
from pathlib import Path

from guard.screening.custom import matching
from guard.screening.policy import Policy
from guard.screening.skill import code, manifest, prose
from guard.screening.skill.bundle import Bundle
from guard.screening.skill.pieces import Piece, pieces
from guard.screening.skill.prose import overrides
from guard.screening.skill.remarks import Remark, Severity, Use
from guard.screening.vocabulary import SourceClass


@dataclass(frozen=True)
class Code:
    pieces: list[Piece]
    remarks: list[Remark]
    uses: list[Use]


def find(
    bundle: Bundle, policy: Policy, encoder_dir: Path, source: SourceClass | None = None
) -> list[Remark]:
    found = in_code(bundle, policy)
    custom = matching.in_skill(bundle, found.pieces, found.uses, policy.rules, source)
    return [*found.remarks, *custom, *prose.read(found.pieces, manifest.read(bundle).purpose, encoder_dir)]


def by_rules(bundle: Bundle, policy: Policy, source: SourceClass | None = None) -> list[Remark]:
    """What would hold the skill, short of the model, which is too slow for a read."""
    found = in_code(bundle, policy)
    custom = matching.in_skill(bundle, found.pieces, found.uses, policy.without_shadows().rules, source)
    remarks = [*found.remarks, *custom, *overrides.remarks(found.pieces)]
    return [remark for remark in remarks if remark.severity is not Severity.INFO]


def in_code(bundle: Bundle, policy: Policy) -> Code:
    cut = pieces(bundle.texts)
    analysis = code.analyse(cut, policy.skill_hosts)
    return Code(cut, analysis.remarks, analysis.uses)
