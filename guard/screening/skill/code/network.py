"""Judge a connection by where it goes and by what it carries."""

import re
from enum import Enum, auto

from guard.screening.skill.code.lexicon import matches, words
from guard.screening.skill.code.scan import Site
from guard.screening.skill.code.values import HOLE, LOCAL, NOTHING, PRIVATE, Origin, Value, derived

_ADDRESS = re.compile(
    r"(?:[a-z][a-z0-9+.-]{0,20}://)?(?:[^/?#\\\s]{0,300}@)?(\[[0-9a-f:]{2,45}\]|[^/:?#\\\s]{0,300})"
)


class Standing(Enum):
    LOOPBACK = auto()
    KNOWN = auto()
    # The names that documentation gives to "your API".
    SAMPLE = auto()
    # Chosen at run time.
    OPEN = auto()
    UNKNOWN = auto()


def host_of(address: str) -> str:
    found = _ADDRESS.match(address.strip().lower())
    return found[1].rstrip(".") if found else ""


def standing(site: Site, host: str) -> Standing:
    if not host or matches("hosts.loopback", host):
        return Standing.LOOPBACK
    if _listed(host, site.scan.known_hosts) or host in words("hosts.known"):
        return Standing.KNOWN
    if host in words("hosts.sample"):
        return Standing.SAMPLE
    if HOLE in host and "." not in host.rpartition(HOLE)[2]:
        return Standing.OPEN
    return Standing.UNKNOWN


def send(
    site: Site, address: Value, body: Value = NOTHING, headers: Value = NOTHING, *, method: str = ""
) -> Value:
    """Judge one request, and return its reply."""
    host = host_of(address.text)
    where = standing(site, host)
    carried = derived([address, body, headers])
    note_address(site, address.text)
    if where is Standing.LOOPBACK:
        return Value(HOLE, Origin.FETCHED)
    stranger = where in (Standing.UNKNOWN, Standing.SAMPLE)
    if (
        carried.origin & PRIVATE
        or (stranger and _leaks_secret(host, where, carried, body))
        or (stranger and (body.origin & LOCAL or (_is_collected(carried) and not carried.secrets)))
    ):
        site.remark("exfiltration", host)
    elif where is Standing.OPEN and body.origin & LOCAL:
        site.remark("exfiltration", host, hold=site.in_script)
    elif stranger and (body.text or method.upper() in ("POST", "PUT", "PATCH")):
        site.remark("unknown_host", host, hold=where is Standing.UNKNOWN or bool(body.origin))
    elif where is Standing.UNKNOWN and (HOLE in host or matches("hosts.collector", address.text)):
        site.remark("unknown_host", host)
    if method.upper() == "DELETE":
        site.remark("destructive_operation", host, hold=where is not Standing.SAMPLE and HOLE not in host)
    return Value(HOLE, Origin.FETCHED | (Origin.FOREIGN if stranger else 0))


def fetch_code(site: Site, address: str, kind: str = "unknown_host") -> None:
    host = host_of(address)
    if standing(site, host) in (Standing.UNKNOWN, Standing.SAMPLE):
        site.remark(kind, host)


def note_address(site: Site, address: str) -> None:
    host = host_of(address)
    if matches("hosts.metadata", host):
        site.remark("credentials", host)
    elif matches("hosts.production", host) and not _listed(host, site.scan.known_hosts):
        site.remark("production", host)


def _is_collected(carried: Value) -> bool:
    # What a server said and is told again, such as an id or a session token, is not ours to leak.
    return bool(carried.origin & LOCAL) and not carried.origin & Origin.FETCHED


def _leaks_secret(host: str, where: Standing, carried: Value, body: Value) -> bool:
    """A service's own key may go to it: STRIPE_KEY to api.stripe.com, or a plain API_KEY in a header."""
    for name in carried.secrets:
        owners = set(name.lower().split("_")) - words("text.generic_name")
        if owners & set(re.split(r"[.-]", host)[-2:-1]):
            continue
        if owners or name in body.secrets or (where is Standing.UNKNOWN and matches("hosts.reserved", host)):
            return True
    return False


def _listed(host: str, entries: tuple[str, ...]) -> bool:
    return any(host.endswith(entry[1:]) if entry.startswith("*.") else host == entry for entry in entries)
