"""A webhook receiver and a mail server, both on loopback."""

import email
import email.policy
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Event, Thread

DRIP = 0


class Running:
    def start(self):
        self.received, self.port, self.stopping = [], self.server_address[1], Event()
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def close(self):
        self.stopping.set()
        self.shutdown()
        self.server_close()


class Receiver(Running, ThreadingHTTPServer):
    status = 200

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Hook)
        self.url = f"http://127.0.0.1:{self.server_port}/hook/s3cret-path"


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        if self.server.status == DRIP:
            return self._drip()
        self.send_response(self.server.status)
        self.send_header("Location", self.server.url)
        return self.end_headers()

    def _drip(self):
        with suppress(OSError):
            for byte in b"HTTP/1.1 " + b" " * 200 + b"200 OK\r\n\r\n":
                if not self.server.stopping.wait(0.02):
                    self.wfile.write(bytes([byte]))

    def log_message(self, *arguments):
        pass


class MailServer(Running, ThreadingTCPServer):
    answer_to_recipient = b"250 Yes"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Mail)


class _Mail(StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 Ready\r\n")
        for line in self.rfile:
            verb = line[:4].upper()
            if verb == b"DATA":
                self.wfile.write(b"354 Go on\r\n")
                data = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.received.append(email.message_from_bytes(data, policy=email.policy.default))
            answers = {b"RCPT": self.server.answer_to_recipient, b"QUIT": b"221 Bye"}
            self.wfile.write(answers.get(verb, b"250 Yes") + b"\r\n")
