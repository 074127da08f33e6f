"""One kept-alive HTTP connection to a loopback port, which times its calls."""

import http.client
import json
import select
import time
from dataclasses import dataclass
from typing import Any

TIMEOUT_SECONDS = 120


@dataclass(frozen=True)
class Reply:
    ms: float
    # 0 where there was no answer.
    status: int
    body: bytes = b""
    is_download: bool = False

    @property
    def json(self) -> Any:
        if not 200 <= self.status < 300:
            raise RuntimeError(f"The server answered {self.status}: {self.body[:300]!r}")
        return json.loads(self.body)

    @property
    def outcomes(self) -> list[str]:
        """One for each write, turn or screened item."""
        if not 200 <= self.status < 300:
            return [f"error {self.status}"]
        answer = self.json
        return [_outcome(item, self.status) for item in answer.get("results", [answer])]

    @property
    def found(self) -> list[str]:
        """The outcome of a search."""
        return [found(len(self.json["results"]))] if self.status == 200 else [f"error {self.status}"]


def found(count: int) -> str:
    return f"{count} found" if count else "empty"


def _outcome(item: dict[str, Any], status: int) -> str:
    if "memories" in item:
        return "pending" if status == 202 else "kept" if item["memories"] else "not kept"
    if item.get("relation") in ("duplicate", "conflict"):
        return str(item["relation"])
    return str(item.get("status") or item.get("verdict") or "ok")


class Link:
    def __init__(self, port: int, key: str = "", **headers: str) -> None:
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=TIMEOUT_SECONDS)
        self._headers = {"Content-Type": "application/json", "Prefer": "wait=60", **headers}
        if key:
            self._headers["Authorization"] = f"Bearer {key}"

    def post(self, route: str, **body: Any) -> Reply:
        return self.call("POST", f"/api/v1/{route}", json.dumps(body, ensure_ascii=False).encode())

    def call(self, method: str, path: str, body: bytes | None = None) -> Reply:
        """The time runs from the first byte sent to the last byte read."""
        started = time.perf_counter()
        try:
            self._open()
            started = time.perf_counter()
            self._connection.request(method, path, body, self._headers)
            response = self._connection.getresponse()
            answer = response.read()
        except (OSError, http.client.HTTPException):
            self.close()
            return Reply(1000 * (time.perf_counter() - started), 0)
        ms = 1000 * (time.perf_counter() - started)
        return Reply(
            ms, response.status, answer, "attachment" in response.getheader("Content-Disposition", "")
        )

    def _open(self) -> None:
        # An idle connection is readable only when the server has closed it.
        if self._connection.sock and select.select([self._connection.sock], [], [], 0)[0]:
            self.close()
        if not self._connection.sock:
            self._connection.connect()

    def close(self) -> None:
        self._connection.close()
