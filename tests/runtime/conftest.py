import os
import socketserver
import threading

import pytest

from memguard_site.home import Home
from tests.runtime.harness import Launcher


@pytest.fixture(autouse=True)
def own_environment(monkeypatch):
    """These tests make their own homes, whatever services the rest of the run uses."""
    for name in ("DATABASE_URL", "REDIS_URL", "MEMGUARD_DROP_ROOT"):
        monkeypatch.delenv(name, raising=False)
    for name, folder in (("MEMGUARD_PROGRAMS_DIR", "programs"), ("MEMGUARD_ENCODER_DIR", "encoder")):
        monkeypatch.setenv(name, os.environ.get(name, f"~/.cache/memguard-tests/{folder}"))


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


@pytest.fixture
def launch(tmp_path):
    launcher = Launcher(tmp_path)
    yield launcher
    launcher.close()


@pytest.fixture
def dead_end():
    """A proxy that refuses everything, and notes the first line of each request."""

    class Refuse(socketserver.StreamRequestHandler):
        def handle(self):
            server.requests.append(self.rfile.readline().decode())
            self.wfile.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Refuse) as server:
        url = f"http://127.0.0.1:{server.server_address[1]}"
        proxies = {"http_proxy": url, "https_proxy": url, "all_proxy": url, "no_proxy": ""}
        server.environment = {**proxies, **{name.upper(): value for name, value in proxies.items()}}
        server.requests = []
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()
