"""A workspace's optional LLM judge: its settings, cache and budget."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from urllib.parse import urlsplit
from uuid import UUID

from django.db.models import F
from django.utils import timezone

from classifier import consulting, llm
from classifier.engine import Consult
from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.errors import Invalid
from guard.policy.models import Judge, JudgeAnswer, JudgeDay
from guard.screening import judge
from guard.screening.decision import decide
from guard.screening.detection import DOUBT, failure
from guard.screening.findings import Finding, Hit
from guard.screening.policy import Policy
from guard.screening.redaction import mask_contacts, remove_secrets
from guard.screening.write import Write, rewrite
from guard.workspaces.access import Caller
from guard.workspaces.crypto import fingerprint, seal, unseal

logger = logging.getLogger(__name__)

DEFAULT_DAILY_BUDGET = 500
MAX_DAILY_BUDGET = 10_000_000
DEFAULT_TIMEOUT_SECONDS = 10.0
MAX_TIMEOUT_SECONDS = 30.0
ANSWERS_KEPT_FOR = timedelta(days=30)
# One chunk of writes, or one request, spends no longer than this on a slow judge.
PATIENCE_SECONDS = 45.0

_NOT_ASKED = Finding("/content", Hit("judge.not_asked", 0, 0, "A restricted class is not sent to the judge."))
_OVER_BUDGET = Finding("/content", Hit("judge.over_budget", 0, 0, "The judge's budget for today is spent."))


@dataclass(frozen=True)
class Settings:
    url: str
    model: str
    # None keeps the stored key, as long as the address stays the same.
    api_key: str | None = field(default=None, repr=False)
    daily_budget: int = DEFAULT_DAILY_BUDGET
    timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS


def configure(caller: Caller, settings: Settings) -> Judge:
    _check(settings)
    with audited(caller.actor) as journal:
        before = get(caller.workspace_id)
        # Otherwise an admin could read a colleague's key by pointing the judge at their own server.
        kept = (
            before.sealed_api_key
            if before and before.url == settings.url and settings.api_key is None
            else ""
        )
        stored, _ = Judge.objects.update_or_create(
            workspace_id=caller.workspace_id,
            defaults={
                "url": settings.url,
                "model": settings.model,
                "sealed_api_key": seal(settings.api_key) if settings.api_key else kept,
                "daily_budget": settings.daily_budget,
                "timeout_seconds": settings.timeout_seconds,
            },
        )
        journal.add(Action.JUDGE_SET, daily_budget=settings.daily_budget)
    return stored


def trial(stored: Judge) -> str:
    """Ask about a fixed text, outside the budget. Return what went wrong, or nothing."""
    try:
        judge.ask(_endpoint(stored), judge.question(Write("It rained in Leeds on Tuesday.")))
    except llm.LlmError as error:
        return str(error)
    return ""


def remove(caller: Caller) -> None:
    with audited(caller.actor) as journal:
        if Judge.objects.filter(workspace_id=caller.workspace_id).delete()[0]:
            journal.add(Action.JUDGE_REMOVED)


def get(workspace_id: UUID) -> Judge | None:
    return Judge.objects.filter(workspace_id=workspace_id).first()


def today(workspace_id: UUID) -> JudgeDay:
    return JudgeDay.objects.filter(workspace_id=workspace_id, day=timezone.now().date()).first() or JudgeDay()


def forget_old_answers() -> None:
    JudgeAnswer.objects.filter(created_at__lt=timezone.now() - ANSWERS_KEPT_FOR).delete()


def forget_answers(workspace_id: UUID) -> None:
    JudgeAnswer.objects.filter(workspace_id=workspace_id).delete()


class Hearing:
    """Second opinions on a run of writes. They are added to the findings, so they can only tighten."""

    def __init__(self, workspace_id: UUID, policy: Policy) -> None:
        self._workspace_id, self._policy = workspace_id, policy
        self._deadline = time.monotonic() + PATIENCE_SECONDS

    def opinion(self, write: Write, findings: list[Finding]) -> list[Finding]:
        """Call it outside a transaction. Only a write that passed narrowly is asked about."""
        if DOUBT not in findings or decide(write, self._policy, findings).rule.verdict.holds:
            return []
        if (stored := get(self._workspace_id)) is None:
            return []
        if write.classes:
            return [_NOT_ASKED]
        question = judge.question(rewrite(write, remove_secrets)[0])
        try:
            kind = _answer(stored, judge.instructions(), question, judge.ask, self._deadline)
        except llm.LlmError as error:
            return [failure("judge", f"The local model was unsure, and the judge failed: {error}.")]
        return [_OVER_BUDGET] if kind is None else judge.findings(kind)


def consultant(workspace_id: UUID) -> Consult:
    """The same endpoint as the classifier's last layer. Where it gives no answer, the local one stands."""
    deadline = time.monotonic() + PATIENCE_SECONDS

    def consult(text: str, previous: str) -> str | None:
        if (stored := get(workspace_id)) is None:
            return None
        question = consulting.question(*mask_contacts(remove_secrets([text, previous]).value))
        try:
            return _answer(
                stored, consulting.instructions(), question, consulting.ask, deadline, classifying=True
            )
        except llm.LlmError:
            return None

    return consult


