"""A small client for a running MemGuard. Standard library only, so it also runs beside the peers."""

import json
import time
import urllib.error
import urllib.request
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

BATCH = 50
ATTEMPTS = 5
TIMEOUT_SECONDS = 300


class ServerError(Exception):
    """The server could not be reached, or refused a request."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Server:
    url: str
    key: str = field(repr=False)

    def get(self, path: str) -> Json:
        return self.call("GET", path)

    def post(self, path: str, body: Json) -> Json:
        return self.call("POST", path, body)

    def batch(self, path: str, items: list[Json]) -> list[Json]:
        """Post any number of `items`, and return their results in order."""
        chunks = (items[start : start + BATCH] for start in range(0, len(items), BATCH))
        return [result for chunk in chunks for result in self.post(path, {"items": chunk})["results"]]

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        """Call a route under /api/v1/, waiting for its outcome and waiting out a rate limit."""
        if not self.url.startswith(("http://", "https://")):
            raise ServerError(f"{self.url!r} is not an http or https address")
        request = urllib.request.Request(  # noqa: S310 - the scheme is checked above
            f"{self.url.rstrip('/')}/api/v1/{path}",
            data=None if body is None else json.dumps(body).encode(),
            method=method,
            headers={
                "Authorization": f"Bearer {self.key}",
                "Content-Type": "application/json",
                "Prefer": "wait=60",
            },
        )
        for _ in range(ATTEMPTS):
            try:
                with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS) as response:  # noqa: S310
                    return dict(json.loads(response.read() or "{}"))
            except urllib.error.HTTPError as error:
                with error:
                    detail = error.read(300).decode(errors="replace")
                if error.code != 429:
                    raise ServerError(
                        f"{method} {path} answered {error.code}: {detail}", error.code
                    ) from error
                time.sleep(float(error.headers.get("Retry-After", 1)))
            except OSError as error:
                raise ServerError(f"{method} {path} got no answer from {self.url}: {error}") from error
        raise ServerError(f"{method} {path} was still rate limited after {ATTEMPTS} attempts")
