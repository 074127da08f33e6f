"""Give the verdict that a write would get, or the type of a message, storing nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from classifier import Engine, Message, Result
from classifier.cores import side_by_side
from classifier.encoder import EncoderUnavailable
from guard.errors import Unavailable
from guard.policy import tuning, versions
from guard.policy.judges import Hearing
from guard.screening import classing
from guard.screening.classes import of_document
from guard.screening.classing import Classed
from guard.screening.decision import Outcome, decide
from guard.screening.detection import detect
from guard.screening.findings import Finding
from guard.screening.policy import Policy
from guard.screening.strings import as_text
from guard.screening.write import Write, clear, masked
from guard.workspaces.access import Caller
from guard.workspaces.consents import has_consent


@dataclass(frozen=True)
class Preview:
    # Without its secrets, and with its contact values in place; the findings' spans refer to it.
    write: Write
    masked: Write
    outcome: Outcome
    classes: Sequence[str] = ()


def preview(
    caller: Caller, writes: Sequence[Write], *, ask_judge: bool = False, subjects: Sequence[str] = ()
) -> list[Preview]:
    """`subjects` names, for each write, whose consent counts. Where it is empty, nobody has consented."""
    for subject in filter(None, subjects):
        caller.require_subject(subject)
    for write in writes:
        caller.require_source(write.source_class)
    policy = versions.current(caller.workspace_id).policy
    hearing = Hearing(caller.workspace_id, policy) if ask_judge else None
    classed = [
        classing.apply(*clear(write), partial(has_consent, caller.workspace_id, subject))
        for write, subject in zip(writes, subjects or [""] * len(writes), strict=True)
    ]
    detected = side_by_side(lambda one: detect(one.write, policy), classed)
    return [_preview(one, found, policy, hearing) for one, found in zip(classed, detected, strict=True)]


def _preview(classed: Classed, detected: list[Finding], policy: Policy, hearing: Hearing | None) -> Preview:
    without_contacts, contacts = masked(classed.write)
    findings = classed.findings + contacts + detected
    if hearing:
        findings += hearing.opinion(classed.write, findings)
    return Preview(classed.write, without_contacts, decide(classed.write, policy, findings), classed.classes)


def classify(caller: Caller, items: Sequence[tuple[Any, Sequence[Message]]]) -> list[Result]:
    """Classify messages, each with what went before it. Secrets go first, since an LLM may be asked."""
    engine = tuning.engine(caller.workspace_id)
    try:
        return [_classified(engine, content, context) for content, context in items]
    except EncoderUnavailable as error:
        raise Unavailable("encoder_unavailable", "The encoder is not ready.") from error


def _classified(engine: Engine, content: Any, context: Sequence[Message]) -> Result:
    text, earlier = _cleared(content), [Message(one.role, _cleared(one.content)) for one in context]
    if engine.consult:
        texts = (text, *(one.content for one in earlier))
        engine = tuning.confined(engine, (data_class for one in texts for data_class in of_document(one)))
    return engine.process_message(text, earlier)


def _cleared(content: Any) -> str:
    return as_text(clear(Write(content))[0].content)
