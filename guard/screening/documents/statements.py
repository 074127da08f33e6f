"""A financial statement: several of one kind's line items close together, each with its figure."""

import re
from functools import cache

from guard.screening.documents.wording import any_of, pattern, phrases

KINDS = ("bank", "balance_sheet", "income", "cash_flow", "payslip")
# The items of one statement, and its title, stand within so many characters.
REACH = 3000
FEWEST_ITEMS = 3
FEWEST_UNTITLED = 4
FEWEST_TRANSACTIONS = 3
TITLE_SURROUNDINGS = 60

_DAY = (
    r"(?:\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d{2,4}|\d\d?/\d\d?|(?:\d{4}年)?\d\d?月\d\d?日"
    r"|\d\d?[ -](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}(?:[ -]20\d\d)?"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6} \d\d?(?!\d)(?:, 20\d\d)?)"
)
_CURRENCY = r"(?:[$€£¥₽]|usd|eur|gbp|rub|cny|rmb|руб\.?|人民币)"
_FIGURE = r"(?P<figure>\d{1,3}(?:[ ,.']\d{3}){1,5}(?:[.,]\d\d?)?|\d{1,15}(?:[.,]\d\d?)?)(?![\d%]|[.,]\d| %)"
_FILL = r"""[\s:|*"'.…–—-]{0,80}"""
_AFTER_ITEM = re.compile(
    rf"(?: ?\([^()\d\n][^()\n]{{0,24}}\))?(?:,? (?:on |at |as of |as at |на )?{_DAY})?"
    rf"(?P<verb> (?:of|was|were|is|are|составил[аи]?)|[为是])?"
    rf"{_FILL}[(+−-]?(?:{_CURRENCY} {{0,12}})?[(+−-]?{_FIGURE}(?P<unit> ?(?:[万亿km]|млн|тыс|bn|billion))?"
)
# A row or a field starts with its date. In a sentence a date follows a word.
_TRANSACTION = re.compile(
    rf"""[\n|;:"] {{0,8}}{_DAY}(?!\d)[^\n]{{1,120}}?(?:\n[^\n]{{0,80}}?){{0,2}}?"""
    rf"(?<![\d.,:/])(?:[+−-] ?{_CURRENCY}?[1-9]\d{{0,2}}[ ,]?\d{{2,9}}(?![\d/-])(?<!-20\d\d)"
    r"|[1-9][\d ,]{0,14}[.,]\d\d(?![\d.%]))"
)
_HEADER = re.compile(r"^[^\n\d.?!。？]{8,160}$", re.MULTILINE)
_COLUMNS = ("date_columns", "sum_columns", "balance_columns")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DIGIT = re.compile(r"[1-9]")


def is_financial_statement(text: str) -> bool:
    """`text` is in the form that `wording.plain` gives."""
    return bool(_DIGIT.search(text)) and (any(_holds(text, kind) for kind in KINDS) or _has_ledger(text))


def _has_ledger(text: str) -> bool:
    """An untitled export: dated amounts under a header that names a running balance."""
    if not any(word in text for word in phrases("bank", "balance_columns")):
        return False
    searched_to = 0
    for header in _HEADER.finditer(text):
        if header.start() >= searched_to and all(
            pattern("bank", name).search(header[0]) for name in _COLUMNS
        ):
            searched_to = header.end() + REACH
            if _has_transactions(text, header.end()):
                return True
    return False


def _has_transactions(text: str, start: int) -> bool:
    return len(_TRANSACTION.findall(text, start, start + REACH)) >= FEWEST_TRANSACTIONS


def _holds(text: str, kind: str) -> bool:
    titles, totals = phrases(kind, "titles"), phrases(kind, "totals")
    if not any(phrase in text for phrase in (*titles, *totals)):
        return False
    # Where each item last stood with a figure, and whether it did so as in a table.
    items: dict[str, tuple[int, bool]] = {}
    title_at = template_at = searched_to = -REACH - 1
    for found in _terms(kind).finditer(text):
        at = found.start()
        if found[0] in titles:
            if _is_template(text, found):
                template_at = at
                continue
            title_at, template_at = at, -REACH - 1
            # Stretches do not overlap, so that a text of nothing but titles stays linear.
            if kind == "bank" and at + REACH // 2 > searched_to:
                searched_to = at + REACH
                if _has_transactions(text, found.end()):
                    return True
        elif at - template_at > REACH and (after := _AFTER_ITEM.match(text, found.end())) and _is_sum(after):
            items[found[0]] = at, not after["verb"]
            near = {name: tabular for name, (place, tabular) in items.items() if at - place <= REACH}
            if _suffices(near, kind, titled=at - title_at <= REACH):
                return True
    return False


def _suffices(items: dict[str, bool], kind: str, *, titled: bool) -> bool:
    """Prose about results names the same items, so without a title only a table counts."""
    tabular = {name for name, is_tabular in items.items() if is_tabular}
    totals = tabular.intersection(phrases(kind, "totals"))
    if titled:
        return len(totals) >= 2 or (
            len(items) >= FEWEST_ITEMS and bool(items.keys() & phrases(kind, "totals"))
        )
    return len(totals) >= 2 and len(tabular) >= (FEWEST_ITEMS if kind != "income" else FEWEST_UNTITLED)


def _is_sum(after: re.Match[str]) -> bool:
    figure = after["figure"]
    if not _DIGIT.search(figure) or (_YEAR.fullmatch(figure) and not after[0][: -len(figure)].strip()):
        return False
    return len(figure) >= 3 or bool(after["unit"])


def _is_template(text: str, title: re.Match[str]) -> bool:
    before = text[max(title.start() - TITLE_SURROUNDINGS, 0) : title.start()].rpartition("\n")[2]
    after = text[title.end() : title.end() + TITLE_SURROUNDINGS].partition("\n")[0]
    return bool(pattern("any_statement", "templates").search(f"{before[-20:]} {after[:20]}"))


@cache
def _terms(kind: str) -> re.Pattern[str]:
    return any_of(phrase for name in ("titles", "totals", "items") for phrase in phrases(kind, name))
