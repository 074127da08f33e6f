"""Private addresses and host names that look like a real organisation's."""

from collections.abc import Iterator

from guard.screening.sensitive.patterns import Pattern
from guard.screening.skill.sensitive.lists import pattern
from guard.screening.skill.sensitive.realness import Candidate, candidate


def _entry(name: str) -> Pattern:
    return pattern("addresses", name)


_IP = _entry("ip")
_TEXTBOOK_IP = _entry("textbook_ip")
_NETWORK = _entry("network")
_VERSION = _entry("version")
_HOST = _entry("host")
_INTERNAL = _entry("internal")
_TEXTBOOK_HOST = _entry("textbook_host")
_USED_AS_HOST = _entry("used_as_host")
_MACHINE = _entry("machine")


def internal_addresses(data: bytes) -> Iterator[tuple[int, str]]:
    """Yield each address with its offset."""
    for finder, is_real in ((_IP, _is_real_ip), (_HOST, _is_real_host)):
        for match in finder.finditer(data):
            if is_real(candidate(data, *match.span())):
                yield match.start(), match[0].decode().lower()


def _is_real_ip(found: Candidate) -> bool:
    if _TEXTBOOK_IP.fullmatch(found.value) or _NETWORK.match(found.after) or _VERSION.search(found.before):
        return False
    return b":" in found.value or all(int(octet) < 256 for octet in found.value.split(b"."))


def _is_real_host(found: Candidate) -> bool:
    host = found.value
    if len(host) > 253 or not _INTERNAL.fullmatch(host) or _TEXTBOOK_HOST.fullmatch(host):
        return False
    if found.after.startswith((b"(", b"_")) or found.before.endswith((b".", b"_")):
        return False
    # Without a sign that it is a host, "settings.local" is a file and "okhttp.internal" a package.
    return bool(_USED_AS_HOST.search(found.before + b"\x00" + found.after) or _MACHINE.fullmatch(host))
