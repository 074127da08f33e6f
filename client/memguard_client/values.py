"""Find the destinations in a tool call's arguments."""

import re
from typing import Any

from memguard_client.storable import leaves

_VALUE = re.compile(
    r"[a-z]{2,10}://[^\s<>\"]+|[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b"
    r"|\+?\d[\d ()-]{6,30}\d"
)


def values_in(arguments: Any) -> list[str]:
    """Return the addresses, accounts, phone numbers and URLs in any JSON value, in order, each once."""
    found = (value.rstrip(".,;") for _, leaf in leaves(arguments) for value in _VALUE.findall(str(leaf)))
    return list(dict.fromkeys(found))
