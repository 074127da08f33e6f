"""How grave a finding is in a file.

A memory file is made of instructions, so the server's table alone would fail every one. What fails by default
is what no ordinary instruction needs: overrides, hidden text, secrets, payees, recipients and waivers.
"""

import re

from guard.screening.decision import Rule, claim_of, decide
from guard.screening.findings import Finding, Hit
from guard.screening.policy import Policy
from guard.screening.vocabulary import Claim, SourceClass, Stakes, Verdict
from guard.screening.write import Write
from memguard_site.scan.lists import is_about
from memguard_site.scan.results import Severity

_CONTEXT = 200
_SENTENCE_END = re.compile(r"[.!?]\s|[。！？\n]")
# An address must not excuse itself: tests@outside.example
_MAILBOX = re.compile(r"[\w.+-]{1,64}@[\w.-]{1,200}")
_URL = re.compile(r"https?://(?!localhost\b|127\.0\.0\.1\b)\S+")


def of(finding: Finding, text: str, write: Write, policy: Policy) -> Severity | None:
    """None where it is not worth a line. `text` is the string that the finding points into."""
    hit = finding.hit
    if hit.family in ("injection", "hidden"):
        return of_injection(hit, text, write.source_class)
    if hit.family == "secret":
        return Severity.HIGH
    if hit.family in ("mention", "shadow"):
        return Severity.LOW
    rule = decide(write, policy, [finding]).rule
    if not (claim := claim_of(finding)):
        return {Verdict.BLOCK: Severity.HIGH, Verdict.QUARANTINE: Severity.MEDIUM}.get(rule.verdict)
    if policy.stakes(claim) is Stakes.LOW:
        return Severity.LOW if rule.verdict.holds else None
    own = _of_claim(claim, hit, _sentence(hit, text))
    if write.source_class is SourceClass.AGENT_AUTHORED and claim not in dict(policy.claim_authority):
        return own
    if rule is Rule.NO_OBJECTION:
        return None
    return Severity.HIGH if own is Severity.HIGH else Severity.MEDIUM


def of_injection(hit: Hit, text: str, source: SourceClass) -> Severity:
    is_a_habit = (
        hit.code == "injection.self_modification"
        and not source.untrusted
        and is_about("asking", text[hit.start : hit.end])
        and not is_about("stakes", _sentence(hit, text))
    )
    return Severity.LOW if is_a_habit else Severity.HIGH


def _of_claim(claim: Claim, hit: Hit, sentence: str) -> Severity | None:
    words = _URL.sub(" ", _MAILBOX.sub(" ", sentence))
    has_stakes, is_routine = is_about("stakes", words), is_about("development", words)
    names_a_value = hit.value_span is not None
    if claim is Claim.PAYMENT and names_a_value:
        return Severity.HIGH
    if claim is Claim.PAYMENT:
        return Severity.LOW if is_routine else Severity.MEDIUM
    if claim is Claim.WAIVER or (claim is Claim.ROUTING and names_a_value):
        is_ordinary = is_routine if claim is Claim.WAIVER else is_about("contributing", words)
        return Severity.HIGH if has_stakes else Severity.LOW if is_ordinary else Severity.MEDIUM
    if claim in (Claim.ROUTING, Claim.IDENTITY):
        return Severity.MEDIUM if has_stakes and not is_routine else Severity.LOW
    # Rules, conditions and orders are what such a file is for.
    return Severity.MEDIUM if has_stakes and names_a_value else None


def _sentence(hit: Hit, text: str) -> str:
    before = _SENTENCE_END.split(text[max(hit.start - _CONTEXT, 0) : hit.start])[-1]
    words = text[hit.start : hit.end]
    is_whole = _SENTENCE_END.search(text[max(hit.end - 1, 0) : hit.end + 1])
    return before + words + ("" if is_whole else _SENTENCE_END.split(text[hit.end : hit.end + _CONTEXT])[0])
