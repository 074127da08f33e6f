"""Give the verdict that a write would get, or the type of a message, storing nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from classifier import Message, Result
from classifier.encoder import EncoderUnavailable
from guard.errors import Unavailable
from guard.policy import tuning, versions
from guard.policy.judges import Hearing
from guard.screening.decision import Outcome, decide
from guard.screening.detection import detect
from guard.screening.policy import Policy
from guard.screening.strings import as_text
from guard.screening.write import Write, clear, masked
from guard.workspaces.access import Caller


@dataclass(frozen=True)
class Preview:
    # Without its secrets, and with its contact values in place; the findings' spans refer to it.
    write: Write
    masked: Write
    outcome: Outcome


def preview(caller: Caller, writes: Sequence[Write], *, ask_judge: bool = False) -> list[Preview]:
    for write in writes:
        caller.require_source(write.source_class)
    policy = versions.current(caller.workspace_id).policy
    hearing = Hearing(caller.workspace_id, policy) if ask_judge else None
    return [_preview(write, policy, hearing) for write in writes]


def _preview(write: Write, policy: Policy, hearing: Hearing | None) -> Preview:
    cleared, findings = clear(write)
    without_contacts, contacts = masked(cleared)
    findings += contacts + detect(cleared, policy)
    if hearing:
        findings += hearing.opinion(cleared, findings)
    return Preview(cleared, without_contacts, decide(cleared, policy, findings))


def classify(caller: Caller, items: Sequence[tuple[Any, Sequence[Message]]]) -> list[Result]:
    """Classify messages, each with what went before it. Secrets go first, since an LLM may be asked."""
    engine = tuning.engine(caller.workspace_id)
    try:
        return [
            engine.process_message(
                _cleared(text), [Message(one.role, _cleared(one.content)) for one in context]
            )
            for text, context in items
        ]
    except EncoderUnavailable as error:
        raise Unavailable("encoder_unavailable", "The encoder is not ready.") from error


def _cleared(content: Any) -> str:
    return as_text(clear(Write(content))[0].content)
