"""The namespaces that hold something which the caller may read."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Count, Min, QuerySet, TextField
from django.db.models.expressions import RawSQL
from django.utils import timezone

from guard.memories import records, vault
from guard.memories.models import Memory
from guard.store import addresses
from guard.store.layout import Layout, Namespace
from guard.store.matching import Condition
from guard.workspaces.access import Caller

# Equal for the memories of one namespace.
TAG = "jsonb_build_array(memories_memory.subject, memories_memory.metadata #> '{store,namespace}')::text"


@dataclass(frozen=True)
class Found:
    tag: str
    namespace: Namespace


def pool(caller: Caller, layout: Layout, conditions: Sequence[Condition]) -> QuerySet[Memory]:
    """Every version of every item that could meet the conditions. It refuses a subject out of scope."""
    rows = records.visible(caller).filter(addresses.ITEMS)
    for condition in conditions or [Condition(())]:
        if subject := layout.subject_under(() if condition.at_end else condition.labels):
            caller.require_subject(subject)
            labels = [label for label in condition.labels if label is not None]
            rows = rows.filter(addresses.holding(caller.workspace_id, subject, labels))
    return rows


def within(rows: QuerySet[Memory], layout: Layout, conditions: Sequence[Condition]) -> list[Found]:
    """In the order in which they were first written to."""
    standing = records.current(timezone.now())
    tagged = rows.annotate(tag=RawSQL(TAG, [], TextField()))  # noqa: S611 - our own text
    groups = list(
        tagged.values_list("tag", "subject", "metadata__store__namespace")
        # Each memory of a namespace has all of that namespace's tokens.
        .annotate(tokens=Min("contact_tokens", filter=standing), size=Count("id", filter=standing))
        .filter(size__gt=0)
        .annotate(since=Min("sequence"))
        .order_by("since")
    )
    revealed = vault.resolve([(labels, tokens) for _, _, labels, tokens, *_ in groups])
    found = []
    for (tag, subject, *_), labels in zip(groups, revealed, strict=True):
        namespace = addresses.namespace_in(labels, subject)
        # One subject's memory must not pass for an item of another's namespace.
        if namespace is None or layout.subject_of(namespace) != subject:
            continue
        if all(condition.holds(namespace) for condition in conditions):
            found.append(Found(tag, namespace))
    return found


def listing(
    caller: Caller, layout: Layout, conditions: Sequence[Condition], max_depth: int | None
) -> list[Namespace]:
    found = within(pool(caller, layout, conditions), layout, conditions)
    return sorted({one.namespace[:max_depth] for one in found})
