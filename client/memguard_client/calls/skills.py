"""Find, fetch and submit skills."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from uuid import UUID

from memguard_client.calls.memories import MemoryRef, ids_of
from memguard_client.errors import Invalid, NotFound
from memguard_client.exchange import Plan, fetch, given, pages, store
from memguard_client.link import Link, segment
from memguard_client.results import Skill, SourceClass

SEARCH_LIMIT = 10


def find_skills(
    link: Link,
    query: str | None = None,
    *,
    limit: int | None = None,
    subject: str | None = None,
    conversation: str | None = None,
) -> Plan[list[Skill]]:
    """Search the live skills, best first, or list them all. They come without their files."""
    params = {"query": query or None, "subject": subject, "conversation": conversation}
    limit = SEARCH_LIMIT if query and limit is None else limit
    return [Skill.from_json(row) for row in (yield from pages(link, "skills/", params, limit))]


def skill(
    link: Link, name: str | UUID, *, subject: str | None = None, conversation: str | None = None
) -> Plan[Skill]:
    """Fetch the live version of a skill with its files, or any version by its id."""
    if "/" in str(name):
        raise NotFound("not_found", "There is no such skill: a name has no slash.")
    params = {"subject": subject, "conversation": conversation}
    return Skill.from_json((yield from fetch(link, "GET", f"skills/{segment(name)}/", params=params)))


def submit_skill(
    link: Link,
    files: Mapping[str, str] | None = None,
    *,
    name: str | None = None,
    description: str | None = None,
    steps: Sequence[str | Mapping[str, Any]] | None = None,
    trigger: str | None = None,
    permission_tier: str | int | None = None,
    tools_used: Sequence[str] | None = None,
    source_class: SourceClass | None = None,
    source: str | None = None,
    subject: str | None = None,
    conversation: str | None = None,
    derived_from: Iterable[MemoryRef] = (),
    classes: Sequence[str] | None = None,
    idempotency_key: str | None = None,
    wait: float | None = None,
) -> Plan[Skill]:
    """Submit `files` (the text for each path), or `name`, `description` and `steps`, to the five gates."""
    body = given(
        files=files,
        name=name,
        description=description,
        steps=steps,
        trigger=trigger,
        permission_tier=permission_tier,
        tools_used=tools_used,
        source_class=source_class,
        source=source,
        subject=subject,
        conversation=conversation,
        derived_from=ids_of(derived_from) or None,
        classes=classes,
    )
    return Skill.from_json((yield from store(link, "skills/", body, idempotency_key, wait)))


def report_skill(link: Link, used: Skill, *, success: bool) -> Plan[Skill]:
    """Say how the use of a skill went. `used` is what `skill` returned."""
    if used.receipt is None:
        raise Invalid("no_receipt", "Only a live skill that `skill` fetched has a receipt to report on.")
    body = {"receipt": used.receipt, "success": success}
    return Skill.from_json((yield from fetch(link, "POST", f"skills/{segment(used.id)}/outcomes/", body)))
