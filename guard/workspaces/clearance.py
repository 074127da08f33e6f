"""Which classes of data are closed to a caller. It serves any row that has a `subject` and `classes`."""

from collections.abc import Collection, Iterable, Sequence
from typing import Protocol
from uuid import UUID

from django.db.models import Exists, OuterRef, Q

from guard.errors import Forbidden, Invalid
from guard.screening.classes import NEEDS_CONSENT, NEEDS_GRANT, DataClass, restricted
from guard.workspaces import consents
from guard.workspaces.access import Caller

_WHY = {
    DataClass.FINANCIAL_STATEMENT: "It is a financial statement, and you were not granted that class.",
    DataClass.PRIVATE_CHAT: "It is private chat, and the consent of its subject is not on record.",
}


class Classified(Protocol):
    @property
    def id(self) -> UUID: ...
    @property
    def subject(self) -> str: ...
    @property
    def classes(self) -> Sequence[str]: ...


def open_to(caller: Caller) -> Q:
    """The rows whose text the caller may have."""
    condition = consented(caller.workspace_id)
    if lacking := NEEDS_GRANT - caller.classes:
        condition &= ~Q(classes__overlap=sorted(lacking))
    return condition


def consented(workspace_id: UUID) -> Q:
    """The rows that need no consent, or have it. The server's own work keeps to these too."""
    condition = Q()
    for data_class in NEEDS_CONSENT:
        given = consents.standing(workspace_id, data_class).filter(subject=OuterRef("subject"))
        condition &= ~Q(classes__contains=[data_class]) | Q(Exists(given))
    return condition


def closed(caller: Caller, rows: Sequence[Classified]) -> dict[UUID, list[DataClass]]:
    """For each row that `open_to` leaves out, the classes that are the cause."""
    given: set[tuple[str, str]] = set()
    for data_class in NEEDS_CONSENT:
        if subjects := {row.subject for row in rows if data_class in row.classes}:
            standing = consents.standing(caller.workspace_id, data_class).filter(subject__in=subjects)
            given.update(standing.values_list("subject", "data_class"))
    granted = caller.classes & NEEDS_GRANT
    causes = {
        row.id: sorted(one for one in restricted(row.classes) - granted if (row.subject, one) not in given)
        for row in rows
    }
    return {id_: classes for id_, classes in causes.items() if classes}


def require_open(caller: Caller, rows: Sequence[Classified]) -> None:
    for classes in closed(caller, rows).values():
        raise Forbidden("class_closed", why(classes))


def why(classes: Iterable[DataClass]) -> str:
    return " ".join(["The text is withheld.", *(_WHY[one] for one in classes)])


def grantable(classes: Collection[DataClass]) -> list[str]:
    """A key's or a member's classes, as they are stored."""
    if not NEEDS_GRANT.issuperset(classes):
        raise Invalid("data_class", f"Only these classes are granted: {', '.join(sorted(NEEDS_GRANT))}.")
    return sorted({str(one) for one in classes})
