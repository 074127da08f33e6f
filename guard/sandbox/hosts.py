"""The allow-list: `host`, `host:port` and `*.suffix`."""

import ipaddress
from collections.abc import Sequence

NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_listed(host: str, port: int, allowed: Sequence[str]) -> bool:
    return any(_matches(entry, _normal(host), port) for entry in allowed)


def may_connect(address: str, port: int, allowed: Sequence[str]) -> bool:
    """For an address that a listed name resolved to. Whoever owns the name chooses it."""
    return _is_public(address) or is_listed(address, port, allowed)


def _matches(entry: str, host: str, port: int) -> bool:
    name, colon, number = entry.strip().rpartition(":")
    if not colon or (":" in name and not name.endswith("]")):
        name, number = entry.strip(), str(port)
    if number != str(port):
        return False
    if name.startswith("*."):
        return host.endswith(_normal(name)[1:]) and _address(host) is None
    return host == _normal(name)


def _normal(host: str) -> str:
    name = host.strip("[]").lower().removesuffix(".")
    return str(_address(name) or name)


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        if address.is_site_local:
            return False
        translated = ipaddress.IPv4Address(address.packed[-4:]) if address in NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not address.is_multicast and not address.is_reserved
