from django.contrib.postgres.fields import ArrayField
from django.db import models

from guard.workspaces.models import ApiKey


class IdempotencyRecord(models.Model):
    """What a request made. A repeat is answered from these ids, so no reply is stored."""

    credential = models.ForeignKey(ApiKey, models.CASCADE, related_name="+", db_index=False)
    key_hash = models.TextField()
    request_hash = models.TextField()
    result_ids = ArrayField(models.UUIDField(), default=list)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint("credential", "key_hash", name="idempotency_key_unique")]
