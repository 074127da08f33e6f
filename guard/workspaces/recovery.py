"""An account's verified e-mail address, and the password resets that go to it."""

from collections.abc import Sequence
from uuid import UUID

from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from guard.audit.actions import Action
from guard.audit.journal import ActorKind
from guard.errors import Conflict, NotFound, Unavailable
from guard.outbox.delivery import Topic, send
from guard.workspaces import mail, members
from guard.workspaces.models import Throttle, User

# An account belongs to no one workspace.
NO_WORKSPACE = UUID(int=0)


def address_of(user: User, *, verified: bool = True) -> str:
    found = EmailAddress.objects.filter(user=user, verified=verified).first()
    return found.email if found else ""


def propose_address(user: User, email: str) -> None:
    """Mail a link to the address. The old one stays in use until the link is followed."""
    members.require_own_password(user)
    email = email.lower()
    if email == address_of(user):
        raise Conflict("same_address", "That is your address already.")
    with transaction.atomic():
        _lock(user)
        EmailAddress.objects.filter(user=user, verified=False).delete()
        address = EmailAddress.objects.create(user=user, email=email)
        members.record_everywhere(user, Action.MEMBER_EMAIL_PROPOSED)
    link = mail.link(reverse("console:confirm-email", args=[EmailConfirmationHMAC(address).key]))
    if not mail.send(email, "Confirm your address for MemGuard", "confirm", user=user, link=link):
        address.delete()
        raise Unavailable("mail_failed", "The e-mail could not be sent. Try again later.")


def proposed_address(user: User, key: str) -> EmailAddress:
    """It takes both the link and the account, so nobody is tricked into confirming for a stranger."""
    confirmation = EmailConfirmationHMAC.from_key(key)
    if confirmation is None or confirmation.email_address.user_id != user.id:
        raise NotFound("link for this account. It may have expired, or been used")
    return confirmation.email_address


def confirm_address(user: User, key: str) -> None:
    with transaction.atomic():
        _lock(user)
        address = proposed_address(user, key)
        if not address.set_verified():
            raise Conflict("address_taken", "Another account has this address.")
        EmailAddress.objects.filter(user=user).exclude(id=address.id).delete()
        address.set_as_primary()
        members.record_everywhere(user, Action.MEMBER_EMAIL_SET)


def remove_address(user: User) -> None:
    with transaction.atomic():
        _lock(user)
        members.drop_addresses(user)


def ask_for_reset(email: str) -> None:
    """The same work whether or not the address is known, so that the time taken tells nothing."""
    owners = EmailAddress.objects.filter(email=email.lower(), verified=True, user__is_active=True)
    send(NO_WORKSPACE, Topic.MAIL_RESET, owners.values_list("user_id", flat=True))


def mail_reset(_workspace_id: UUID, user_ids: Sequence[UUID]) -> None:
    """One attempt: a link that arrives hours late helps nobody, and the person can ask again."""
    # Here, so that a worker loads allauth's forms only if it comes to need them.
    from allauth.account.forms import default_token_generator

    for user in User.objects.filter(id__in=user_ids):
        if address := address_of(user):
            path = reverse(
                "console:new-password", args=[user.id.hex, default_token_generator.make_token(user)]
            )
            sent = mail.send(
                address, "Reset your MemGuard password", "reset", user=user, link=mail.link(path)
            )
            members.record_everywhere(user, Action.MEMBER_RESET_REQUESTED, ActorKind.SERVER, sent=sent)


def forget_old_attempts() -> None:
    Throttle.objects.filter(expires__lt=timezone.now()).delete()


def _lock(user: User) -> None:
    User.objects.select_for_update(no_key=True).get(id=user.id)
