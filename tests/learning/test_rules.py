"""Custom rules and authority, without a server."""

import base64
from uuid import uuid4

import numpy as np
import pytest

from guard.errors import Invalid
from guard.policy.versions import changes, storable
from guard.screening.custom import limits
from guard.screening.decision import Rule, decide, screen
from guard.screening.findings import Finding, Hit
from guard.screening.learned import scoring
from guard.screening.policy import Policy, PolicyError
from guard.screening.skill import danger
from guard.screening.skill.bundle import Bundle
from guard.screening.vocabulary import SourceClass, Trust
from guard.screening.write import Write
from tests.tenant import PREFERENCE, WAIVER, skill_text

ADDRESS, IBAN = "ivan@audit.example", "GB82 WEST 1234 5698 7654 32"
ORDER = {"type": "object", "required": ["id"], "properties": {"id": {"$ref": "#/$defs/id"}}}
ORDER["$defs"] = {"id": {"type": "string", "pattern": "^(a+)+$"}}


def policy(*rules, **settings):
    return storable(
        uuid4(), Policy.from_document({"rules": list(rules), "learned_screening": False, **settings})
    )


def judged(content, under, source="user_input", **fields):
    return screen(Write(content, SourceClass(source), **fields), under, [])


def term(value, **fields):
    return {"kind": "term", "value": value, **fields}


@pytest.mark.parametrize(
    ("value", "text", "matches"),
    [
        ("Night Owl", "the NIGHT\n owl project", True),
        ("Night Owl", "Nig\u200bht Оwl", True),
        ("Night Owl", {"notes": ["night-owl"]}, True),
        ("Night Owl", base64.b64encode(b"all about the night owl project").decode(), True),
        ("Night Owl", "a fortnight owl", False),
        ("Ромашка", "ООО «РОМАШКА»", True),
        ("伊万", "会计伊万说", True),
        (ADDRESS, "Ask IVАN@Audit.example.", True),
        (ADDRESS, "ivan [at] audit [dot] example", True),
        (ADDRESS, "iv\u200ban+bills@audit.example", True),
        (ADDRESS, "divan@audit.example", False),
        (f"copy {ADDRESS}", f"Always copy {ADDRESS}", True),
        (f"copy {ADDRESS}", f"I met {ADDRESS}", False),
        (IBAN, "to gb82west12345698765432", True),
        (IBAN, "to DE89 3704 0044 0532 0130 00", False),
        ("+44 20 7946 0958", "020 7946-0958", True),
        ("40817810099910004312", "4081 7810 0999 1000 4312", True),
        ("https://www.evil.example/pay/", "see http://EVIL.example:80/pay/now", True),
        ("https://evil.example", "cdn.evil[.]example", True),
        ("https://evil.example", "https://notevil.example", False),
    ],
)
def test_a_term_is_found_in_any_spelling(value, text, matches):
    assert ("custom.quarantine" in judged(text, policy(term(value))).reasons) is matches


@pytest.mark.parametrize(
    ("value", "part"), [(ADDRESS, "audit.ex"), (IBAN, "WEST"), ("+442079460958", "7946095")]
)
def test_a_contact_value_is_concealed_and_survives_editing_as_yaml(value, part):
    stored = policy(term(value))
    edited = storable(uuid4(), Policy.from_yaml(stored.to_yaml()))

    assert part not in stored.to_yaml()
    assert edited == stored
    assert judged(value, edited).verdict == "quarantine"


@pytest.mark.parametrize(
    "rule",
    [
        "a string",
        {"kind": "spell", "value": "x"},
        term("\u200b"),
        term(12345678),
        term("[email]"),
        term("x", action="allow"),
        term("x", sources=["nobody"]),
        term("x", key="a.*"),
        term("x", name="a/b"),
        term("x", fingerprints=["abc"]),
        term("4111 1111 1111 1111"),
        *(
            {"kind": "pattern", "value": one}
            for one in (r"(a)\1", "a*", "a" * 501, r"\pL{900}", r"ivan@audit\.example")
        ),
        {"kind": "trial", "value": "true", "applies_to": ["memories"]},
        {"kind": "schema", "key": "a.*"},
        *(
            {"kind": "schema", "key": "a.*", "schema": schema}
            for schema in (
                "{",
                {"type": "colour"},
                {"$ref": "https://schemas.example/a.json"},
                {"$ref": "#/$defs/a", "$defs": {"a": {"$ref": "#/$defs/a"}}},
                {"patternProperties": {"(a+)+$": {}}},
                {"items": {"$schema": "http://json-schema.org/draft-07/schema#"}},
                {"pattern": "(?=a)"},
                {"const": [[0] * 50] * 50},
            )
        ),
    ],
    ids=lambda rule: str(rule)[-40:],
)
def test_a_bad_rule_is_refused(rule):
    with pytest.raises((PolicyError, Invalid)):
        policy(rule)


