import pytest
from django.apps import apps
from django.db import models

from classifier.encoder import runtime
from guard.erasure import caches, quotes, tables
from guard.memories.models import Memory
from guard.screening import views
from guard.screening.origin import passages

NUMBERS_AND_IDS = (
    "Integer",
    "Auto",
    "Float",
    "Decimal",
    "Boolean",
    "Date",
    "Duration",
    "UUID",
    "Foreign",
    "OneToOne",
)


def holds_text(field):
    kind = getattr(field, "base_field", field).get_internal_type()
    return not any(word in kind for word in NUMBERS_AND_IDS)


def erased_models():
    found = tables.of_subjects()
    for model in found:
        links = [
            link
            for link in model._meta.get_fields(include_hidden=True)
            if link.auto_created and link.is_relation
        ]
        cascading = [link for link in links if link.on_delete is models.CASCADE and not link.field.null]
        found += {link.related_model for link in cascading} - set(found)
    return found


def test_every_table_with_text_is_erased_or_said_to_be_free_of_subjects():
    known = {model._meta.label for model in erased_models()} | tables.SCRUBBED.keys() | tables.FREE
    with_text = {
        one._meta.label for one in apps.get_models() if any(map(holds_text, one._meta.concrete_fields))
    }

    assert with_text - known == set(), "Name these in guard/erasure/tables.py."
    assert known | tables.BEFORE_DELETING.keys() <= {model._meta.label for model in apps.get_models()}


def test_no_foreign_key_can_stop_an_erasure():
    erased = erased_models()
    links = [
        field for model in apps.get_models() for field in model._meta.fields if field.related_model in erased
    ]

    assert [one for one in links if one.remote_field.on_delete not in (models.CASCADE, models.SET_NULL)] == []


@pytest.mark.parametrize("others", [0, 200])
def test_a_quote_is_found_among_few_memories_or_many(others):
    texts = [
        "Ivan is my accountant.",
        "我的会计是伊万",
        "Leeds",
        *(f"Ivan is number {n} on the list" for n in range(others)),
    ]

    found = quotes.Quotes([Memory(content=text, sequence=1) for text in texts])

    assert found.within("In Leeds, IVAN is  my accountant, 因为我的会计是伊万") == {
        "ivan is my accountant",
        "我的会计是伊万",
    }


def test_a_process_drops_its_caches_when_another_has_erased(tenant, encoder_dir, monkeypatch):
    monkeypatch.setattr(caches, "CHECK_SECONDS", 0)
    caches.catch_up()
    encoder = runtime.load(encoder_dir)
    for remember in (views.views, passages.index, encoder.analyse):
        remember("Ivan is my accountant")
    caches.catch_up()
    assert views.views.cache_info().currsize

    tenant.admin.call("DELETE", "subjects/alice/").expect(200)
    caches.catch_up()

    assert views.views.cache_info().currsize == encoder._analyse.cache_info().currsize == 0
    assert not passages._CACHE._entries
