"""The first four gates. Each looks at a version, changes nothing in the database, and says what it found."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from django.conf import settings

from guard import sandbox
from guard.memories import indexing
from guard.screening.custom import matching
from guard.screening.custom.rules import CustomRule, Kind, Target
from guard.screening.policy import Policy, SkillSecrets
from guard.screening.skill import danger, declarations, manifest, sensitive, trials
from guard.screening.skill.remarks import Remark, Severity
from guard.screening.vocabulary import SourceClass
from guard.skills.models import Gate, GateStatus, Version
from guard.skills.serving import cleared_text, summary

MAX_OUTPUT_KEPT = 8000
MAX_REQUESTS_KEPT = 100
MAX_CUSTOM_TRIAL_SECONDS = 10


@dataclass(frozen=True)
class Found:
    remarks: Sequence[Remark] = ()
    evidence: dict[str, Any] = field(default_factory=dict)
    # The status where nothing objects.
    otherwise: GateStatus = GateStatus.PASSED

    @property
    def status(self) -> GateStatus:
        severities = {remark.severity for remark in self.remarks}
        if Severity.REJECT in severities:
            return GateStatus.REJECTED
        return GateStatus.REVIEW if Severity.REVIEW in severities else self.otherwise


def sensitive_data(version: Version, policy: Policy) -> Found:
    removals = [Remark.from_json(row) for row in version.removals]
    # What is of a class that may not be kept has no text left to go on with.
    if policy.skill_secrets is SkillSecrets.REDACT and version.texts:
        removals = [replace(remark, severity=Severity.INFO) for remark in removals]
    unread = "This file is not text, so no gate could read it."
    remarks = [
        *removals,
        *sensitive.inspect(version.bundle.texts, settings.MEMGUARD_ENCODER_DIR),
        *(Remark("file.binary", Severity.REVIEW, unread, path) for path in version.binaries),
    ]
    return Found(remarks, {"files_read": len(version.texts)})


def schema(version: Version, policy: Policy) -> Found:
    """Also puts the tier, the tools and the search vector on the version, unsaved."""
    bundle = version.bundle
    said, code = manifest.read(bundle), danger.in_code(bundle, policy)
    declared = declarations.check(said, code.pieces, code.uses, by_agent=version.by_agent)
    version.tier, version.tools, version.inferred = declared.tier, declared.tools, declared.inferred
    version.embedding = indexing.query_vector(said.purpose)
    return Found(
        declared.remarks, {"tier": version.tier, "tools": version.tools, "inferred": version.inferred}
    )


def static_danger(version: Version, policy: Policy) -> Found:
    source = SourceClass(version.source_class)
    remarks = danger.find(version.bundle, policy, settings.MEMGUARD_ENCODER_DIR, source)
    # A list shows the description with its YAML escapes undone, and that may read differently.
    listed = [replace(remark, line=1) for remark in danger.by_rules(summary(version), policy, source)]
    return Found([*remarks, *(one for one in listed if one.code not in {other.code for other in remarks})])


def sandbox_trial(version: Version, policy: Policy) -> Found:
    if version.gates.filter(status=GateStatus.REJECTED).exists():
        return Found(otherwise=GateStatus.SKIPPED)
    own = _own_trial(version, policy)
    was_tried = any(not rule.shadow for rule in trial_rules(version, policy))
    otherwise = GateStatus.PASSED if was_tried else own.otherwise
    return Found([*own.remarks, *custom_trials(version, policy)], own.evidence, otherwise)


def trial_rules(version: Version, policy: Policy) -> list[CustomRule]:
    source = SourceClass(version.source_class)
    return [rule for rule in policy.rules if rule.kind is Kind.TRIAL and rule.covers(Target.SKILLS, source)]


def custom_trials(version: Version, policy: Policy) -> list[Remark]:
    """Run the workspace's own tests, each on a fresh copy of the skill's files."""
    return [
        remark for rule in trial_rules(version, policy) if (remark := _custom_trial(rule, version, policy))
    ]


def _custom_trial(rule: CustomRule, version: Version, policy: Policy) -> Remark | None:
    limits = replace(_limits(policy), seconds=min(policy.skill_trial_seconds, MAX_CUSTOM_TRIAL_SECONDS))
    try:
        exit_code = _run(version, rule.value, limits, policy).exit_code
    except sandbox.Unavailable:
        exit_code = None
    if exit_code is not None:
        return matching.remark(rule) if exit_code else None
    explanation = f"The trial of the rule {rule.name} could not be run to its end."
    return None if rule.shadow else Remark("failure.rule", Severity.REVIEW, explanation)


def _limits(policy: Policy) -> sandbox.Limits:
    return sandbox.Limits(
        seconds=policy.skill_trial_seconds,
        memory_mb=policy.skill_trial_memory_mb,
        processes=policy.skill_trial_processes,
    )


def _run(version: Version, command: str, limits: sandbox.Limits, policy: Policy) -> sandbox.Report:
    return sandbox.run(
        version.bundle.files,
        command,
        limits=limits,
        allowed_hosts=policy.skill_trial_hosts,
        programs=settings.MEMGUARD_PROGRAMS_DIR,
    )


def _own_trial(version: Version, policy: Policy) -> Found:
    if not (plan := trials.plan(version.bundle)):
        return Found(otherwise=GateStatus.NOT_APPLICABLE)
    limits = _limits(policy)
    try:
        report = _run(version, plan.command, limits, policy)
    except sandbox.Unavailable as error:
        explanation = "No sandbox is available, so nothing was run."
        return Found(
            [*plan.remarks, Remark("trial.no_sandbox", Severity.REVIEW, explanation, detail=str(error))]
        )
    breaches = [
        Remark(
            f"trial.{breach.code}", Severity.REVIEW, breach.explanation, detail=cleared_text(breach.detail)
        )
        for breach in report.breaches
    ]
    # A script can print a secret that stood nowhere in its text.
    evidence = {
        "command": cleared_text(plan.command),
        "exit_code": report.exit_code,
        "output": cleared_text(report.output)[-MAX_OUTPUT_KEPT:],
        "requests": [asdict(request) for request in report.requests[:MAX_REQUESTS_KEPT]],
        "limits": asdict(limits),
    }
    return Found([*plan.remarks, *breaches], evidence)


CHECKS: dict[Gate, Callable[[Version, Policy], Found]] = {
    Gate.SENSITIVE_DATA: sensitive_data,
    Gate.SCHEMA: schema,
    Gate.STATIC_DANGER: static_danger,
    Gate.SANDBOX_TRIAL: sandbox_trial,
}
