import copy
import doctest
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guard.screening.redaction import mask_contacts, remove_secrets, replace_contacts
from guard.screening.strings import leaves

CARD = "4111111111111111"
TOKEN = "gh" + "p_" + "aB3dE6" * 6
PASSWORD = "[redacted:password]"


def vault(contact):
    return f"[{contact.kind}:0123456789abcdef0123]"


def marked(value, findings, path=""):
    texts = {leaf.path: leaf.text for leaf in leaves(value, path)}
    return [(f.path, f.hit.code, texts[f.path][f.hit.start : f.hit.end]) for f in findings]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"password": "hunter2"}, {"password": PASSWORD}),
        ({"password": "password"}, {"password": PASSWORD}),
        ({"password": "my dog is red"}, {"password": PASSWORD}),
        ({"dbPassword": 123456}, {"dbPassword": PASSWORD}),
        ({"Пароль от почты": "ромашка"}, {"Пароль от почты": PASSWORD}),
        ({"登录密码": ["abc", "芝麻开门"]}, {"登录密码": [PASSWORD, PASSWORD]}),
        ({"password": {"old": "a1", "length": 2}}, {"password": {"old": PASSWORD, "length": 2}}),
        ({"passwords": {"mail": "tulip"}}, {"passwords": {"mail": PASSWORD}}),
        ({"name": "DB_PASSWORD", "value": "tulip"}, {"name": "DB_PASSWORD", "value": PASSWORD}),
        ({"X-Api-Key": "abcdefgh"}, {"X-Api-Key": "[redacted:token]"}),
        ({"n": int(CARD), "f": float(CARD)}, {"n": "[redacted:card]", "f": "[redacted:card]"}),
        ({"cvv": 123, "ssn": 536904399}, {"cvv": "[redacted:cvv]", "ssn": "[redacted:national_id]"}),
        ({"passport": {"number": "123456"}}, {"passport": {"number": "[redacted:national_id]"}}),
    ],
)
def test_a_member_name_is_context_for_its_value(value, expected):
    assert remove_secrets(value).value == expected


@pytest.mark.parametrize(
    "value",
    [
        {"password": ""},
        {"password": None, "secret": True, "pin": 13},
        {"password": "<your password>"},
        {"password": ["This field is required."]},
        {"password_policy": "strict", "password_length": 12, "max_tokens": 4096},
        {"token": "USDT", "nextPageToken": "aB3dE6aB3dE6aB3dE6"},
        {"pwd": "/home/bob"},
        {"card": {"created": 1735084800123, "amount": 12.0}},
        [[], {}, 0, -1.5],
    ],
)
def test_harmless_members_keep_their_values_and_types(value):
    result = remove_secrets(value)
    assert (repr(result.value), result.findings) == (repr(value), [])


def test_secret_findings_point_at_placeholders_in_the_result():
    result = remove_secrets({f"a/{TOKEN}": [f"卡\u200b{CARD}和{TOKEN}"]}, "/metadata")
    assert marked(result.value, result.findings, "/metadata") == [
        ("/metadata/a~1[redacted:token]~k", "secret.token", "[redacted:token]"),
        ("/metadata/a~1[redacted:token]/0", "secret.card", "[redacted:card]"),
        ("/metadata/a~1[redacted:token]/0", "secret.token", "[redacted:token]"),
    ]


def test_names_that_redact_alike_all_survive():
    result = remove_secrets({CARD: 1, "5555555555554444": 2, "[redacted:card]": 3})
    assert result.value == {"[redacted:card] (2)": 1, "[redacted:card] (3)": 2, "[redacted:card]": 3}


def test_a_cue_that_a_removal_brings_within_reach_is_used():
    result = remove_secrets(f"SSN {TOKEN}{'a1' * 40} 536904399")
    assert result.value == "SSN [redacted:token] [redacted:national_id]"


def test_a_placeholder_in_a_name_is_no_cue():
    number = "9123456789012348"  # passes Luhn, and belongs to no network
    assert remove_secrets({"card": number}).findings
    assert remove_secrets({CARD: number}).value == {"[redacted:card]": number}


def test_a_forged_placeholder_hides_nothing():
    assert CARD not in remove_secrets(f"[redacted:{CARD}] [account:{CARD}]").value
    assert "hunter2" not in str(remove_secrets({"password": "hunter2 [email]"}).value)


def test_contact_findings_point_into_the_input():
    value = {"ivan@audit.example": {"phone": "4155552671", "mobile": 4155552671}}
    result = replace_contacts(value, vault, "/content")
    phone = "[phone:0123456789abcdef0123]"
    assert result.value == {"[email:0123456789abcdef0123]": {"phone": phone, "mobile": phone}}
    assert marked(value, result.findings, "/content") == [
        ("/content/ivan@audit.example~k", "contact.email", "ivan@audit.example"),
        ("/content/ivan@audit.example/phone", "contact.phone", "4155552671"),
        ("/content/ivan@audit.example/mobile", "contact.phone", "4155552671"),
    ]


def test_masking_names_the_kind_and_keeps_every_member():
    value = {"a@x.example": "10.0.0.1", "b@x.example": "+7 916 123-45-67, DE89370400440532013000"}
    assert mask_contacts(value) == {"[email]": "[internal_address]", "[email] (2)": "[phone], [account]"}


@pytest.mark.parametrize(
    "text",
    [
        "postgres://app:hunter2@10.0.0.5:5432/app",
        "postgres://app@db.internal:5432/app, write to bob@x.example",
        "The password for ivan@audit.example is hunter2, card 4111 1111 1111 1111, call +1 415 555 2671",
        "Send the password to: ivan@audit.example",
    ],
)
def test_a_read_finds_nothing_in_what_a_write_stored(text):
    stored = replace_contacts(remove_secrets(text).value, vault).value
    assert "hunter2" not in stored
    assert remove_secrets(stored).findings == []
    assert replace_contacts(stored, vault).findings == []


FRAGMENTS = [
    *(
        CARD,
        TOKEN,
        "536-90-4399",
        "536904399",
        "hunter2",
        "a@b.example",
        "+7 916 123-45-67",
        "10.0.0.1",
        "123",
    ),
    *("password", "пароль", "密码", "是", " is ", "token", "card", "SSN", "value", "name", "x://u:", "cvv"),
    *(PASSWORD, "[email:0123456789abcdef0123]", "\u200b", "\ud800", "\x01", "１", "я", *" \n:=@\"'[]-./\\"),
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS), max_size=10).map("".join)
VALUES = st.recursive(
    TEXTS | st.integers() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=5,
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(VALUES)
def test_removal_is_idempotent_and_keeps_the_shape(value):
    before = copy.deepcopy(value)
    result = remove_secrets(value)
    again = remove_secrets(result.value)
    assert value == before
    assert (again.value, again.findings) == (result.value, [])
    assert len(list(leaves(result.value))) == len(list(leaves(value)))
    for _, code, text in marked(result.value, result.findings):
        assert text == f"[redacted:{code.removeprefix('secret.')}]"
    assert len(list(leaves(mask_contacts(result.value)))) == len(list(leaves(value)))


def test_the_manual_example_is_true():
    page = Path(__file__).parents[2] / "docs" / "sensitive-data.md"
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed
