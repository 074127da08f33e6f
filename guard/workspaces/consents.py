"""A subject's consent to a class of data. A withdrawal marks the record, which is never removed."""

from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.errors import Forbidden, Invalid
from guard.screening.classes import NEEDS_CONSENT, DataClass
from guard.screening.vocabulary import SourceClass
from guard.screening.write import require_opaque
from guard.workspaces.access import Caller, Permission
from guard.workspaces.models import Consent


def has_consent(workspace_id: UUID, subject: str, data_class: DataClass) -> bool:
    return standing(workspace_id, data_class).filter(subject=subject).exists()


def standing(workspace_id: UUID, data_class: DataClass) -> QuerySet[Consent]:
    return Consent.objects.filter(workspace_id=workspace_id, data_class=data_class, withdrawn_at=None)


def history(caller: Caller, subject: str) -> QuerySet[Consent]:
    """Newest first."""
    return caller.scope(Consent.objects.filter(subject=subject)).order_by("-granted_at")


def grant(caller: Caller, subject: str, data_class: DataClass) -> None:
    """Granting again changes nothing."""
    require_voice(caller, subject)
    require_opaque("subject", subject)
    if data_class not in NEEDS_CONSENT:
        raise Invalid("data_class", f"No consent applies to {data_class}.")
    with audited(caller.actor) as journal:
        consent, created = Consent.objects.get_or_create(
            workspace_id=caller.workspace_id,
            subject=subject,
            data_class=data_class,
            withdrawn_at=None,
            defaults={"granted_by_name": caller.name},
        )
        if created:
            journal.add(Action.CONSENT_GRANTED, consent.id, data_class=data_class)


def withdraw(caller: Caller, subject: str, data_class: DataClass) -> None:
    """Every read asks for the consent anew, so nothing else has to change."""
    require_voice(caller, subject)
    with audited(caller.actor) as journal:
        for consent in standing(caller.workspace_id, data_class).filter(subject=subject).select_for_update():
            consent.withdrawn_at, consent.withdrawn_by_name = timezone.now(), caller.name
            consent.save(update_fields=["withdrawn_at", "withdrawn_by_name"])
            journal.add(Action.CONSENT_WITHDRAWN, consent.id, data_class=data_class)


def require_voice(caller: Caller, subject: str) -> None:
    caller.require_subject(subject)
    for_the_user = caller.may(Permission.WRITE) and caller.ceiling.rank >= SourceClass.USER_INPUT.rank
    if not (for_the_user or caller.may(Permission.ADMINISTER)):
        raise Forbidden("role", "Consent needs a key that may write as user_input, or an admin.")
