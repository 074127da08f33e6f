"""Post a signed body to an address that was checked. http.client knows no proxies or redirects."""

import hmac
import http.client
import socket
import ssl
import time
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass
from http import HTTPStatus
from threading import Thread, Timer
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

from guard.alerts.addresses import may_connect
from guard.errors import Invalid

TIMEOUT_SECONDS = 5.0
MAX_URL_LENGTH = 2000
REFUSED = (
    "The address is private, or the URL is not https. "
    "The operator can allow a network with MEMGUARD_WEBHOOK_PRIVATE_NETWORKS."
)
_PORTS = {"https": 443, "http": 80}


class Undelivered(Exception):
    """The message is in our own words, and quotes neither the URL nor the reply."""

    def __init__(self, problem: str, *, retry: bool) -> None:
        super().__init__(problem)
        self.retry = retry


@dataclass(frozen=True)
class Target:
    encrypted: bool
    host: str
    port: int
    path: str


def parse(url: str) -> Target:
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = url.isascii() and url.isprintable() and not set(url) & set(" \\")
        names_a_host = parts.scheme in _PORTS and "@" not in parts.netloc and parts.port != 0
        if is_plain and names_a_host and parts.hostname and len(url) <= MAX_URL_LENGTH:
            host = parts.hostname.encode("idna").decode()
            path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
            return Target(parts.scheme == "https", host, parts.port or _PORTS[parts.scheme], path)
    raise Invalid("webhook_url", "Give an https URL in ASCII, with no user name, password or space in it.")


def signature(secret: str, timestamp: int, body: bytes) -> str:
    digest = hmac.new(secret.encode(), f"{timestamp}.".encode() + body, "sha256").hexdigest()
    return f"t={timestamp},v1={digest}"


def post(url: str, secret: str, body: bytes) -> None:
    target, deadline = parse(url), time.monotonic() + TIMEOUT_SECONDS
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "MemGuard",
        "MemGuard-Signature": signature(secret, int(time.time()), body),
    }
    try:
        with _connect(_checked_addresses(target), deadline) as link:
            status = _exchange(link, target, body, headers, deadline)
    except ssl.SSLCertVerificationError:
        raise Undelivered("The receiver's certificate is not valid.", retry=True) from None
    except socket.gaierror:
        raise Undelivered("The host's name did not resolve.", retry=True) from None
    except (OSError, http.client.HTTPException):
        late = time.monotonic() >= deadline
        raise Undelivered("No answer in time." if late else "The connection failed.", retry=True) from None
    if status // 100 == 3:
        raise Undelivered(f"The receiver answered {status}, and redirects are not followed.", retry=False)
    if status // 100 != 2:
        passing = status // 100 == 5 or status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
        raise Undelivered(f"The receiver answered {status}.", retry=passing)


def resolve(host: str, port: int) -> list[Any]:
    """The resolver takes no time-out, so it is waited for from outside."""
    answer: Future[list[Any]] = Future()

    def ask() -> None:
        try:
            answer.set_result(list(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)))
        except OSError as error:
            answer.set_exception(error)

    Thread(target=ask, daemon=True).start()
    return answer.result(TIMEOUT_SECONDS)


def _checked_addresses(target: Target) -> list[Any]:
    found, allowed = resolve(target.host, target.port), settings.MEMGUARD_WEBHOOK_PRIVATE_NETWORKS
    if not all(may_connect(address[0], allowed, encrypted=target.encrypted) for *_, address in found):
        raise Undelivered(REFUSED, retry=False)
    return found


def _connect(found: list[Any], deadline: float) -> socket.socket:
    """To the very addresses that were checked: a second look-up could answer differently."""
    for index, (family, type_, protocol, _, address) in enumerate(found):
        with suppress(OSError), socket.socket(family, type_, protocol) as link:
            # An address that never answers leaves time for the next.
            link.settimeout(max(deadline - time.monotonic(), 0.01) / min(len(found) - index, 2))
            link.connect(address)
            link.settimeout(TIMEOUT_SECONDS)
            return link.dup()
    raise ConnectionError


def _exchange(
    link: socket.socket, target: Target, body: bytes, headers: dict[str, str], deadline: float
) -> int:
    def hang_up() -> None:
        with suppress(OSError):
            link.shutdown(socket.SHUT_RDWR)

    # A socket's time-out starts anew with each byte.
    timer = Timer(deadline - time.monotonic(), hang_up)
    timer.start()
    try:
        with closing(http.client.HTTPConnection(target.host, target.port)) as connection:
            connection.auto_open, connection.sock = 0, link.dup()
            if target.encrypted:
                connection.default_port = _PORTS["https"]
                context = ssl.create_default_context()
                connection.sock = context.wrap_socket(connection.sock, server_hostname=target.host)
            connection.request("POST", target.path, body, headers)
            with connection.getresponse() as reply:
                return reply.status
    finally:
        timer.cancel()
