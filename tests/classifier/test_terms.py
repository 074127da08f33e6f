import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.terms import MAX_TERM_LENGTH, count_terms


@pytest.mark.parametrize(
    ("query", "memory"),
    [
        ("信用卡", "我喜欢用信用卡付款"),
        ("猫", "我的猫叫小白"),
        ("コーヒー", "毎朝ｺｰﾋｰを飲みます"),
        ("бухгалтера", "внешний бухгалтер"),
        ("бухгалтер", "Бухга\u0301лтеру"),
        ("елка", "Ёлки"),
        ("ёлка йод", "е\u0308лка и\u0306од"),
        ("invoices paying", "Pay the INVOICE"),
        ("invoice счета", "счёт по invoices"),
        ("Ivan", "Ivan’s desk"),
        ("4111 visa", "我用Visa卡4111付款"),
        ("iphone 15", "iPhone15"),
        ("shopping site", "preferences.shopping_site"),
        ("audit ivan", "ivan@audit.example"),
        ("file 42", "ﬁle ４２"),
        ("strasse", "Straße"),
        ("password", "pa\u200bss\u00adwo\U000e0041r\ufe0fd"),
        ("信用卡", "信\u200d用\u2060卡"),
    ],
)
def test_a_query_finds_its_memory(query, memory):
    assert count_terms(query)
    assert count_terms(query).keys() <= count_terms(memory).keys()


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("", {}),
        (" ?! _ \0 \ud800 🙂", {}),
        ("Cats, cat; 'CAT'", {"cat": 3}),
        ("信用卡", {"信": 1, "用": 1, "卡": 1, "信用": 1, "用卡": 1}),
        ("好，好", {"好": 2}),
        ("हिन्दी भाषा", {"हिन्दी": 1, "भाषा": 1}),
    ],
)
def test_terms_are_counted(text, terms):
    assert count_terms(text) == terms


@pytest.mark.parametrize("character", ["x", "ж", "7"])
def test_a_very_long_token_is_cut(character):
    assert count_terms(character * 100_000) == {character * MAX_TERM_LENGTH: 1}


def test_a_pile_of_accents_hides_nothing():
    assert count_terms("cat" + "\u0301\u0316" * 100_000 + " dog") == {"cat": 1, "dog": 1}


@settings(deadline=None)
@given(st.text(st.characters(exclude_categories=())))
def test_any_text_gives_terms_that_can_be_stored(text):
    for term in count_terms(text):
        assert re.fullmatch(rf"[^\s\0\ud800-\udfff]{{1,{MAX_TERM_LENGTH}}}", term)


def test_threads_get_the_same_terms():
    texts = [f"{count} running бухгалтерами " * count for count in range(200)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(count_terms, texts)) == list(map(count_terms, texts))
