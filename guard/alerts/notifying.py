"""Queue notifications through the outbox, and send them with bounded retries."""

import json
import smtplib
import time
from datetime import timedelta
from uuid import UUID

from cryptography.fernet import InvalidToken
from django.conf import settings
from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from guard.alerts import webhooks, wording
from guard.alerts.models import Alert, Channel, Delivery, DeliveryStatus, Medium, News
from guard.alerts.thresholds import Thresholds
from guard.alerts.webhooks import Undelivered
from guard.outbox.delivery import Busy, Topic, send, send_at
from guard.workspaces.crypto import unseal

# The waits between attempts.
BACK_OFF = [timedelta(minutes=minutes) for minutes in (1, 4, 15, 60, 240)]
CLOCK_SKEW = timedelta(seconds=20)
NO_MAIL_SERVER = "This server sends no e-mail. Its operator can set MEMGUARD_SMTP_URL."


def announce(alert: Alert, news: News, limits: Thresholds) -> None:
    """Queue a notification for each channel that wants it, inside the caller's transaction."""
    wanting = Q(kinds=[]) | Q(kinds__contains=[alert.kind])
    for channel in Channel.objects.filter(wanting, workspace_id=alert.workspace_id):
        for one in _rationed(channel, alert, news, limits):
            delivery = Delivery.objects.create(
                channel=channel, alert=alert, news=one, next_attempt_at=timezone.now()
            )
            send(alert.workspace_id, Topic.NOTIFY, [delivery.id])


def deliver(workspace_id: UUID, ids: list[UUID]) -> None:
    for id_ in ids:
        attempt(id_)


def send_overdue(seconds: float) -> None:
    """Send from this process what the workers have left lying."""
    deadline = time.monotonic() + seconds
    due = Delivery.objects.filter(status=DeliveryStatus.PENDING, next_attempt_at__lte=timezone.now())
    for id_ in due.order_by("next_attempt_at").values_list("id", flat=True):
        if time.monotonic() < deadline:
            attempt(id_)


def attempt(delivery_id: UUID) -> None:
    if (delivery := _claim(delivery_id)) is None:
        return
    row = Delivery.objects.filter(id=delivery.id)
    try:
        _transmit(delivery)
    except Undelivered as error:
        row.update(problem=str(error))
        if not error.retry or delivery.attempts >= _most_attempts(delivery):
            row.update(status=DeliveryStatus.FAILED, next_attempt_at=None)
    else:
        row.update(status=DeliveryStatus.SENT, problem="", next_attempt_at=None)


def _rationed(channel: Channel, alert: Alert, news: News, limits: Thresholds) -> list[News]:
    """Each kind has its own ration, so a flood of reports cannot drown a broken chain."""
    heard = channel.deliveries.exclude(status=DeliveryStatus.SUPPRESSED)
    if news == News.CLEARED:
        return [news] if heard.filter(alert=alert, news=News.OPENED).exists() else []
    lately = heard.filter(alert__kind=alert.kind, created_at__gt=timezone.now() - timedelta(hours=1))
    if lately.filter(news=News.OPENED).count() < limits.notices_per_hour:
        return [news]
    Delivery.objects.create(channel=channel, alert=alert, news=news, status=DeliveryStatus.SUPPRESSED)
    return [] if lately.filter(news=News.MUTED).exists() else [News.MUTED]


def _most_attempts(delivery: Delivery) -> int:
    return 1 if delivery.news == News.TEST else len(BACK_OFF) + 1


def _claim(delivery_id: UUID) -> Delivery | None:
    """Count the attempt and queue the next before sending, so that a crash neither loses it nor loops."""
    with transaction.atomic():
        pending = Delivery.objects.select_for_update(of=["self"]).filter(status=DeliveryStatus.PENDING)
        delivery = pending.select_related("channel__workspace", "alert").filter(id=delivery_id).first()
        if delivery is None:
            return None
        now = timezone.now()
        if (due := delivery.next_attempt_at or now) > now:
            if due - now < CLOCK_SKEW:
                raise Busy
            return None
        if delivery.attempts >= _most_attempts(delivery):
            delivery.status, delivery.next_attempt_at = DeliveryStatus.FAILED, None
            delivery.problem = "The last attempt was cut short."
            delivery.save()
            return None
        delivery.next_attempt_at = now + BACK_OFF[min(delivery.attempts, len(BACK_OFF) - 1)]
        delivery.attempts, delivery.attempted_at = delivery.attempts + 1, now
        delivery.save()
        send_at(delivery.channel.workspace_id, Topic.NOTIFY, [delivery.id], delivery.next_attempt_at)
    return delivery


def _transmit(delivery: Delivery) -> None:
    channel = delivery.channel
    try:
        target = unseal(channel.sealed_target)
    except InvalidToken:
        raise Undelivered("The channel was stored under another encryption key.", retry=True) from None
    if channel.medium == Medium.EMAIL:
        _mail(target, wording.notice(delivery))
    else:
        webhooks.post(target, unseal(channel.sealed_secret), json.dumps(wording.payload(delivery)).encode())


def _mail(address: str, notice: wording.Notice) -> None:
    if not settings.MEMGUARD_SENDS_EMAIL:
        raise Undelivered(NO_MAIL_SERVER, retry=False)
    body, headers = f"{notice.detail}\n\n{notice.link}\n", {"Auto-Submitted": "auto-generated"}
    try:
        EmailMessage(notice.headline, body, to=[address], headers=headers).send()
    except smtplib.SMTPRecipientsRefused as error:
        code = min(code for code, _ in error.recipients.values())
        raise Undelivered(f"The mail server answered {code} to the address.", retry=code < 500) from None
    except smtplib.SMTPResponseException as error:
        raise Undelivered(
            f"The mail server answered {error.smtp_code}.", retry=error.smtp_code < 500
        ) from None
    except OSError:
        raise Undelivered("The connection to the mail server failed.", retry=True) from None
    except ValueError:
        raise Undelivered("The sender's or the recipient's address cannot be used.", retry=False) from None
