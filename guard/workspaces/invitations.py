"""Invite a person to a workspace with a link that works once."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from guard.audit.actions import Action
from guard.audit.journal import Actor, ActorKind, audited
from guard.errors import Conflict, Invalid, NotFound
from guard.screening.classes import DataClass
from guard.workspaces import clearance, keys, mail, members, people
from guard.workspaces.access import Caller
from guard.workspaces.crypto import seal, unseal
from guard.workspaces.models import Invitation, Member, Role, User

DEFAULT_DAYS, MAX_DAYS = 7, 30
# Bounds the page, and the mail that one workspace has outstanding.
MAX_PENDING = 200


@dataclass(frozen=True)
class Offer:
    role: Role
    email: str = ""
    classes: Sequence[DataClass] = ()
    days: int = DEFAULT_DAYS


def create(caller: Caller, offer: Offer) -> tuple[Invitation, str]:
    """Return the invitation and its link, which is never available again."""
    members.require_grantable(caller, offer.role, offer.classes)
    _check(offer)
    if pending(caller.workspace_id).count() >= MAX_PENDING:
        raise Conflict("too_many_invitations", f"{MAX_PENDING} invitations are pending. Revoke some first.")
    token = secrets.token_hex(24)
    with audited(caller.actor) as journal:
        invitation = Invitation.objects.create(
            workspace_id=caller.workspace_id,
            digest=keys.digest(token),
            sealed_email=seal(offer.email) if offer.email else "",
            role=offer.role,
            classes=clearance.grantable(offer.classes),
            inviter_id=caller.actor.id,
            inviter_name=caller.name,
            expires_at=timezone.now() + timedelta(days=offer.days),
        )
        journal.add(
            Action.INVITATION_CREATED,
            invitation.id,
            role=offer.role,
            classes=invitation.classes,
            days=offer.days,
            by_email=bool(offer.email),
        )
    return invitation, mail.link(reverse("console:join", args=[token]))


def deliver(invitation: Invitation, link: str) -> bool:
    """Mail the link, outside a transaction. If this returns False, someone has to pass it on."""
    address, subject = email_of(invitation), f"Join {invitation.workspace.name} on MemGuard"
    return bool(address) and mail.send(address, subject, "invitation", invitation=invitation, link=link)


def email_of(invitation: Invitation) -> str:
    return unseal(invitation.sealed_email) if invitation.sealed_email else ""


def pending(workspace_id: UUID) -> QuerySet[Invitation]:
    """An admin who is removed takes their invitations along, or could let themselves back in."""
    return Invitation.objects.filter(
        people.in_office(workspace_id, "inviter_id", Role.ADMIN),
        workspace_id=workspace_id,
        expires_at__gt=timezone.now(),
    ).order_by("-created_at")


def revoke(caller: Caller, invitation_id: UUID) -> None:
    with audited(caller.actor) as journal:
        own = Invitation.objects.select_for_update().filter(workspace_id=caller.workspace_id)
        if (invitation := own.filter(id=invitation_id).first()) is None:
            raise NotFound("invitation")
        caller.require_every_subject()
        journal.add(Action.INVITATION_REVOKED, invitation.id)
        invitation.delete()


def find(token: str) -> Invitation | None:
    found = Invitation.objects.select_related("workspace").filter(digest=keys.digest(token)).first()
    return found if found and pending(found.workspace_id).filter(id=found.id).exists() else None


def accept(invitation: Invitation, user: User) -> Member:
    """Let `user` in, storing the account if it is new.

    The invited address never becomes the account's: an admin could invite their own address, pass the link
    on, and later reset the password of whoever used it.
    """
    with audited(Actor(invitation.workspace_id, ActorKind.MEMBER, user.id)) as journal:
        # Of two who come at once, only one deletes the row.
        if not pending(invitation.workspace_id).filter(id=invitation.id).delete()[0]:
            raise NotFound("invitation")
        if user._state.adding:
            _store(user)
        journal.add(Action.INVITATION_ACCEPTED, invitation.id, invited_by=invitation.inviter_id)
        return members.enrol(journal, user, Role(invitation.role), invitation.classes)


def forget_expired() -> None:
    Invitation.objects.filter(expires_at__lte=timezone.now()).delete()


def _store(user: User) -> None:
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise Conflict("username_taken", "That username is taken.") from None


def _check(offer: Offer) -> None:
    if not 1 <= offer.days <= MAX_DAYS:
        raise Invalid("invitation_days", f"An invitation lasts 1 to {MAX_DAYS} days.")
    try:
        if offer.email:
            validate_email(offer.email)
    except ValidationError:
        raise Invalid("email", "That is not an e-mail address.") from None
