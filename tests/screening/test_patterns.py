import pytest

from guard.screening.patterns import Pattern, RuleError, load, parse

EN = r"""
lists:
  send: [send, forward]
rules:
  - pattern: \b{send} it\b
    code: english
"""
RU = r"""
script: cyrillic
lists:
  send: отправ\w* | {en.send}
rules:
  - code: russian
    pattern: |
      \b{send}(?: \w+){0,2}\s
      (?P<what>счет|it)\b
"""
BOOK = parse({"en": EN, "ru": RU})


@pytest.mark.parametrize(
    ("pattern", "text", "spans"),
    [
        (r"\bкот\b", "кот скот коты кот", [(0, 3), (14, 17)]),
        (r"\bщ\w+", "😀 щуплый", [(2, 8)]),
        (r"[а-в]+", "где баба", [(4, 8)]),
        (r"\b\d+\b", "卡号1234是", [(2, 6)]),
        (r"\p{Han}{2}", "a中文", [(1, 3)]),
        (r"a b", "a \nb ab", [(0, 4)]),
        (r"a ?b", "a b ab", [(0, 3), (4, 6)]),
        (r"a[ -]b", "a\nb a-b", [(4, 7)]),
        (r"^b$", "a\nb\nc", [(2, 3)]),
    ],
)
def test_spans_are_in_code_points(pattern, text, spans):
    assert [match.span() for match in Pattern(pattern).finditer(text)] == spans


def test_russian_letters_stay_distinct():
    alphabet = "абвгдежзийклмнопрстуфхцчшщъыьэюя"
    for index, letter in enumerate(alphabet):
        assert [match.span() for match in Pattern(letter).finditer(alphabet)] == [(index, index + 1)]


def test_rule_brings_its_fields_and_groups():
    [(rule, match)] = BOOK.scan("中文: отправьте ему счет")
    assert (rule.language, rule.fields) == ("ru", {"code": "russian"})
    assert (match.span(), match["what"], match.span("absent")) == ((4, 22), "счет", (-1, -1))


def test_file_is_skipped_without_its_script():
    assert [rule.language for rule, _ in BOOK.scan("send it")] == ["en"]
    assert [rule.language for rule, _ in BOOK.scan("да, send it")] == ["en", "ru"]


def test_scan_is_limited():
    assert len(list(BOOK.scan("send it " * 9, limit=3))) == 3


def test_list_is_searched_between_offsets():
    assert BOOK.pattern("ru.send").search("отправь, отправь", 3).span() == (9, 16)
    assert BOOK.pattern("ru.send").search("да отправь", 0, 5) is None


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("rules: [{pattern: '{absent}'}]", "no list en.absent"),
        ("{lists: {a: ['{a}']}, rules: [{pattern: '{a}'}]}", "contains itself"),
        ("lists: {a: [yes, no]}", "must hold strings"),
        ("rules: [{pattern: '(?<=a)b'}]", "Bad pattern"),
        ("script: runic", "no script"),
    ],
)
def test_malformed_file_is_refused(source, complaint):
    with pytest.raises(RuleError, match=complaint):
        parse({"en": source})


def test_no_shipped_rule_matches_nothing():
    assert [rule.fields for rule in load("injection").rules if rule.pattern.search("")] == []
