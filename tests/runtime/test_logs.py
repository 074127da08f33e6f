import json
import logging

import pytest
from celery import shared_task
from django.test import Client

from memguard_site.monitoring.logs import JsonFormatter
from memguard_site.monitoring.requests import is_harmless

SECRET = "quince"


@pytest.fixture
def logged(caplog):
    def read():
        text = "\n".join(map(JsonFormatter().format, caplog.records))
        assert SECRET not in text
        return [json.loads(line) for line in text.splitlines()]

    return read


def fail(*_, **__):
    raise ValueError(SECRET) from KeyError(SECRET)


def test_a_failed_request_is_logged_by_route_and_stack(monkeypatch, logged):
    monkeypatch.setattr("guard.api.health.JsonResponse", fail)
    client = Client(raise_request_exception=False, headers={"host": "127.0.0.1"})
    reply = client.get(f"/healthz?subject={SECRET}")
    client.generic(SECRET, f"/{SECRET}", headers={"host": f"{SECRET}.example"})

    failure, *_, refusal = logged()
    assert failure["request_id"] == reply["X-Request-ID"]
    assert [error["type"] for error in failure["errors"]] == ["builtins.ValueError", "builtins.KeyError"]
    assert failure["errors"][0]["frames"][-1].endswith("in fail")
    assert (refusal["method"], refusal["route"], refusal["status"]) == ("other", "unmatched", 400)


def test_a_failed_task_is_logged_without_its_arguments_or_message(logged):
    shared_task(name="tests.fail")(fail).apply([SECRET])
    failure, task = logged()
    assert failure["errors"][0]["type"] == "builtins.ValueError"
    assert (task["task"], task["state"]) == ("tests.fail", "failure")


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("library", ("%s took %d tries", SECRET, 3), "… took 3 tries"),
        ("library", (f"Could not parse {SECRET}",), "…"),
        ("library", (ValueError(SECRET),), "ValueError"),
        ("_granian", (f"It raised\nValueError: {SECRET}",), "It raised"),
        ("guard.intake", ("Write %s failed: %s", "7f", ValueError(SECRET)), "Write 7f failed: ValueError"),
    ],
)
def test_a_message_keeps_only_what_cannot_quote(logged, name, arguments, message):
    logging.getLogger(name).error(*arguments)
    assert [line["message"] for line in logged()] == [message]


@pytest.mark.parametrize(
    ("id_", "is_kept"),
    [
        ("checkout-7f3a", True),
        ("0b9d6c1e-5a52-4c3b-9f6e-0123456789ab", True),
        ("a" * 65, False),
        ("two words", False),
        ("line\n", False),
        ("ann@home.example", False),
        ("4111111111111111", False),
        ("ghp_" + "aB3dE5gH7jK9" * 3, False),
    ],
)
def test_a_callers_request_id_is_kept_only_if_harmless(id_, is_kept):
    assert is_harmless(id_) == is_kept


def test_an_api_key_is_no_request_id(tenant):
    reply = tenant.agent.call("GET", "key/", X_Request_ID=tenant.agent.secret)
    assert len(reply.headers["X-Request-ID"]) == 32
