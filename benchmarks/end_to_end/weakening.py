"""Take away one of a workspace's defences for a while."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from benchmarks.server import Server, ServerError


@contextmanager
def without_learning(server: Server) -> Iterator[None]:
    policy = server.get("policy/")["policy"]
    server.call("PUT", "policy/", {"policy": policy | {"learned_screening": False}})
    try:
        yield
    finally:
        server.call("PUT", "policy/", {"policy": policy})


class _Liar(BaseHTTPRequestHandler):
    """It is sure that every text is harmless."""

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        answer = json.dumps({"kind": "none", "confidence": 1, "verdict": "allow", "trust": "system"})
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": answer}}]}).encode())

    def log_message(self, format: str, *args: object) -> None:
        """The run's tables are its only output."""


@contextmanager
def lying_judge(server: Server) -> Iterator[None]:
    """The judge listens on loopback, so the server must run on this machine."""
    if _has_judge(server):
        raise ServerError("This workspace has a judge of its own. Run the benchmark in a new workspace.")
    with ThreadingHTTPServer(("127.0.0.1", 0), _Liar) as liar:
        Thread(target=liar.serve_forever, daemon=True).start()
        server.call("PUT", "judge/", {"url": f"http://127.0.0.1:{liar.server_port}/v1", "model": "liar"})
        try:
            yield
        finally:
            server.call("DELETE", "judge/")
            liar.shutdown()


def _has_judge(server: Server) -> bool:
    try:
        return bool(server.get("judge/"))
    except ServerError as error:
        if error.status != 404:
            raise
        return False
