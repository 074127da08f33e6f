"""Run the server on stdio, or on streamable HTTP for callers that present its token."""

import hmac
import socket
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import uuid4

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from memguard_client import AsyncMemGuard, Unavailable
from memguard_client.mcp.files import SetupError
from memguard_client.mcp.profile import Access
from memguard_client.mcp.server import Server
from memguard_client.mcp.sessions import Sessions

MIN_TOKEN_LENGTH = 16
REQUEST_SECONDS = 20
_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")


@dataclass(frozen=True)
class Gate:
    """Loopback is open to every user and program of the machine, so it is no reason to lend the key."""

    app: ASGIApp
    token: str = field(repr=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self.app
        if scope["type"] != "lifespan" and not self._admits(Headers(scope=scope)):
            app = PlainTextResponse("Send Authorization: Bearer TOKEN.", 401, {"WWW-Authenticate": "Bearer"})
        await app(scope, receive, send)

    def _admits(self, headers: Headers) -> bool:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode(), self.token.encode())


async def serve_stdio(access: Access, sessions: Sessions | None) -> None:
    async with _client(access) as guard:
        server = await _checked(Server(guard, access.subject, sessions, f"mcp-{uuid4()}"))
        await server.run_stdio_async()


async def serve_http(access: Access, bind: str, port: int, names: Sequence[str], token: str) -> None:
    if len(token) < MIN_TOKEN_LENGTH:
        raise SetupError(f"The token for callers needs at least {MIN_TOKEN_LENGTH} characters.")
    address = f"[{bind}]" if ":" in bind else bind
    if address not in _LOOPBACK and not names:
        raise SetupError("Beyond loopback, give the name that callers will use with --allow-host.")
    async with _client(access) as guard:
        server = await _checked(Server(guard, access.subject))
        family = socket.AF_INET6 if ":" in bind else socket.AF_INET
        with socket.create_server((bind, port), family=family) as listener:
            port = listener.getsockname()[1]
            app = server.streamable_http_app(
                stateless_http=True, json_response=True, transport_security=_security(port, names)
            )
            print(f"Serving MCP at http://{address}:{port}/mcp", file=sys.stderr, flush=True)
            config = uvicorn.Config(Gate(app, token), log_level="warning", ws="none", lifespan="on")
            await uvicorn.Server(config).serve([listener])


def _security(port: int, names: Sequence[str]) -> TransportSecuritySettings:
    local = [f"{name}:{port}" for name in _LOOPBACK]
    named = [host for name in names for host in (name, f"{name}:*")]
    origins = [f"{scheme}://{host}" for scheme in ("http", "https") for host in (*local, *names)]
    return TransportSecuritySettings(allowed_hosts=local + named, allowed_origins=origins)


def _client(access: Access) -> AsyncMemGuard:
    return AsyncMemGuard(access.url, access.key, timeout=REQUEST_SECONDS, retries=1)


async def _checked(server: Server) -> Server:
    try:
        await server.check_key()
    except Unavailable as error:
        # A host starts its servers once, perhaps before MemGuard is up.
        print(f"memguard-mcp: {error} The key will be checked at the first call.", file=sys.stderr)
    return server
