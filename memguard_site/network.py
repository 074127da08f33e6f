"""Settings for how requests reach the server. A malformed one stops start-up."""

import os
import socket
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from urllib.parse import urlsplit

import psutil
from django.core.exceptions import ImproperlyConfigured

from memguard_site import outbound
from memguard_site.home import BIND_VARIABLE

Address = IPv4Address | IPv6Address

LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "[::1]")
# Load balancers and Prometheus call these directly, over plain HTTP.
PROBES = ("/healthz", "/readyz", "/metrics")
A_YEAR = 365 * 86_400


@dataclass(frozen=True)
class Origin:
    scheme: str
    host: str
    # With the port, unless that is the scheme's own.
    authority: str

    def __str__(self) -> str:
        return f"{self.scheme}://{self.authority}"


@dataclass(frozen=True)
class Proxies:
    """Either how many stand in front, whoever they are, or the networks that they call from."""

    count: int = 0
    networks: tuple[IPv4Network | IPv6Network, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.count or self.networks)

    def trusts(self, peer: str) -> bool:
        if not self.networks:
            return self.count > 0
        address = address_in(peer)
        return address is not None and any(address in network for network in self.networks)

    def client(self, peer: str, forwarded_for: str) -> str:
        """Each proxy appends its caller, so all that stands left of the first stranger is his own claim."""
        hops = forwarded_for.split(",")
        if self.count:
            hops = hops[-self.count :][:1] if len(hops) >= self.count else []
        for hop in reversed(hops):
            if (address := address_in(hop)) is None:
                break
            peer = str(address)
            if not self.trusts(peer):
                break
        return peer


def address_in(text: str) -> Address | None:
    """Some proxies add the port, and a socket on `::` shows IPv4 callers as IPv6."""
    text = text.strip()
    if text.startswith("[") or text.count(":") == 1:
        text = text[1:].partition("]")[0] if text.startswith("[") else text.partition(":")[0]
    try:
        # What follows a % is free text.
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address


def public_origin() -> Origin | None:
    if not (url := outbound.given_public_url()):
        return None
    parts = urlsplit(url)
    host = as_host((parts.hostname or "").encode("idna").decode())
    is_usual = parts.port in (None, {"http": 80, "https": 443}[parts.scheme])
    return Origin(parts.scheme, host, host if is_usual else f"{host}:{parts.port}")


def trusted_proxies() -> Proxies:
    given = os.environ.get("MEMGUARD_TRUSTED_PROXIES", "").strip()
    try:
        if given.isdecimal():
            return Proxies(count=int(given))
        return Proxies(networks=tuple(map(ip_network, given.replace(",", " ").split())))
    except ValueError:
        raise ImproperlyConfigured(
            "MEMGUARD_TRUSTED_PROXIES must list addresses or networks, such as 127.0.0.1,10.1.0.0/16, "
            "or be the number of proxies."
        ) from None


def bind_address() -> Address:
    given = os.environ.get(BIND_VARIABLE) or "localhost"
    with suppress(ValueError):
        return ip_address("127.0.0.1" if given == "localhost" else given.strip("[]"))
    raise ImproperlyConfigured(f"--host and {BIND_VARIABLE} take an IP address, such as 0.0.0.0 or ::1.")


def local_url(port: int) -> str:
    """Where this machine reaches its own web server."""
    address = bind_address()
    loopback = "127.0.0.1" if address.version == 4 else "::1"
    return f"http://{as_host(loopback if address.is_unspecified else str(address))}:{port}"


def allowed_hosts() -> list[str]:
    origin, address = public_origin(), bind_address()
    bound = _own_addresses() if address.is_unspecified else [str(address)]
    return list(dict.fromkeys([*LOOPBACK_HOSTS, *map(as_host, bound), *([origin.host] if origin else [])]))


def hsts_seconds() -> int:
    given = os.environ.get("MEMGUARD_HSTS_SECONDS", "").strip() or str(A_YEAR)
    if not given.isdecimal():
        raise ImproperlyConfigured("MEMGUARD_HSTS_SECONDS must be a whole number.")
    return int(given)


def as_host(name: str) -> str:
    return f"[{name}]" if ":" in name else name


def _own_addresses() -> list[str]:
    found = (one for interface in psutil.net_if_addrs().values() for one in interface)
    return [one.address.partition("%")[0] for one in found if one.family in (socket.AF_INET, socket.AF_INET6)]
