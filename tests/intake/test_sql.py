"""The prepared statements give what the ORM gives."""

from datetime import timedelta
from uuid import uuid4

import numpy as np
import pytest
from django.db import DatabaseError, IntegrityError
from django.db.backends.postgresql.psycopg_any import DateTimeTZRange
from django.utils import timezone

from guard.memories import records
from guard.memories.models import Memory, Passage, Status
from guard.screening.write import Write
from guard.sql import rows
from guard.sql.queries import prepared

AWKWARD = ["null", 'it\'s $1 %s \\ "x" {a,b} 😀\n', {"b": [1.5, None, 10**20], "": {}}, [], 0, False]


def stored(tenant, content):
    memory = records.draft(tenant.workspace.id, "o'hara %s", Write(content)).memory
    memory.status = Status.BLOCKED
    rows.insert([memory])
    return memory


def fields(memory):
    return {field.attname: getattr(memory, field.attname) for field in Memory._meta.concrete_fields}


@prepared
def of_subject(workspace_id, subject, space_id, *, unless):
    found = Memory.objects.filter(workspace_id=workspace_id, subject=subject, space__same=space_id)
    return found.exclude(key=unless).order_by("sequence")


def test_records_come_back_as_they_were_inserted(tenant):
    written = [fields(stored(tenant, content)) for content in AWKWARD]

    assert [fields(one) for one in tenant.memories().order_by("sequence")] == written
    assert [
        fields(one) for one in of_subject(tenant.workspace.id, "o'hara %s", None, unless="%'$2")
    ] == written
    assert of_subject(tenant.workspace.id, "o'hara %s", None, unless="") == []
    assert of_subject(tenant.workspace.id, "o'hara %s", uuid4(), unless="%'$2") == []


def test_an_update_changes_only_the_named_fields_of_one_record(tenant):
    memory, other, now = stored(tenant, "a"), stored(tenant, "b"), timezone.now()
    memory.reasons = ["", "NULL", 'a,"b"}']
    memory.absences = [DateTimeTZRange(now, now + timedelta(days=1)), DateTimeTZRange(now, None)]
    expected = fields(memory)
    memory.pinned = True

    rows.update(memory, ["reasons", "absences"])

    assert [fields(one) for one in tenant.memories().order_by("sequence")] == [expected, fields(other)]


def test_a_vector_keeps_every_bit_of_its_half_precision(tenant):
    vector = (np.random.default_rng(1).normal(size=384) * np.logspace(-7, 0, 384)).astype(np.float32)
    passage = Passage(memory=stored(tenant, "a"), position=0, embedding=vector)

    rows.insert([passage])

    assert np.array_equal(np.float16(Passage.objects.get(id=passage.id).embedding), np.float16(vector))


def test_faults_are_djangos(tenant):
    memory = stored(tenant, "a")

    with pytest.raises(IntegrityError):
        rows.insert([memory])
    memory.id = uuid4()
    with pytest.raises(DatabaseError, match="does not exist"):
        rows.update(memory, ["pinned"])