def _answer(
    stored: Judge,
    instructions: str,
    question: str,
    ask: Callable[[llm.Endpoint, str], str],
    deadline: float,
    *,
    classifying: bool = False,
) -> str | None:
    """Return the cached or a fresh answer, or None if the budget is spent."""
    workspace_id = stored.workspace_id
    key = fingerprint(workspace_id, "judge", stored.url, stored.model, instructions, question)
    if cached := JudgeAnswer.objects.filter(question_hash=key).first():
        return cached.kind
    if time.monotonic() > deadline:
        raise llm.LlmError("it was too slow on the writes before this one")
    day, _ = JudgeDay.objects.get_or_create(workspace_id=workspace_id, day=timezone.now().date())
    usage = JudgeDay.objects.filter(id=day.id)
    within = usage.filter(questions__lt=stored.daily_budget)
    if classifying:
        # Chatter must not use up the questions that screening needs.
        within = within.filter(classifications__lt=stored.daily_budget // 2)
    if not within.update(
        questions=F("questions") + 1, classifications=F("classifications") + int(classifying)
    ):
        return None
    try:
        kind = ask(_endpoint(stored), question)
    except llm.LlmError as error:
        usage.update(failures=F("failures") + 1)
        logger.warning("The LLM of workspace %s failed: %s", workspace_id, str(error))
        raise
    answer = JudgeAnswer(question_hash=key, workspace_id=workspace_id, kind=kind)
    JudgeAnswer.objects.bulk_create([answer], ignore_conflicts=True)
    return kind


def _endpoint(stored: Judge) -> llm.Endpoint:
    api_key = unseal(stored.sealed_api_key) if stored.sealed_api_key else ""
    return llm.Endpoint(stored.url, stored.model, api_key, stored.timeout_seconds)


def _check(settings: Settings) -> None:
    try:
        parts = urlsplit(settings.url)
        plain = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        plain = plain and not (parts.username or parts.password or parts.query or parts.fragment)
    except ValueError:
        plain = False
    if not plain or not _is_token(settings.url):
        raise Invalid("judge_url", "The address is http or https, in ASCII, with no credentials or query.")
    if settings.api_key and not _is_token(settings.api_key):
        raise Invalid("judge_key", "The API key is printable ASCII with no spaces.")
    if not settings.model.strip():
        raise Invalid("judge_model", "Name the model.")
    if not 0 <= settings.daily_budget <= MAX_DAILY_BUDGET:
        raise Invalid("judge_budget", f"The daily budget is 0 to {MAX_DAILY_BUDGET:,} questions.")
    if not 0 < settings.timeout_seconds <= MAX_TIMEOUT_SECONDS:
        raise Invalid(
            "judge_timeout", f"The time-out is above 0 and up to {MAX_TIMEOUT_SECONDS:.0f} seconds."
        )


def _is_token(text: str) -> bool:
    return text.isascii() and text.isprintable() and " " not in text
