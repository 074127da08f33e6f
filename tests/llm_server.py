"""An OpenAI-compatible server on loopback that answers as it is told to."""

import json
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread


def completion(content):
    text = content if isinstance(content, str) else json.dumps(content)
    return json.dumps({"choices": [{"message": {"content": text}}]}).encode()


@dataclass
class Answer:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    late: bool = False


def says(kind, confidence=0.9):
    return Answer(completion({"kind": kind, "confidence": confidence}))


@dataclass
class Request:
    path: str
    authorization: str | None
    body: dict
    moment: float


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(Request(self.path, self.headers["Authorization"], body, time.monotonic()))
        answer = server.answers.pop(0) if len(server.answers) > 1 else server.answers[0]
        if answer.late:
            server.closing.wait(30)
            return
        self.send_response(answer.status)
        for name, value in answer.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.body)

    def log_message(self, *args):
        pass


class LlmServer(ThreadingHTTPServer):
    """It gives its `answers` in order, and the last one from then on."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answers, self.requests, self.closing = [says("none")], [], Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()
