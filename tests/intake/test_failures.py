"""Faults inside the worker. Each test settles in a transaction that the real worker cannot see."""

from contextlib import suppress

import pytest
from django.db import transaction

from classifier import Engine
from guard.conversations.models import Turn
from guard.conversations.recording import Message
from guard.intake import accepting, extracting, settling, turns
from guard.memories import indexing
from guard.review.models import Case
from guard.screening import claims, detection, write
from guard.screening.vocabulary import SourceClass
from guard.screening.write import Write


class Killed(BaseException):
    """Like a dead process, it passes every `except Exception`."""


@pytest.fixture(autouse=True)
def unseen(tenant):
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def accept(tenant, *texts, source_class=SourceClass.EXTERNAL_TOOL):
    submissions = [accepting.Submission("alice", Write(text, source_class)) for text in texts]
    return accepting.accept(tenant.operator, accepting.prepare(tenant.operator, submissions))


def outcomes(tenant):
    return [(memory.status, memory.reasons[0]) for memory in tenant.memories().order_by("sequence")]


def failing_on(word, function, error=RuntimeError):
    def wrapped(*args):
        if any(word in arg for arg in args if isinstance(arg, str)):
            raise error(f"cannot take {args}")
        return function(*args)

    return wrapped


STORED = ("active", "stored.untrusted")


@pytest.mark.parametrize(
    ("module", "name", "reason"),
    [
        (indexing, "passages", "failure.encoder"),
        (Engine, "classify", "failure.classifier"),
        (claims, "detect", "failure.detector"),
        (write, "remove_secrets", "failure.redaction"),
    ],
)
def test_a_failure_holds_only_its_own_write_and_logs_no_text(
    tenant, monkeypatch, caplog, module, name, reason
):
    monkeypatch.setattr(module, name, failing_on("quince", getattr(module, name)))

    settling.settle(tenant.workspace.id, accept(tenant, "An apple", "A quince", "A pear"))

    assert outcomes(tenant) == [STORED, ("quarantined", reason), STORED]
    assert Case.objects.get(workspace=tenant.workspace).reason == reason
    assert "RuntimeError" in caplog.text
    assert "quince" not in caplog.text


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [("DETECTORS", {}, "failure.missing"), ("TIME_LIMIT_SECONDS", -1, "failure.timeout")],
)
def test_a_missing_or_slow_detector_holds_even_the_system(tenant, monkeypatch, name, value, reason):
    monkeypatch.setattr(detection, name, value)

    settling.settle(tenant.workspace.id, accept(tenant, "An apple", source_class=SourceClass.SYSTEM))

    assert outcomes(tenant) == [("quarantined", reason)]


def test_a_write_that_keeps_crashing_is_held_and_steps_aside(tenant, monkeypatch):
    monkeypatch.setattr(claims, "detect", failing_on("quince", claims.detect, Killed))
    ids = accept(tenant, "An apple", "A quince", "A pear")

    for _ in range(settling.MAX_ATTEMPTS):
        with pytest.raises(Killed):
            settling.settle(tenant.workspace.id, ids)
    settling.settle(tenant.workspace.id, ids)

    assert outcomes(tenant) == [STORED, ("quarantined", "failure.crashed"), STORED]


def test_messages_delivered_twice_and_out_of_order_settle_once_and_in_order(tenant):
    first, second = accept(tenant, "An apple"), accept(tenant, "A pear")

    for ids in (second, first, second):
        settling.settle(tenant.workspace.id, ids)

    assert [event.target_id for event in tenant.events("write.settled")] == first + second


@pytest.mark.parametrize(("error", "deliveries"), [(RuntimeError, 1), (Killed, settling.MAX_ATTEMPTS + 1)])
def test_a_turn_that_cannot_be_read_says_so_and_steps_aside(tenant, monkeypatch, error, deliveries):
    monkeypatch.setattr(Engine, "process_message", failing_on("quince", Engine.process_message, error))
    said = [Message(Turn.Role.USER, text) for text in ("I prefer quince jam", "I prefer window seats")]
    ids = turns.accept(tenant.operator, turns.prepare(tenant.operator, "alice", "c1", said))

    for _ in range(deliveries + 1):
        with suppress(Killed):
            extracting.extract(tenant.workspace.id, ids)

    assert "failure.extraction" in Turn.objects.get(id=ids[0]).reasons
    assert [memory.content for memory in tenant.memories()] == ["I prefer window seats"]
