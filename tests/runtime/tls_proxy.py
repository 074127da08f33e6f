"""nginx on loopback, with the configuration that docs/operations.md shows."""

import os
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.runtime.harness import eventually

MANUAL = Path(__file__).parents[2] / "docs" / "operations.md"
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def nginx(folder, port, upstream):
    """Yield a TLS context that trusts it."""
    if not (program := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
        assert not os.environ.get("CI"), "CI must install nginx"
        pytest.skip("the rest needs nginx")
    request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=localhost"
    files = "-addext subjectAltName=DNS:localhost -keyout memguard.key -out memguard.crt"
    subprocess.run(f"{request} {files}".split(), cwd=folder, check=True, capture_output=True)
    site = re.search(r"^server \{.*?^\}", MANUAL.read_text(), re.DOTALL | re.MULTILINE)[0]
    site = site.replace(":8000", f":{upstream}").replace("listen 443", f"listen 127.0.0.1:{port}")
    paths = "".join(f"{name}_temp_path {folder}/{name};" for name in TEMPORARY)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}\n"
        f"http {{ access_log off; {paths}\n{site.replace('/etc/ssl', str(folder))} }}"
    )
    with subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            eventually(lambda: process.poll() is not None or _listens(port))
            yield ssl.create_default_context(cafile=folder / "memguard.crt")
        finally:
            process.terminate()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
