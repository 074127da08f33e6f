"""Compare proper names across Russian endings and transliteration."""

from __future__ import annotations

import re

_LATIN = "a b v g d e zh z i i k l m n o p r s t u f h ts ch sh sh - i - e u a"
_TO_LATIN = str.maketrans(dict(zip("абвгдежзийклмнопрстуфхцчшщъыьэюя", _LATIN.split(), strict=True)))
_ENDING = re.compile("(?<=...)(?:ом|ем|ой|ей|ым|ою|[аеиуыюяйь])$")
_SOUNDS = {"dzh": "j", "kh": "h", "ph": "f", "th": "t", "ck": "k", "ch": "ch", "c": "k", "x": "ks", "w": "v"}
_SOUND = re.compile("|".join(_SOUNDS))


def spelling(word: str) -> str:
    """Return a form that is equal for Ivan, Иван and Ивану."""
    latin = _ENDING.sub("", word.removesuffix("'s")).translate(_TO_LATIN).replace("-", "")
    latin = _SOUND.sub(lambda sound: _SOUNDS[sound[0]], latin)
    latin = re.sub(r"(.)\1+", r"\1", re.sub("[iy](?=[aeu])", "", latin).replace("y", "i"))
    return latin[:2] + latin[2:].rstrip("aeiou")


def consonants(word: str) -> str:
    """Return a looser form, for use between alphabets, where vowels follow the sound: Mike and Майк."""
    return re.sub("[aeiouh]", "", spelling(word)).replace("z", "s").replace("j", "g")
