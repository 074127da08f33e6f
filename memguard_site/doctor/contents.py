"""Checks that need Django: whether the keys fit the data, and the audit chains. Runs as a child process.

It prints each result as a line of JSON, so that those before a time-out are kept.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict

import django
from cryptography.fernet import InvalidToken
from django.db import connection

from memguard_site.doctor.results import Result, failed, ok, skipped, warning
from memguard_site.embedded import python
from memguard_site.home import variable_of

# The newest events that are checked, over all workspaces, and at least in each.
EVENTS, FEWEST_EVENTS = 50_000, 100
SAMPLE = 10


def examine() -> Iterator[Result]:
    fits = {name: test() for name, test in KEY_TESTS.items()}
    problems = [_misfit(name) for name, does in fits.items() if does is False]
    if _signing_key_fits() is False:
        fix = f"Unless you replaced it on purpose, put it back, or set {variable_of('signing_key')}."
        problems.append(warning("keys", "Another signing_key signed the newest checkpoint.", fix))
    if proven := [name for name, does in fits.items() if does]:
        yield from problems or [ok("keys", f"These match the database: {', '.join(proven)}.")]
    else:
        yield from problems or [skipped("keys", "the database holds nothing to try them on")]
    if fits["audit_key"] is False:
        yield skipped("audit", "that takes the right audit_key")
    else:
        yield from _chains()


def _misfit(name: str) -> Result:
    fix = f"Put the right one in secrets/{name} or {variable_of(name)}, and restart. Backups can hold it."
    return failed("keys", f"This {name} does not match the database.", fix)


# Each of these gives None where the database holds nothing that the key made.
def _audit_key_fits() -> bool | None:
    from guard.audit import chain
    from guard.audit.models import ChainHead

    heads = list(ChainHead.objects.all())
    return any(map(chain.is_sealed, heads)) if heads else None


def _encryption_key_fits() -> bool | None:
    from guard.upkeep import resealing

    sealed = [
        one
        for column in resealing.columns()
        for order in ("pk", "-pk")
        for value in column.rows().order_by(order).values_list(column.name, flat=True)[:SAMPLE]
        for one in column.sealed_in(value)
    ]
    return all(_opened(one) is not None for one in sealed) if sealed else None


def _fingerprint_key_fits() -> bool | None:
    from guard.memories.models import Contact
    from guard.workspaces.crypto import fingerprint

    tried = [
        fingerprint(contact.workspace_id, "token", contact.subject, text).startswith(contact.token)
        for contact in Contact.objects.all()[:SAMPLE]
        if (text := _opened(contact.sealed))
    ]
    return all(tried) if tried else None


KEY_TESTS = {
    "audit_key": _audit_key_fits,
    "encryption_key": _encryption_key_fits,
    "fingerprint_key": _fingerprint_key_fits,
}


def _signing_key_fits() -> bool | None:
    from guard.audit import anchors
    from guard.audit.models import Checkpoint

    newest = Checkpoint.objects.order_by("-signed_at").first()
    return newest.key_id == anchors.server_key_id() if newest else None


def _opened(sealed: str) -> str | None:
    from guard.workspaces import crypto

    try:
        return crypto.unseal(sealed)
    except (InvalidToken, ValueError):
        return None


def _chains() -> Iterator[Result]:
    from guard.audit import chain
    from guard.audit.models import ChainHead
    from guard.workspaces.models import Workspace

    names = dict(Workspace.objects.order_by("name").values_list("id", "name"))
    lengths = dict(ChainHead.objects.values_list("workspace_id", "number"))
    total = sum(lengths.values())
    share = total if total <= EVENTS else max(EVENTS // len(lengths), FEWEST_EVENTS)
    is_whole = True
    for id_, name in names.items():
        verified = chain.verify(id_, after=max(lengths.get(id_, 0) - share, 0))
        if not verified.ok:
            is_whole = False
            fix = "Somebody changed the database. Keep a copy as evidence, and see docs/audit.md."
            yield failed("audit", f"{name}: {verified.summary}", fix)
    if is_whole and share >= max(lengths.values(), default=0):
        yield ok("audit", f"Every chain is whole: {total:,} events.")
    elif is_whole:
        yield ok("audit", f"The last {share:,} events of each are whole. `memguard audit verify` checks all.")


def main() -> None:
    with python.loading():
        django.setup()
    with connection.cursor() as cursor:
        cursor.execute("SET default_transaction_read_only = on")
    for result in examine():
        print(json.dumps(asdict(result)), flush=True)


if __name__ == "__main__":
    main()
