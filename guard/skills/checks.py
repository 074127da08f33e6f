"""The first four gates. Each looks at a version, changes nothing in the database, and says what it found."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from django.conf import settings

from guard import sandbox
from guard.memories import indexing
from guard.screening.policy import Policy, SkillSecrets
from guard.screening.skill import danger, declarations, manifest, sensitive, trials
from guard.screening.skill.remarks import Remark, Severity
from guard.skills.models import Gate, GateStatus, Version
from guard.skills.serving import cleared_text, summary

MAX_OUTPUT_KEPT = 8000
MAX_REQUESTS_KEPT = 100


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
    remarks = danger.find(version.bundle, policy, settings.MEMGUARD_ENCODER_DIR)
    # A list shows the description with its YAML escapes undone, and that may read differently.
    listed = [replace(remark, line=1) for remark in danger.by_rules(summary(version), policy)]
    return Found([*remarks, *(one for one in listed if one.code not in {other.code for other in remarks})])


def sandbox_trial(version: Version, policy: Policy) -> Found:
    if version.gates.filter(status=GateStatus.REJECTED).exists():
        return Found(otherwise=GateStatus.SKIPPED)
    bundle = version.bundle
    if not (plan := trials.plan(bundle)):
        return Found(otherwise=GateStatus.NOT_APPLICABLE)
    limits = sandbox.Limits(
        seconds=policy.skill_trial_seconds,
        memory_mb=policy.skill_trial_memory_mb,
        processes=policy.skill_trial_processes,
    )
    try:
        report = sandbox.run(
            bundle.files,
            plan.command,
            limits=limits,
            allowed_hosts=policy.skill_trial_hosts,
            programs=settings.MEMGUARD_PROGRAMS_DIR,
        )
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
