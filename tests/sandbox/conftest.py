import http.server
import threading

import pytest

from guard import sandbox
from memguard_site.embedded import bubblewrap
from memguard_site.home import Home


@pytest.fixture(scope="session")
def sandbox_programs():
    """The programs folder, with bubblewrap in it. Unlike a start, this tries again after a failure."""
    home = Home.from_environment()
    (home.programs_dir / bubblewrap.FAILED).unlink(missing_ok=True)
    bubblewrap.ensure_installed(home)
    return home.programs_dir


@pytest.fixture
def trial(sandbox_programs):
    def run(command="python main.py", *, python="", files=None, hosts=(), **limits):
        return sandbox.run(
            {"main.py": python.encode(), **(files or {})},
            command,
            limits=sandbox.Limits(**{"seconds": 30, **limits}),
            allowed_hosts=hosts,
            programs=sandbox_programs,
        )

    return run


@pytest.fixture
def site():
    """A loopback web server that notes each connection."""

    class Hello(http.server.BaseHTTPRequestHandler):
        def handle(self):
            server.visits += 1
            super().handle()

        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(f"hello {self.path}".encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hello) as server:
        server.visits, server.port = 0, server.server_address[1]
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
