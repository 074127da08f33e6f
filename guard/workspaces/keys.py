"""Create, find and revoke API keys."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.errors import Invalid, NotFound
from guard.screening.classes import DataClass
from guard.screening.vocabulary import SourceClass
from guard.sql.queries import prepared
from guard.workspaces import clearance
from guard.workspaces.access import Caller
from guard.workspaces.models import DEFAULT_RATE_PER_MINUTE, ApiKey, Grant, Role

MAX_NAME_LENGTH = 100
MAX_RATE_PER_MINUTE = 10_000_000
# Recording every use would turn each read into a write.
LAST_USED_PRECISION = timedelta(minutes=1)


@dataclass(frozen=True)
class KeyRequest:
    name: str
    max_source: SourceClass
    role: Role = Role.AGENT
    subjects: Sequence[str] = ()
    grants: Sequence[Grant] = ()
    verified_fields: Sequence[str] = ()
    expires_at: datetime | None = None
    rate_per_minute: int = DEFAULT_RATE_PER_MINUTE
    classes: Sequence[DataClass] = ()


def create(caller: Caller, request: KeyRequest) -> tuple[ApiKey, str]:
    """Return the key and its secret, which is never available again."""
    _check(request)
    secret = f"mg_{secrets.token_hex(24)}"
    with audited(caller.actor) as journal:
        key = ApiKey.objects.create(
            workspace_id=caller.workspace_id,
            name=request.name,
            prefix=secret[:11],
            digest=digest(secret),
            role=request.role,
            max_source=request.max_source,
            subjects=list(request.subjects),
            grants=list(request.grants),
            verified_fields=list(request.verified_fields),
            classes=clearance.grantable(request.classes),
            expires_at=request.expires_at,
            rate_per_minute=request.rate_per_minute,
        )
        journal.add(
            Action.KEY_CREATED,
            key.id,
            role=key.role,
            max_source=key.max_source,
            grants=key.grants,
            classes=key.classes,
            verified_fields=len(key.verified_fields),
            subjects_in_scope=len(key.subjects),
        )
    return key, secret


def revoke(caller: Caller, key_id: UUID) -> ApiKey:
    with audited(caller.actor) as journal:
        key = _lock(caller, key_id)
        if key.revoked_at is None:
            key.revoked_at = timezone.now()
            key.save(update_fields=["revoked_at"])
            journal.add(Action.KEY_REVOKED, key.id)
    return key


def set_classes(caller: Caller, key_id: UUID, classes: Sequence[DataClass]) -> ApiKey:
    """Replace the classes that a key may read. It holds from the key's next request."""
    with audited(caller.actor) as journal:
        key = _lock(caller, key_id)
        previous, key.classes = key.classes, clearance.grantable(classes)
        key.save(update_fields=["classes"])
        journal.add(Action.KEY_CLASSES_SET, key.id, classes=key.classes, previous_classes=previous)
    return key


def find(secret: str) -> ApiKey | None:
    return next(iter(_with_digest(digest(secret))), None)


@prepared
def _with_digest(hashed: str) -> QuerySet[ApiKey]:
    return ApiKey.objects.filter(digest=hashed)


def note_use(key: ApiKey, now: datetime) -> None:
    if key.last_used_at is None or now - key.last_used_at > LAST_USED_PRECISION:
        ApiKey.objects.filter(id=key.id).update(last_used_at=now)


def digest(secret: str) -> str:
    # The secret has 192 random bits, so a slow password hash would add cost and no safety.
    return hashlib.sha256(secret.encode()).hexdigest()


def _lock(caller: Caller, key_id: UUID) -> ApiKey:
    own = ApiKey.objects.select_for_update(no_key=True).filter(workspace_id=caller.workspace_id)
    if key := own.filter(id=key_id).first():
        return key
    raise NotFound("key")


def _check(request: KeyRequest) -> None:
    if not request.name.strip() or len(request.name) > MAX_NAME_LENGTH or not request.name.isprintable():
        raise Invalid("key_name", f"A key's name has 1 to {MAX_NAME_LENGTH} printable characters.")
    if not all(request.subjects):
        raise Invalid("key_subject", "A subject in a key's scope cannot be empty.")
    if Grant.CONFIRM in request.grants and request.max_source.rank < SourceClass.USER_INPUT.rank:
        raise Invalid("key_grant", "Only a key that may write as user_input can confirm claims for the user.")
    if not all(part for field in request.verified_fields for part in field.split(".")):
        raise Invalid("key_field", "A verified field is a member's name, or a dotted path such as bank.iban.")
    if request.expires_at and request.expires_at <= timezone.now():
        raise Invalid("key_expiry", "The expiry is in the past.")
    if not 1 <= request.rate_per_minute <= MAX_RATE_PER_MINUTE:
        raise Invalid("key_rate", f"The rate is 1 to {MAX_RATE_PER_MINUTE:,} requests a minute.")
