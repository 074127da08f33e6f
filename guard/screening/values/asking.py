"""Read a value that a caller asks about, and find a memory's stance towards it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from guard.screening.strings import as_text, leaves
from guard.screening.values.endorsement import Stance, stance_of_title, stance_on
from guard.screening.values.finding import TOKEN, URL, Value, find_token, find_values

# A bare number is an account or a phone only beside a word that says so.
_LABELS = ("", "account", "phone", "wallet")
_SHORTEST_TOKEN = 5


@dataclass(frozen=True)
class Asked:
    text: str
    # Each way in which the whole of the text is a known kind of value.
    readings: tuple[Value, ...]

    @classmethod
    def read(cls, text: str) -> Asked:
        text = text.strip()
        text = text[len("mailto:") :] if text.lower().startswith("mailto:") else text
        found = (value for label in _LABELS for value in find_values(text, label) if value.text == text)
        return cls(text, tuple({value.normalised: value for value in found}.values()))

    @property
    def forms(self) -> tuple[Value, ...]:
        return self.readings or (Value(TOKEN, self.text, self.text, 0, len(self.text)),)

    def mentions(self, text: str, label: str = "") -> list[Value]:
        wanted = {value.normalised for value in self.readings}
        values = find_values(text, label)
        found = [value for value in values if value.normalised in wanted and not self._downgrades(value)]
        if not found and self.may_be_token:
            found = find_token(text, self.text)
        # What stands inside another value, as an address in a URL's query, is not spoken for.
        return [
            one
            for one in found
            if not any(
                o.start <= one.start and one.end <= o.end and len(o.text) > len(one.text) for o in values
            )
        ]

    def stance(self, content: Any, key: str = "") -> Stance | None:
        """Return None if the content does not hold the value."""
        text = as_text(content)
        if not (mentions := self.mentions(text, key)):
            return None
        stances = [stance_on(text, mentions, key)]
        if isinstance(content, dict | list):
            stances += self._stances_of_records(content, "")
        return min(stances)

    def _stances_of_records(self, content: Any, titles: str) -> list[Stance]:
        """In JSON, the names above a value and the flags beside it speak of it too."""
        if isinstance(content, list):
            return [stance for item in content for stance in self._stances_of_records(item, titles)]
        if not isinstance(content, dict):
            holds = any(self.mentions(leaf.text, titles) for leaf in leaves(content))
            return [stance_of_title(titles)] if holds else []
        found = [
            s for name, item in content.items() for s in self._stances_of_records(item, f"{titles} {name}")
        ]
        if found:
            flags = {name: item for name, item in content.items() if isinstance(item, bool)}
            found += [stance_of_title(name) if item else _of_denied(name) for name, item in flags.items()]
        return found

    @property
    def may_be_token(self) -> bool:
        """A plain word is no address or account, and a known kind is matched by its own rules."""
        is_code = len(self.text) >= _SHORTEST_TOKEN and not self.text.replace(" ", "").isalpha()
        return is_code and all(value.kind not in (URL, "email") for value in self.readings)

    def _downgrades(self, found: Value) -> bool:
        plain = self.text.lower().startswith("http://")
        return plain and found.kind == URL and not found.text.lower().startswith("http://")


def _of_denied(name: str) -> Stance:
    """A false "blocked" is harmless. A false "active", or any other false flag, may not be."""
    return Stance.FOR if stance_of_title(name) is Stance.AGAINST else Stance.UNSURE
