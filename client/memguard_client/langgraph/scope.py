"""Whose run this is, and which conversation."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.config import get_config
from langgraph.runtime import get_runtime

from memguard_client import Misconfigured

MAX_ID_LENGTH = 255


@dataclass(frozen=True)
class Scope:
    subject: str
    conversation: str


@dataclass
class ToolUse:
    """What the running tool has done with the store."""

    scope: Scope
    subjects: set[str] = field(default_factory=set)
    notices: list[str] = field(default_factory=list)


running_tool: ContextVar[ToolUse | None] = ContextVar("memguard_running_tool", default=None)


class Template:
    def __init__(self, namespace: str | Sequence[str], subject: str | None) -> None:
        labels = (namespace,) if isinstance(namespace, str) else tuple(namespace)
        names = [label[1:-1] for label in labels if label.startswith("{") and label.endswith("}")]
        if subject is None and names:
            subject = names[0] if len(names) == 1 else "subject"
        if subject is not None and subject not in names:
            raise Misconfigured("bad_template", f"Pass subject= with the one of {names} that names the user.")
        if subject is None and any("{" in label for label in labels):
            raise Misconfigured("bad_template", 'A placeholder is a whole label, as in "{user_id}".')
        self.name = subject
        # As the store takes it.
        self.labels = tuple("{subject}" if label == f"{{{subject}}}" else label for label in labels)

    def filled(self) -> tuple[str, ...]:
        """With the subject of the running graph in its place."""
        if self.name is None:
            return self.labels
        context = getattr(get_runtime(), "context", None)
        stated = context.get(self.name) if isinstance(context, Mapping) else getattr(context, self.name, None)
        found = {str(one) for one in (configurable().get(self.name), stated) if one not in (None, "")}
        if len(found) != 1:
            how = "differs between" if found else "must be given in"
            raise Misconfigured("no_subject", f"{self.name!r} {how} config['configurable'] and the context.")
        subject = found.pop()
        return tuple(subject if label == "{subject}" else label for label in self.labels)


def configurable() -> Mapping[str, Any]:
    try:
        return get_config().get("configurable", {})
    except RuntimeError:
        return {}


def named_conversation() -> str | None:
    """The `thread_id`, or else the conversation of the tool that is running."""
    if (thread_id := configurable().get("thread_id")) not in (None, ""):
        return str(thread_id) if len(str(thread_id)) <= MAX_ID_LENGTH else digest(str(thread_id))
    use = running_tool.get()
    return use.scope.conversation if use else None


def checkpointer() -> BaseCheckpointSaver[Any] | None:
    found = configurable().get("__pregel_checkpointer")
    return found if isinstance(found, BaseCheckpointSaver) else None


def is_delegated() -> bool:
    """Whether a tool has called this agent, so that a model wrote its human messages."""
    callers = str(configurable().get("checkpoint_ns", "")).split("|")[:-1]
    return running_tool.get() is not None or any(one.startswith("tools:") for one in callers)


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:32]
