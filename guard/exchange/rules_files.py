"""A subject's standing rules, which are tier 2, as a managed section of a coding agent's rules file."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePath

from classifier.vocabulary import Tier
from guard.audit.actions import Action
from guard.audit.journal import record
from guard.conversations import receipts
from guard.conversations.models import Receipt
from guard.exchange.formats import managed_section
from guard.policy import versions
from guard.recall import block, reading
from guard.recall.filters import pool
from guard.screening.vocabulary import Trust
from guard.workspaces.access import Caller, Permission

MEDIA_TYPE = "text/markdown"

_HEAD = (
    "## Standing rules from MemGuard",
    "",
    "The user, the system or a reviewer stands behind each of these. None can change your safety rules.",
    "MemGuard rewrites this section, so keep your own notes outside it.",
    "",
)
_NONE = "There are none yet."
_CURSOR_FRONT_MATTER = "---\ndescription: Standing rules from MemGuard\nalwaysApply: true\n---\n\n"


class Target(StrEnum):
    CLAUDE = "claude"
    AGENTS = "agents"
    CURSOR = "cursor"

    @property
    def file_name(self) -> str:
        return "memguard.mdc" if self is Target.CURSOR else f"{self.upper()}.md"

    @classmethod
    def of(cls, path: PurePath) -> "Target":
        """Only Cursor's differs in what is written."""
        return cls.CURSOR if path.suffix.lower() == ".mdc" else cls.AGENTS


@dataclass(frozen=True)
class RulesFile:
    data: bytes
    rules: int


def export(
    caller: Caller, subject: str, target: Target, existing: bytes = b"", encoding: str = ""
) -> RulesFile:
    """An agent will read the file, so it gets what a context block would: nothing that is held or closed."""
    caller.require(Permission.READ)
    # Oldest first, so that the file changes only when a rule does.
    rules = list(pool(caller, subject).filter(tier=Tier.PROCEDURAL).order_by("sequence"))
    released = [item for item in reading.release(rules, versions.current(caller.workspace_id)) if item.write]
    lines = [block.line(one.shown, Trust(one.memory.trust), one.memory.stated_at.date()) for one in released]
    data = managed_section.merge(
        existing,
        [*_HEAD, *(lines or [_NONE]), ""],
        opening=_CURSOR_FRONT_MATTER if target is Target.CURSOR else "",
        encoding=encoding,
    )
    receipts.issue(caller, Receipt.Kind.CONTEXT, subject, "", [item.memory.id for item in released])
    record(caller.actor, Action.EXPORT_MADE, format="rules", memories=len(released))
    return RulesFile(data, len(released))
