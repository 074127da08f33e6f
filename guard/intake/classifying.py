"""Give a write its type."""

import logging
import time
from collections.abc import Sequence
from uuid import UUID

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet

from classifier import Classification, Engine, Layer, MemoryType
from classifier.encoder import EncoderUnavailable
from classifier.rules import CONFIDENCE
from guard.memories import graph, tiers, vault
from guard.memories.locks import lock_subjects
from guard.memories.models import Edge, Making, Memory, Status
from guard.policy import tuning

logger = logging.getLogger(__name__)

# A longer text is a document, and so an observation.
LONGEST_MESSAGE = 600
PREFERENCE_KEYS = "preferences."


def classify(memory: Memory, engine: Engine) -> None:
    """Put the type on the record, unsaved. An explicit write is stored whatever it is, and as it is."""
    if memory.layer:
        return
    started = time.perf_counter()
    if memory.key.casefold().startswith(PREFERENCE_KEYS):
        found = Classification(MemoryType.USER_PREFERENCE, "", CONFIDENCE, Layer.RULES)
    elif isinstance(memory.content, str) and len(memory.content) <= LONGEST_MESSAGE:
        found = tuning.confined(engine, memory.classes).classify(vault.masked(memory.content))
    else:
        found = Classification(None, "", CONFIDENCE, Layer.RULES)
    note(memory, found)
    memory.classifying_ms = 1000 * (time.perf_counter() - started)


def note(memory: Memory, found: Classification) -> None:
    memory.memory_type, memory.confidence, memory.layer = (
        found.memory_type or "",
        found.confidence,
        found.layer,
    )


def unclassified(workspace_id: UUID) -> QuerySet[Memory]:
    """Edits, writes that were held after a failure, and those stored before there were types."""
    written = Memory.objects.defer("terms").filter(workspace_id=workspace_id, making=Making.WRITTEN)
    return written.filter(status=Status.ACTIVE, layer="")


def catch_up(workspace_id: UUID, ids: Sequence[UUID]) -> None:
    waiting = unclassified(workspace_id)
    memories = list(waiting.filter(id__in=ids))
    engine = tuning.engine(workspace_id)
    for memory in memories:
        try:
            classify(memory, engine)
            edges = graph.edges(memory)
        except (OperationalError, InterfaceError, EncoderUnavailable):
            raise
        except Exception as error:
            # It stays an observation, or it would stop every sweep.
            logger.error("Memory %s could not be classified: %s", memory.id, type(error).__name__)
            note(memory, Classification(None, "", 0.0, Layer.MODEL))
            edges = []
        with transaction.atomic():
            lock_subjects(workspace_id, [memory.subject])
            if waiting.filter(id=memory.id, trust=memory.trust).exists():
                memory.tier = tiers.tier_of(memory)
                memory.save(update_fields=["memory_type", "tier", "confidence", "layer", "classifying_ms"])
                Edge.objects.bulk_create(edges)
