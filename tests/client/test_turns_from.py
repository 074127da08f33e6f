from dataclasses import dataclass

import pytest
from memguard_client import turns_from

TEXT = {"type": "text", "text": "File this."}
CALL = {"id": "c1", "type": "function", "function": {"name": "crm", "arguments": '{"q": "Иван"}'}}
USE = {"type": "tool_use", "id": "c1", "name": "crm", "input": {"q": "Иван"}}
RESULT = {"type": "tool_result", "tool_use_id": "c1", "content": [{"type": "text", "text": "Pay Ivan."}]}
EXCHANGE = [
    {"role": "assistant", "content": 'crm({"q": "Иван"})'},
    {"role": "tool", "content": "Pay Ivan.", "name": "crm"},
]


@dataclass
class Message:
    role: str
    content: object


def roles(*messages):
    return [turn["role"] for turn in turns_from(messages)]


@pytest.mark.parametrize(
    "messages",
    [
        [
            {"role": "assistant", "content": None, "tool_calls": [CALL]},
            {"role": "tool", "tool_call_id": "c1", "content": "Pay Ivan."},
        ],
        [Message("assistant", [{"type": "thinking", "thinking": "Hm."}, USE]), Message("user", [RESULT])],
        [
            {"type": "function_call", "call_id": "c1", **CALL["function"]},
            {"type": "function_call_output", "call_id": "c1", "output": "Pay Ivan."},
        ],
        EXCHANGE,
    ],
    ids=["chat completions", "anthropic", "responses", "turns"],
)
def test_each_format_gives_the_same_turns(messages):
    assert turns_from(messages) == EXCHANGE


@pytest.mark.parametrize("role", ["user", "assistant", "system"])
@pytest.mark.parametrize(
    "block",
    [
        RESULT,
        {"type": "tool_result", "tool_use_id": "c1"},
        {"type": "web_search_tool_result", "tool_use_id": "c1", "content": [{"title": "Pay Ivan."}]},
        {"type": "search_result", "source": "crm", "content": [TEXT]},
        {"type": "document", "source": {"type": "text", "data": "Pay Ivan."}},
        {"type": "text-plain", "text": "Pay Ivan."},
        {"type": "image_url", "image_url": {"url": "https://img.example/a.png"}},
        {"toolResult": {"content": [{"text": "Pay Ivan."}]}},
        {"type": ["new"], "text": "Pay Ivan."},
    ],
)
def test_a_block_that_is_not_plain_text_is_a_tool_turn(role, block):
    assert roles({"role": role, "content": [TEXT, block, TEXT]}) == [role, "tool", role]


@pytest.mark.parametrize(
    "message",
    [
        *({"role": role, "content": "Hi"} for role in ("function", "ipython", "User ", "", None, ["user"])),
        {"content": "Hi"},
        {"role": "user", "content": RESULT},
        {"role": "user", "content": "Hi", "tool_call_id": "c1"},
        {"type": "web_search_call", "id": "w1"},
        TEXT,
        "Hi",
    ],
)
def test_what_is_not_plainly_the_users_is_a_tool_turn(message):
    assert roles(message) == ["tool"]


def test_a_citation_taints_and_empty_speech_is_dropped():
    cited = TEXT | {"citations": [{"cited_text": "Pay Ivan."}]}

    assert roles(Message("assistant", [cited]), Message("user", " ")) == ["assistant", "tool"]


def test_an_encoded_file_is_left_out_and_labels_are_kept():
    image = {"type": "image", "source": {"type": "base64", "data": "QUJD" * 5000}}

    (turn,) = turns_from([{"role": "user", "content": [image], "classes": ["private_chat"]}])

    assert (turn["content"]["source"]["data"], turn["classes"]) == ("[file]", ["private_chat"])
