"""A proxy on loopback, in front of the test server, that fails as a network or a gateway does."""

import http.client
from contextlib import closing
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

# The request never reaches the server; it does and the reply is lost; it does and is not waited for.
DROP, LOSE_REPLY, HURRY = "drop", "lose reply", "hurry"
PASS = None


@dataclass(frozen=True)
class Answer:
    status: int
    body: bytes = b"<html>Gateway</html>"
    headers: dict = field(default_factory=dict)


class Relay(ThreadingHTTPServer):
    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.target, self.url = port, f"http://127.0.0.1:{self.server_port}"
        # One for each request, in order. After them, requests pass.
        self.faults = []
        self.seen = []
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def sent(self, header):
        return [headers[header] for _, headers in self.seen]

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.path, self.headers))
        fault = self.server.faults.pop(0) if self.server.faults else PASS
        answer = fault if fault == DROP or isinstance(fault, Answer) else self.forward(body, fault)
        if fault in (DROP, LOSE_REPLY):
            self.close_connection = True
            return
        self.send_response(answer.status)
        for name, value in (answer.headers | {"Content-Length": len(answer.body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.body)

    do_GET = do_POST = do_DELETE = relay

    def forward(self, body, fault):
        headers = dict(self.headers) | ({"Prefer": "respond-async"} if fault == HURRY else {})
        with closing(http.client.HTTPConnection("127.0.0.1", self.server.target, timeout=90)) as link:
            link.request(self.command, self.path, body, headers)
            reply = link.getresponse()
            status = 202 if fault == HURRY else reply.status
            return Answer(status, reply.read(), {"Content-Type": reply.headers["Content-Type"]})

    def log_message(self, *_):
        pass
