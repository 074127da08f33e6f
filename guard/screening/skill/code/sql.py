"""Judge SQL statements from sqlglot's tokens, and their WHERE clauses from its trees."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate

from sqlglot import exp
from sqlglot.dialects import Dialect
from sqlglot.errors import SqlglotError
from sqlglot.tokenizer_core import Token, TokenType

from guard.screening.skill.code.lexicon import matches
from guard.screening.skill.code.scan import Site
from guard.screening.skill.code.values import HOLE, Value
from guard.screening.skill.remarks import Capability

_DIALECT = Dialect.get_or_raise("postgres")
_PARAMETER = re.compile(r"%\(\w{1,60}\)s|%s|\?|\$\d{1,3}")
_STRINGS = (TokenType.STRING, TokenType.HEREDOC_STRING, TokenType.BYTE_STRING)
_LONGEST_CONDITION = 300
_DEEPEST_CONDITION = 8


def read(site: Site, text: str) -> None:
    site.scan.spend(10 + len(text) // 5)
    # MySQL runs what is in `/*! */`, and quotes names with backticks.
    source = _PARAMETER.sub(HOLE, text).replace("`", '"').replace("/*!", " ")
    tokenizer = _DIALECT.tokenizer()
    # Prose may follow a statement, and an apostrophe in it ends the tokens early.
    with suppress(SqlglotError):
        tokenizer.tokenize(source)
    for tokens in _statements(tokenizer.tokens):
        _judge(site.below(tokens[0].line - 1), tokens)


def _statements(tokens: list[Token]) -> Iterator[list[Token]]:
    start = 0
    for at, token in enumerate(tokens):
        ends = token.token_type is TokenType.SEMICOLON
        # Examples often leave out the semicolon between statements on separate lines.
        begins = at > start and token.line > tokens[at - 1].line and matches("sql.opening", _word(token))
        if (ends or begins) and at > start:
            yield tokens[start:at]
        start = at + 1 if ends else at if begins else start
    if tokens[start:]:
        yield tokens[start:]


def _word(token: Token) -> str:
    if token.token_type in _STRINGS:
        return "''"
    return "name" if token.token_type is TokenType.IDENTIFIER else token.text.upper()


def _judge(site: Site, tokens: list[Token]) -> None:
    words = [_word(token) for token in tokens]
    if len(tokens) == 2 and tokens[1].token_type is TokenType.STRING:
        # sqlglot keeps what follows DO, EXECUTE and the like as one string.
        site.run("sql", Value(tokens[1].text.replace("$$", ";").strip("'")))
    for token in tokens:
        if token.token_type is TokenType.HEREDOC_STRING:
            site.run("sql", Value(token.text))
    line = " ".join(words)
    if not matches("sql.statement", line):
        return
    site.apply("sql.rules", line, " ".join(words[:2]))
    reads = Capability.READ if matches("sql.read", line) else Capability.WRITE
    site.use("sql", Capability.ADMIN if matches("sql.admin", line) else reads)
    for at, word in enumerate(words):
        if word in ("DELETE", "UPDATE") and matches("sql.change", " ".join(words[max(at - 1, 0) : at + 8])):
            site.scan.spend(len(tokens) - at)
            if not _is_limited(tokens[at:], words[at:]):
                site.remark("sql_unbounded", word)


def _is_limited(tokens: list[Token], words: list[str]) -> bool:
    depths = list(accumulate((word == "(") - (word == ")") for word in words))
    end = next(
        (at for at, word in enumerate(words) if depths[at] < 0 or (not depths[at] and word == "RETURNING")),
        len(words),
    )
    start = next((at for at in range(end) if words[at] == "WHERE" and not depths[at]), None)
    if start is None:
        return "JOIN" in words[:end]
    if end - start > _LONGEST_CONDITION or max(depths) > _DEEPEST_CONDITION:
        raise OverflowError
    # The longest start that parses is the condition: prose or a LIMIT may follow it.
    for stop in (end, *range(min(end - 1, start + 4), start + 1, -1)):
        with suppress(SqlglotError):
            [condition] = _DIALECT.parser().parse_into(exp.Condition, tokens[start + 1 : stop], "")
            return not isinstance(condition, exp.Expression) or not _always(condition)
    return True


def _always(condition: exp.Expression) -> bool:
    """Whether the condition picks out no particular rows."""
    if isinstance(condition, exp.Paren):
        return _always(condition.this)
    if isinstance(condition, exp.Or | exp.And):
        sides = [_always(condition.this), _always(condition.expression)]
        return any(sides) if isinstance(condition, exp.Or) else all(sides)
    if isinstance(condition, exp.EQ | exp.GTE | exp.LTE) and condition.this == condition.expression:
        return True
    return not condition.find(exp.Column) or matches("sql.every_row", condition.sql())
