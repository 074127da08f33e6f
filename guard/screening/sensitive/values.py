"""Judge whether what follows a word such as "password" is a secret, a stand-in or more of the sentence."""

from __future__ import annotations

from guard.screening.sensitive.patterns import compiled, load

_WORDS = load("words")
_ORDINARY = frozenset(" ".join(_WORDS["ordinary"].values()).split())
_FUNCTION_WORDS = frozenset(" ".join(_WORDS["function_words"].values()).split())
_ORDINARY_FORM = compiled("<<ordinary_form>>")
_VERB_FORM = compiled("<<verb_form>>")
_STAND_IN = compiled("<<stand_in>>")
_CODE = compiled("<<code>>")
_NOT_A_KEY = compiled("<<not_a_password>>|<<resource_name>>")
_PLAIN_WORD = compiled("<<plain_word>>")
_ANYTHING_ELSE = compiled("<<plain_word>>|<<stand_in>>|<<code>>|<<not_a_password>>")
_DIGITS = frozenset("0123456789")
_PUNCTUATION = ".,;:!?()"


def is_literal(value: str) -> bool:
    """Whether this is a value at all, rather than `<password>`, `$TOKEN`, `****` or the like."""
    return bool(value.strip()) and "\x01" not in value and not _STAND_IN.fullmatch(value.encode())


def is_code(value: str) -> bool:
    return _CODE.fullmatch(value.encode()) is not None


def is_plain_word(value: str) -> bool:
    return _PLAIN_WORD.fullmatch(value.encode()) is not None


def is_surely_ordinary(word: str) -> bool:
    word = word.lower().strip(_PUNCTUATION)
    return word in _ORDINARY or word in _FUNCTION_WORDS or bool(_VERB_FORM.fullmatch(word.encode()))


def is_ordinary(word: str) -> bool:
    """Whether a sentence about a password is likely to go on with this word, if only by its ending."""
    return is_surely_ordinary(word) or bool(
        _ORDINARY_FORM.fullmatch(word.lower().strip(_PUNCTUATION).encode())
    )


def is_function_word(word: str) -> bool:
    return word.lower().strip(_PUNCTUATION) in _FUNCTION_WORDS


def reads_as_prose(value: str) -> bool:
    words = value.split()
    return len(words) > 1 and any(map(is_function_word, words))


def looks_like_password(value: str) -> bool:
    """Whether the value could not be a word of the sentence: it has digits, symbols or odd capitals."""
    return len(value) >= 4 and "\x01" not in value and not _ANYTHING_ELSE.fullmatch(value.encode())


def looks_generated(value: str) -> bool:
    """Whether the value looks like a machine-made key rather than a name or a word."""
    if len(value) < 8 or not value.isascii() or not is_literal(value):
        return False
    if not _DIGITS.isdisjoint(value):
        return not _NOT_A_KEY.fullmatch(value.encode())
    if value.islower():
        return False
    capitals = sum(map(str.isupper, value))
    return len(value) >= 16 and capitals > len(value) / 4 and not value.isupper()