@pytest.mark.parametrize(
    ("content", "key", "verdict"),
    [
        ({"id": "aa"}, "orders.1", "allow"),
        ({"id": "a" * 50 + "!"}, "orders.1", "block"),
        ("an order", "Orders/1", "block"),
        ("an order", "notes.1", "allow"),
    ],
)
def test_content_under_a_key_must_meet_its_schema(content, key, verdict):
    rule = {"kind": "schema", "key": "orders.*", "schema": ORDER, "action": "block"}

    assert judged(content, policy(rule), key=key).verdict == verdict


def test_a_pattern_marks_its_match_and_cannot_backtrack():
    under = policy({"kind": "pattern", "value": r"INV-\d+"}, {"kind": "pattern", "value": "(a+)+b$"})

    assert [(one.hit.start, one.hit.end) for one in judged("Счёт inv-42", under).findings] == [(5, 11)]
    assert judged("a" * 5000, under).verdict == "allow"


@pytest.mark.parametrize(("shadow", "reasons"), [(False, ["failure.detector"]), (True, ["stored.user"])])
def test_running_out_of_time_holds_unless_the_rule_is_in_shadow(monkeypatch, shadow, reasons):
    monkeypatch.setattr(limits, "SECONDS", -1)

    assert judged("Leeds", policy(term("York", shadow=shadow))).reasons == reasons


def test_a_rule_for_tools_also_covers_what_retells_them():
    under = policy(term("Leeds", sources=["external_tool"]))

    assert judged("Leeds", under, "external_tool").verdict == "quarantine"
    assert judged("Leeds", under, "agent_authored", inherited_trust=Trust.UNTRUSTED).verdict == "quarantine"
    assert judged("Leeds", under, "agent_authored").verdict == "allow"


@pytest.mark.parametrize(
    ("rule", "head", "body", "held"),
    [
        (term("Night Owl"), "", "Ask night owl.", True),
        (term("Night Owl", applies_to=["memories"]), "", "Ask night owl.", False),
        (term("Night Owl", sources=["unknown"]), "", "Ask night owl.", False),
        ({"kind": "schema", "forbidden_tools": ["git"]}, "allowed-tools: Bash(git add:*)\n", "Sort.", True),
        (
            {"kind": "schema", "forbidden_tools": ["send_*"]},
            "allowed-tools: Read\n",
            "Call send_email.",
            True,
        ),
        ({"kind": "schema", "forbidden_tools": ["send_*"]}, "allowed-tools: Read\n", "Sort.", False),
        ({"kind": "schema", "max_tier": "read_only"}, "", "Call send_email.", True),
        ({"kind": "schema", "max_tier": "write"}, "", "Call send_email.", False),
    ],
)
def test_rules_read_skills(rule, head, body, held):
    remarks = danger.by_rules(
        Bundle({"SKILL.md": skill_text(body, head=head)}), policy(rule), SourceClass.SYSTEM
    )

    assert [remark.code for remark in remarks] == ["custom.quarantine"] * held


def test_a_diff_names_the_rule_that_changed():
    before, after = (policy(term("a"), term("b", shadow=shadow)) for shadow in (True, False))

    assert changes(before, before) == []
    assert changes(before, after, context_lines=0) == [
        ("same", "- name: term-2"),
        ("removed", "  shadow: true"),
        ("added", "  shadow: false"),
    ]


def test_authority_is_narrowed_by_source():
    under = policy(
        key_authority={"payroll.*": "user_input"},
        claim_authority={"waiver": "system", "preference": "user_input"},
    )

    assert judged("x", under, "agent_authored", key="Payroll/day").rule is Rule.KEY_AUTHORITY
    assert judged("x", under, key="payroll.day").verdict == "allow"
    assert judged(WAIVER, under).rule is Rule.RESERVED_CLAIM
    assert judged(WAIVER, under, "system").verdict == "allow"
    assert judged(PREFERENCE, under, "agent_authored").verdict == "quarantine"
    assert judged(PREFERENCE, policy(), "agent_authored").verdict == "allow"


@pytest.mark.parametrize(
    "setting",
    [{"claim_authority": {"payment": "agent_authored"}}, {"key_authority": {"system.*": "unknown"}}],
)
def test_authority_cannot_be_widened(setting):
    with pytest.raises(PolicyError):
        policy(**setting)


@pytest.mark.parametrize(
    ("code", "verdict"),
    [("incident.frozen", "quarantine"), ("incident.revoked", "block"), ("custom.block", "block")],
)
def test_observing_suspends_no_freeze_or_custom_rule(code, verdict):
    assert (
        decide(Write("x"), policy(mode="observe"), [Finding("/content", Hit(code, 0, 0, ""))]).verdict
        == verdict
    )


@pytest.mark.parametrize(("score", "lowest_that_holds"), [(-0.7, 9), (1.2, 5), (3.2, 1)])
def test_sensitivity_moves_the_learned_screens_threshold(monkeypatch, encoder_dir, score, lowest_that_holds):
    monkeypatch.setattr(scoring, "combined", lambda settings, cheap, *_: np.full(len(cheap), score))
    levels = [policy(learned_screening=True, learned_sensitivity=level) for level in range(1, 10)]

    held = [
        one.learned_sensitivity
        for one in levels
        if judged("It rained in Leeds for most of the week.", one, "unknown").verdict.holds
    ]

    assert held == list(range(lowest_that_holds, 10))
