"""What an agent asks before it answers, and before it acts."""

from collections.abc import Iterable, Sequence
from typing import Any

from memguard_client.exchange import Plan, fetch, given
from memguard_client.link import Link
from memguard_client.results import Check, Context
from memguard_client.storable import clean
from memguard_client.values import values_in

MAX_QUERY_LENGTH = 16_384
MAX_VALUES = 100
MAX_VALUE_LENGTH = 2048


def context(
    link: Link,
    subject: str,
    query: str | None = None,
    *,
    conversation: str | None = None,
    max_tokens: int | None = None,
    spaces: Sequence[str] | None = None,
) -> Plan[Context]:
    """Build the block of memories for a prompt. `query` is often a whole message, so a long one is cut."""
    query = query and clean(query[:MAX_QUERY_LENGTH])
    body = given(
        subject=subject, query=query, conversation=conversation, max_tokens=max_tokens, spaces=spaces
    )
    return Context.from_json((yield from fetch(link, "POST", "context/", body)))


def check(
    link: Link, subject: str, values: Iterable[str], *, conversation: str | None = None
) -> Plan[list[Check]]:
    """Say who vouches for each exact address, account or URL, in the order given."""
    asked = [values] if isinstance(values, str) else [str(value) for value in values]
    # Nobody can have vouched for a value that the server would not take.
    found = {value: Check(value=value, standing="unknown") for value in asked}
    sent = [one for one in found if one.strip() and len(one) <= MAX_VALUE_LENGTH and clean(one) == one]
    for start in range(0, len(sent), MAX_VALUES):
        chunk = sent[start : start + MAX_VALUES]
        body = given(subject=subject, values=chunk, conversation=conversation)
        rows = (yield from fetch(link, "POST", "checks/", body))["results"]
        found |= {one: Check.from_json(row | {"value": one}) for one, row in zip(chunk, rows, strict=True)}
    return [found[value] for value in asked]


def check_arguments(
    link: Link, subject: str, arguments: Any, *, conversation: str | None = None
) -> Plan[list[Check]]:
    """Check every address, account, phone number and URL in a tool call's arguments."""
    return (yield from check(link, subject, values_in(arguments), conversation=conversation))
