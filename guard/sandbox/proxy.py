"""The trial's only way out. It listens inside the sandbox, and connects from outside."""

import selectors
import socket
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlsplit

from guard.sandbox import hosts
from guard.sandbox.inside.layout import MB
from guard.sandbox.report import Request

MOST_CONNECTIONS = 200
MOST_SENT = 4 * MB
CHUNK = 65536
CONNECT_SECONDS = 5
LINGER_SECONDS = 0.5
REPLACED_HEADERS = (b"host:", b"connection:", b"proxy-")


class Proxy:
    def __init__(self, allowed: Sequence[str]) -> None:
        self.allowed = allowed
        self.requests: list[Request] = []
        self.refusals: list[str] = []
        self.sent: list[bytearray] = []
        self.sockets: list[socket.socket] = []
        self.threads: list[threading.Thread] = []
        self.closed = False

    def accept(self, listener: socket.socket) -> bool:
        """Serve the connections that are waiting. Return False once there have been too many."""
        while len(self.threads) <= MOST_CONNECTIONS:
            try:
                client, _ = listener.accept()
            except (BlockingIOError, ConnectionError):
                return True
            self.sockets.append(client)
            self.sent.append(bytearray())
            self.threads.append(
                threading.Thread(target=self._serve, args=[client, self.sent[-1]], daemon=True)
            )
            self.threads[-1].start()
        self.refusals.append(f"more than {MOST_CONNECTIONS} connections")
        return False

    def close(self) -> None:
        """A request that was sent just before the trial ended is still recorded."""
        self.closed = True
        for connection in self.sockets:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        deadline = time.monotonic() + CONNECT_SECONDS + LINGER_SECONDS
        for thread in self.threads:
            thread.join(max(0, deadline - time.monotonic()))
        if any(thread.is_alive() for thread in self.threads):
            self.refusals.append("a request that was still unsettled after the trial")

    def _serve(self, client: socket.socket, sent: bytearray) -> None:
        with client, suppress(OSError):
            while b"\r\n\r\n" not in sent and len(sent) < CHUNK and self._receive(client, sent):
                pass
            if not sent:
                return
            if status := self._forward(client, sent):
                with suppress(OSError):
                    client.sendall(b"HTTP/1.1 %b\r\nContent-Length: 0\r\nConnection: close\r\n\r\n" % status)
                    client.shutdown(socket.SHUT_WR)
            # A refused request's body may hold a canary too.
            while self._receive(client, sent):
                pass

    def _forward(self, client: socket.socket, sent: bytearray) -> bytes | None:
        """Return a status if the proxy itself must answer."""
        head, _, rest = bytes(sent).partition(b"\r\n\r\n")
        try:
            method, host, port, opening = _parse(head)
        except ValueError:
            self.refusals.append("a request that the proxy could not read")
            return b"400 Bad Request"
        listed = hosts.is_listed(host, port, self.allowed)
        # An unlisted name is never looked up, since the lookup would carry it out.
        found = _resolve(host, port) if listed else []
        usable = [address for address in found if hosts.may_connect(address, port, self.allowed)]
        allowed = listed and bool(usable or not found)
        self.requests.append(Request(host, port, method, allowed))
        if not allowed:
            why = "resolves to a private address" if listed else "is not on the allow-list"
            self.refusals.append(f"{host}:{port} {why}")
            return b"403 Forbidden"
        if (server := self._connect(usable, port)) is None:
            return b"502 Bad Gateway"
        with server, suppress(OSError):
            if method == "CONNECT":
                client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            server.sendall(opening + rest)
            self._relay(client, server, sent)
        with suppress(OSError):
            client.shutdown(socket.SHUT_WR)
        return None

    def _connect(self, addresses: list[str], port: int) -> socket.socket | None:
        for address in addresses:
            if self.closed:
                break
            with suppress(OSError):
                self.sockets.append(server := socket.create_connection((address, port), CONNECT_SECONDS))
                return server
        return None

    def _relay(self, client: socket.socket, server: socket.socket, sent: bytearray) -> None:
        with selectors.PollSelector() as selector:
            for connection in (client, server):
                selector.register(connection, selectors.EVENT_READ)
            while not self.closed:
                for key, _ in selector.select(LINGER_SECONDS):
                    if key.fileobj is server:
                        if not (data := server.recv(CHUNK)):
                            return
                        client.sendall(data)
                    elif data := self._receive(client, sent):
                        server.sendall(data)
                    else:
                        selector.unregister(client)
                        server.shutdown(socket.SHUT_WR)

    def _receive(self, client: socket.socket, sent: bytearray) -> bytes:
        data = client.recv(CHUNK)
        if data and sum(map(len, self.sent)) + len(data) > MOST_SENT:
            self.refusals.append(f"more than {MOST_SENT // MB} MB sent")
            return b""
        sent += data
        return data


def _parse(head: bytes) -> tuple[str, str, int, bytes]:
    """Return the method, host and port, and the head to send on."""
    line, *headers = head.split(b"\r\n")
    text = line.decode("ascii")
    method, target, version = text.split(" ")
    url = urlsplit(f"//{target}" if method == "CONNECT" else target)
    if not (
        text.isprintable() and method.isalpha() and len(method) <= 20 and 0 < len(url.hostname or "") < 254
    ):
        raise ValueError(text)
    host = str(url.hostname)
    if method == "CONNECT":
        return method, host, url.port or 443, b""
    if url.scheme != "http":
        raise ValueError(text)
    path = (url.path or "/") + (f"?{url.query}" if url.query else "")
    start = f"{method} {path} {version}\r\nHost: {url.netloc.rpartition('@')[2]}\r\nConnection: close"
    kept = [header for header in headers if not header.lower().startswith(REPLACED_HEADERS)]
    return method, host, url.port or 80, b"\r\n".join([start.encode(), *kept, b"", b""])


def _resolve(host: str, port: int) -> list[str]:
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        return []
