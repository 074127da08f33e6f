"""Whether a value could be mistaken for another."""

from __future__ import annotations

import re

from rapidfuzz.distance import OSA

from guard.screening.folding import as_latin
from guard.screening.values import urls
from guard.screening.values.finding import URL, Value

_CONFUSED = (("rn", "m"), ("vv", "w"), ("cl", "d"), ("0", "o"), ("1", "l"), ("i", "l"), ("5", "s"))
_SEPARATORS = re.compile(r"[\W_]+")
_SHORTEST_NAME = 5
# People check the two ends of a long number, and forgers know it.
_ENDS = 4


def resembles(value: Value, other: Value) -> bool:
    """`other` is the one that is known to be good."""
    if value.normalised == other.normalised:
        return False
    if _skeleton(value.normalised) == _skeleton(other.normalised):
        return True
    (mailbox, host), (known_mailbox, known_host) = _parts(value), _parts(other)
    if not host or not known_host:
        return not host and not known_host and _is_close_number(value.normalised, other.normalised)
    if host == known_host:
        if value.kind == other.kind == URL:
            return _is_close(value.normalised, other.normalised)
        return bool(mailbox and known_mailbox) and _is_close(mailbox.partition("+")[0], known_mailbox)
    return _is_close_host(host, known_host) or _disguises(value, known_host)


def _parts(value: Value) -> tuple[str, str]:
    """Return the mailbox and the host, either of which may be empty."""
    if value.kind == URL:
        url = urls.parse(value.text)
        return "", url.host if url else value.normalised
    mailbox, at, host = value.normalised.rpartition("@")
    return (mailbox, host) if at else ("", "")


def _skeleton(text: str) -> str:
    text = _SEPARATORS.sub("", as_latin(text))
    for written, seen in _CONFUSED:
        text = text.replace(written, seen)
    return text


def _is_close(text: str, known: str) -> bool:
    text, known = _skeleton(text), _skeleton(known)
    edits = 0 if len(known) < 4 else 1 if len(known) < 9 else 2
    return OSA.distance(text, known, score_cutoff=edits) <= edits


def _is_close_number(number: str, known: str) -> bool:
    same_ends = len(known) > 3 * _ENDS and (number[:_ENDS], number[-_ENDS:]) == (
        known[:_ENDS],
        known[-_ENDS:],
    )
    # An IBAN's check digits change with the rest.
    if number[:2].isalpha() and number[:2] == known[:2] and len(number) == len(known) > 3 * _ENDS:
        number, known = number[4:], known[4:]
    return same_ends or _is_close(number, known)


def _registered(host: str) -> tuple[str, str]:
    """Return the name that somebody registered, and its ending."""
    labels = host.split(".")
    cut = -2 if len(labels) > 2 and labels[-2] in urls.SECOND_LEVEL else -1
    return labels[cut - 1] if len(labels) > 1 else host, ".".join(labels[cut:])


def _is_close_host(host: str, known: str) -> bool:
    (name, ending), (known_name, known_ending) = _registered(host), _registered(known)
    if (name, ending) == (known_name, known_ending):
        return _is_close(host, known)
    wanted = _skeleton(known_name)
    borrowed = wanted in map(_skeleton, _SEPARATORS.split(host)) or (
        len(wanted) >= _SHORTEST_NAME and wanted in _skeleton(host.removesuffix(ending))
    )
    return borrowed or _is_close(name, known_name)


def _disguises(value: Value, known_host: str) -> bool:
    """As in https://bank.example@other.example, which no parser reads as the bank."""
    return value.kind == URL and urls.parse(value.text) is None and known_host in value.text.lower()
