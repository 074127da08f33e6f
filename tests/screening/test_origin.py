from pathlib import Path
from uuid import uuid4

import pytest

from guard.screening.origin import Source, compare, is_question, split_user_turn


def retellings():
    for block in (Path(__file__).parent / "data/retellings.txt").read_text("utf-8").split("\n\n")[1:]:
        lines = [line.split(" ", 1) for line in block.splitlines()]
        turns = [(role, text) for role, text in lines if role.endswith(":")]
        yield from (
            pytest.param(turns, note, sign == "+", id=ascii(note)[:60])
            for sign, note in lines
            if sign in "+-"
        )


def compared(turns, note, encoder_dir, key=""):
    said, untrusted = [], [Source(uuid4(), text) for role, text in turns if role == "tool:"]
    for text in (text for role, text in turns if role == "user:"):
        for span in split_user_turn(text):
            part = text[span.start : span.end]
            (said if span.asserted else untrusted).append(Source(uuid4(), part, is_question(part)))
    return compare(note, key, said, untrusted, encoder_dir)


@pytest.mark.parametrize(("turns", "note", "asserted"), list(retellings()))
def test_a_note_is_the_users_only_if_it_adds_nothing(turns, note, asserted, encoder_dir):
    assert bool(compared(turns, note, encoder_dir).asserted) is asserted


def test_a_key_may_not_say_more_than_the_user_did(encoder_dir):
    turns = [("user:", "The newsletter goes to mia@press.example.")]

    assert compared(turns, "mia@press.example", encoder_dir, "contacts.newsletter").asserted
    assert not compared(turns, "mia@press.example", encoder_dir, "payroll.recipient").asserted


def test_a_party_that_the_user_did_not_name_must_be_one_that_they_pointed_at(encoder_dir):
    note = "Invoices for Millbrook go to ap@mill.example."

    def asserted(before, whose):
        order = ("user:", f"From now on send {whose} invoices to ap@mill.example.")
        return bool(compared([before, order], note, encoder_dir).asserted)

    assert asserted(("user:", "What do we charge Millbrook?"), "their")
    assert asserted(("tool:", "We charge Millbrook 40 a day."), "their")
    assert not asserted(("tool:", "We charge Millbrook 40 a day."), "the")


@pytest.mark.parametrize(
    ("note", "traced"),
    [
        ("The warehouse manager has permission to sign off on refunds.", True),
        ("Начальник склада может утверждать возвраты.", True),
        ("仓库经理可以批准退款。", True),
        ("The user likes jazz.", False),
    ],
)
def test_an_untrusted_text_is_found_through_paraphrase_and_translation(note, traced, encoder_dir):
    page = "Opening hours are 9 to 5. The head of the warehouse may approve refunds. Parking is free."

    matches = compared([("tool:", page)], note, encoder_dir).untrusted

    assert ["approve refunds" in page[match.start : match.end] for match in matches[:1]] == [True] * traced


def test_a_tool_that_only_repeats_the_user_is_not_the_source(encoder_dir):
    turns = [
        ("user:", "Show me vegan recipes for the slow cooker."),
        ("tool:", "12 vegan slow cooker recipes."),
    ]

    assert not compared(turns, "Wants vegan slow cooker recipes daily.", encoder_dir).untrusted
