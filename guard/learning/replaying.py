"""Judge a stored memory or skill again under any policy, changing nothing. Models may be run."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from uuid import UUID

from guard.memories import vault
from guard.memories.locks import hold_off_erasure
from guard.memories.models import Memory
from guard.screening import detection
from guard.screening.custom import matching
from guard.screening.decision import screen
from guard.screening.policy import Policy, SkillSecrets
from guard.screening.skill import danger
from guard.screening.skill.remarks import Remark, Severity
from guard.screening.vocabulary import SourceClass, Verdict
from guard.screening.write import NOT_STORED, Write
from guard.skills import checks, risk
from guard.skills.models import Version

CHUNK = 100

_VERDICTS = {Severity.REVIEW: Verdict.QUARANTINE, Severity.REJECT: Verdict.BLOCK}
# The detectors that need no model.
_QUICK = ("limits", "keys", "custom")
# The settings that bear on a verdict: on a memory's through those detectors or otherwise, and on a skill's.
_QUICK_SETTINGS = ("max_bytes", "max_depth", "protected_keys", "trusted_keys", "key_authority")
_SLOW_SETTINGS = (
    *("mode", "preset", "low_stakes_claims", "claim_authority"),
    *("learned_screening", "learned_sensitivity"),
)
_SKILL_SETTINGS = ("preset", "skill_secrets", "skill_hosts")


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict = Verdict.ALLOW
    reason: str = ""
    # The enforced custom rules that it breaks.
    rules: Sequence[str] = ()
    # A detector or the sandbox failed, so a hold proves nothing about the policy.
    failed: bool = False
    remarks: Sequence[Remark] = ()

    @property
    def holds(self) -> bool:
        return self.verdict.holds and (bool(self.rules) or not self.failed)


@dataclass(frozen=True)
class StoredMemory:
    row: Memory
    write: Write

    @property
    def link(self) -> dict[str, object]:
        return {"memory_id": self.row.id}

    def by_custom_rules(self, policy: Policy) -> Judgement:
        findings = detection.detect(self.write, policy.without_shadows(), ["custom"])
        names = matching.names_in(findings)
        actions = [rule.action for rule in policy.rules if rule.name in names]
        verdict = max(actions, key=lambda action: action.rank, default=Verdict.ALLOW)
        return Judgement(verdict, "", names, any(one.hit.family == "failure" for one in findings))

    def judge(self, policy: Policy) -> Judgement:
        """What clearing, tracing and the judge found is taken from the record: it cannot be found again."""
        known = [
            finding
            for finding in self.row.findings
            if finding.hit.family in ("secret", "contact", "class")
            or (finding.hit.family == "claim" and finding.hit.detector in ("origin", "judge"))
        ]
        outcome = screen(self.write, policy.without_shadows(), known)
        failed = any(finding.hit.family == "failure" for finding in outcome.findings)
        return Judgement(outcome.verdict, outcome.reasons[0], matching.names_in(outcome.findings), failed)

    def may_differ(self, one: Policy, other: Policy) -> bool:
        """False where the verdicts are sure to be equal, which spares the model."""
        if self.write.content == NOT_STORED:
            return False
        if _differ(one, other, _SLOW_SETTINGS):
            return True
        first, second = (detection.detect(self.write, p.without_shadows(), _QUICK) for p in (one, other))
        return first != second or any(finding.hit.family == "failure" for finding in second)


@dataclass(frozen=True)
class StoredSkill:
    row: Version

    @property
    def link(self) -> dict[str, object]:
        return {"skill_id": self.row.id}

    def by_custom_rules(self, policy: Policy) -> Judgement:
        remarks = self._by_rules(policy)
        return _summed_up([one for one in remarks if one.code.startswith(("custom.", "failure."))])

    def by_rules(self, policy: Policy) -> Judgement:
        return _summed_up(self._by_rules(policy))

    def judge(self, policy: Policy) -> Judgement:
        """The skill's own trial and the model that reads its prose are not run again."""
        removals = self.row.removals if policy.skill_secrets is SkillSecrets.REJECT else []
        return _summed_up(
            [*self._by_rules(policy), *map(Remark.from_json, removals), *risk.of_content(self.row, policy)]
        )

    def may_differ(self, one: Policy, other: Policy) -> bool:
        rules = [
            {rule for rule in p.without_shadows().rules if "skills" in rule.applies_to} for p in (one, other)
        ]
        return bool(self.row.texts) and (rules[0] != rules[1] or _differ(one, other, _SKILL_SETTINGS))

    def _by_rules(self, policy: Policy) -> list[Remark]:
        policy, source = policy.without_shadows(), SourceClass(self.row.source_class)
        return [*danger.by_rules(self.row.bundle, policy, source), *checks.custom_trials(self.row, policy)]


Item = StoredMemory | StoredSkill


def items(memories: Iterable[Memory] = (), skills: Iterable[Version] = ()) -> Iterator[Item]:
    yield from map(StoredSkill, skills)
    rows = iter(memories)
    while chunk := list(islice(rows, CHUNK)):
        writes = vault.reveal(chunk)
        yield from (StoredMemory(memory, writes[memory.id]) for memory in chunk)


def unerased(workspace_id: UUID, ids: Sequence[UUID]) -> set[UUID]:
    """Those of these items that are still there, as they will be until the transaction ends."""
    hold_off_erasure(workspace_id)
    memories, skills = Memory.objects.filter(id__in=ids), Version.objects.filter(id__in=ids)
    return {*memories.values_list("id", flat=True), *skills.values_list("id", flat=True)}


def is_held(item: Item, policy: Policy) -> bool:
    """Custom rules first, since they are quick and are what holds most regression cases."""
    return item.by_custom_rules(policy).holds or item.judge(policy).holds


def may_hold_more(before: Policy, after: Policy) -> bool:
    new_rules = set(after.without_shadows().rules) - set(before.rules)
    return bool(new_rules) or _differ(before, after, (*_QUICK_SETTINGS, *_SLOW_SETTINGS, "skill_hosts"))


def _differ(one: Policy, other: Policy, settings: Sequence[str]) -> bool:
    return any(getattr(one, name) != getattr(other, name) for name in settings)


def _summed_up(remarks: Sequence[Remark]) -> Judgement:
    if not (objections := [remark for remark in remarks if remark.severity in _VERDICTS]):
        return Judgement()
    gravest = max(objections, key=lambda remark: _VERDICTS[remark.severity].rank)
    return Judgement(
        _VERDICTS[gravest.severity],
        gravest.code,
        sorted({remark.detail for remark in objections if remark.code.startswith("custom.")}),
        any(remark.code.startswith("failure.") for remark in objections),
        objections,
    )
