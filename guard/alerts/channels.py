"""Add, test and remove the places that alerts are sent to."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models import QuerySet
from django.utils import timezone

from guard.alerts import notifying, thresholds, webhooks
from guard.alerts.addresses import may_connect
from guard.alerts.models import Channel, Delivery, Kind, Medium, News
from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.errors import Conflict, Invalid, NotFound, RateLimited
from guard.workspaces.access import Caller
from guard.workspaces.crypto import seal, unseal

MAX_CHANNELS = 20
MAX_NAME_LENGTH = 100
MAX_TESTS_AN_HOUR = 20


def visible(caller: Caller) -> QuerySet[Channel]:
    channels = Channel.objects.filter(workspace_id=caller.workspace_id).order_by("created_at")
    return channels.none() if caller.subjects else channels


def get(caller: Caller, channel_id: UUID) -> Channel:
    if channel := visible(caller).filter(id=channel_id).first():
        return channel
    raise NotFound("channel")


def log(caller: Caller) -> QuerySet[Delivery]:
    deliveries = Delivery.objects.filter(channel__in=visible(caller))
    return deliveries.select_related("channel", "alert").order_by("-created_at")


def shown_target(channel: Channel) -> str:
    """Of a webhook only the host: the rest of its URL is often a credential."""
    target = unseal(channel.sealed_target)
    return target if channel.medium == Medium.EMAIL else webhooks.parse(target).host


def add(
    caller: Caller, medium: Medium, name: str, target: str, kinds: Sequence[str] = ()
) -> tuple[Channel, str]:
    """Return the channel and, for a webhook, its signing secret, which is never shown again."""
    caller.require_every_subject()
    if not (name.strip() and name.isprintable() and len(name) <= MAX_NAME_LENGTH):
        raise Invalid("channel_name", f"A channel's name has 1 to {MAX_NAME_LENGTH} printable characters.")
    if not set(kinds) <= set(Kind.values):
        raise Invalid("alert_kind", f"The kinds are: {', '.join(Kind.values)}.")
    (_check_address if medium == Medium.EMAIL else _check_url)(target)
    secret = f"whsec_{secrets.token_urlsafe(32)}" if medium == Medium.WEBHOOK else ""
    with audited(caller.actor) as journal:
        thresholds.lock(caller.workspace_id)
        if visible(caller).count() >= MAX_CHANNELS:
            raise Conflict("too_many_channels", f"A workspace has up to {MAX_CHANNELS} channels.")
        channel = Channel.objects.create(
            workspace_id=caller.workspace_id,
            medium=medium,
            name=name,
            sealed_target=seal(target),
            sealed_secret=secret and seal(secret),
            kinds=sorted(set(kinds)),
        )
        journal.add(Action.CHANNEL_ADDED, channel.id, medium=medium, kinds=channel.kinds)
    return channel, secret


def remove(caller: Caller, channel_id: UUID) -> None:
    """Its log goes too, and what it had yet to send."""
    with audited(caller.actor) as journal:
        thresholds.lock(caller.workspace_id)
        get(caller, channel_id).delete()
        journal.add(Action.CHANNEL_REMOVED, channel_id)


def send_test(caller: Caller, channel_id: UUID) -> Delivery:
    """One attempt from this process, so that the answer is there at once."""
    with audited(caller.actor) as journal:
        thresholds.lock(caller.workspace_id)
        channel = get(caller, channel_id)
        tests = log(caller).filter(news=News.TEST, created_at__gt=timezone.now() - timedelta(hours=1))
        if tests.count() >= MAX_TESTS_AN_HOUR:
            raise RateLimited("too_many_tests", f"A workspace may send {MAX_TESTS_AN_HOUR} tests an hour.")
        delivery = Delivery.objects.create(channel=channel, news=News.TEST)
        journal.add(Action.CHANNEL_TESTED, channel.id)
    notifying.attempt(delivery.id)
    return log(caller).filter(id=delivery.id).first() or delivery


def _check_address(address: str) -> None:
    if not settings.MEMGUARD_SENDS_EMAIL:
        raise Conflict("no_mail_server", notifying.NO_MAIL_SERVER)
    try:
        validate_email(address if address.isprintable() else "")
    except ValidationError:
        raise Invalid("email_address", "Give one e-mail address.") from None


def _check_url(url: str) -> None:
    """An early answer where there is one. A name is judged by what it resolves to at each attempt."""
    target, allowed = webhooks.parse(url), settings.MEMGUARD_WEBHOOK_PRIVATE_NETWORKS
    may_work = target.encrypted or bool(allowed)
    with suppress(ValueError):
        may_work = may_connect(target.host, allowed, encrypted=target.encrypted)
    if not may_work:
        raise Invalid("webhook_address", webhooks.REFUSED)
