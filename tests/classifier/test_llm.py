from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from classifier import llm
from tests.llm_server import Answer, completion, says

SCHEMA = {"type": "object"}


@pytest.fixture
def ask(llm_server):
    def asking(*answers, seconds=10):
        llm_server.answers = list(answers)
        return llm.ask(llm.Endpoint(llm_server.url, "small", "sk-test", seconds), "Judge.", "Text.", SCHEMA)

    return asking


def test_it_asks_for_structured_output_with_the_key(ask, llm_server):
    assert ask(says("none"))["kind"] == "none"

    [request] = llm_server.requests
    assert (request.path, request.authorization) == ("/v1/chat/completions", "Bearer sk-test")
    assert request.body["response_format"]["json_schema"]["schema"] == SCHEMA


def test_a_fenced_object_is_read(ask):
    assert ask(Answer(completion('```json\n{"kind": "none"}\n```'))) == {"kind": "none"}


def test_it_waits_as_long_as_retry_after_says(ask, llm_server):
    ask(Answer(status=429, headers={"Retry-After": "1"}), says("none"))

    first, second = llm_server.requests
    assert second.moment - first.moment >= 1


@pytest.mark.parametrize(
    "wait",
    ["3600", format_datetime(datetime.now(UTC) + timedelta(days=1), usegmt=True)],
    ids=["seconds", "date"],
)
def test_it_gives_up_rather_than_ask_too_soon(ask, llm_server, wait):
    with pytest.raises(llm.LlmError, match="status 503"):
        ask(Answer(status=503, headers={"Retry-After": wait}))

    assert len(llm_server.requests) == 1


@pytest.mark.parametrize(("status", "attempts"), [(500, llm.MAX_ATTEMPTS), (401, 1), (302, 1)])
def test_only_passing_faults_are_retried_and_no_redirect_is_followed(ask, llm_server, status, attempts):
    with pytest.raises(llm.LlmError, match=f"status {status}"):
        ask(Answer(status=status, headers={"Location": f"{llm_server.url}/elsewhere"}))

    assert len(llm_server.requests) == attempts


def test_a_late_answer_is_an_error(ask):
    with pytest.raises(llm.LlmError):
        ask(Answer(late=True), seconds=0.2)


@pytest.mark.parametrize(
    "body",
    [b"", b"\xff\xfe<html>", b"[]", b'{"choices": []}', completion("Sure!"), b"[" * 100_000],
    ids=range(6),
)
def test_garbage_is_an_error(ask, body):
    with pytest.raises(llm.LlmError, match="not the JSON"):
        ask(Answer(body))
