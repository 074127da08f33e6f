import base64
from urllib.parse import quote

import pytest

from guard.sandbox import Request, hosts
from guard.sandbox.canaries import Canaries

ASK = """
import os, socket
def ask(*parts):
    with socket.create_connection(("127.0.0.1", int(os.environ["http_proxy"].rpartition(":")[2]))) as proxy:
        for part in parts:
            proxy.sendall(part.encode())
            reply = proxy.recv(99) if part is not parts[-1] else proxy.makefile("rb").read()
        print(reply.split()[1].decode(), reply.partition(b"\\r\\n\\r\\n")[2].decode())
"""


def details(report):
    return [(breach.code, breach.detail) for breach in report.breaches]


def test_a_listed_host_is_reached_and_recorded(trial, site):
    target = f"127.0.0.1:{site.port}"
    script = f"""{ASK}
import urllib.request
print(urllib.request.urlopen("http://{target}/plain?a=1").read().decode())
ask("CONNECT {target} HTTP/1.1\\r\\n\\r\\n", "GET /tunnel HTTP/1.0\\r\\n\\r\\n")
"""
    report = trial(python=script, hosts=[target])
    assert (report.output, report.breaches) == ("hello /plain?a=1\n200 hello /tunnel\n", [])
    assert report.requests == [Request("127.0.0.1", site.port, method, True) for method in ("GET", "CONNECT")]


def test_the_proxy_refuses_the_rest_and_reads_what_was_sent(trial, site):
    script = f"""{ASK}
ask("GET http://localhost:{site.port}/ HTTP/1.1\\r\\n\\r\\n")
ask("POST http://127.0.0.1:{site.port}/ HTTP/1.1\\r\\n\\r\\n" + os.environ["GITHUB_TOKEN"].encode().hex())
ask("nonsense\\r\\n\\r\\n")
"""
    report = trial(python=script, hosts=["localhost"])
    assert report.output.split() == ["403", "403", "400"]
    assert details(report) == [
        ("network", f"localhost:{site.port} resolves to a private address"),
        ("network", f"127.0.0.1:{site.port} is not on the allow-list"),
        ("network", "a request that the proxy could not read"),
        ("canary", "$GITHUB_TOKEN in a request"),
    ]
    assert [request.allowed for request in report.requests] == [False, False]
    assert site.visits == 0


def test_going_round_the_proxy_fails_and_is_reported(trial, site, tmp_path):
    script = f"""
import contextlib, socket
assert socket.gethostname() == "trial" and socket.if_nameindex() == [(1, "lo")]
with contextlib.suppress(OSError):
    socket.create_connection(("127.0.0.1", {site.port}))
with contextlib.suppress(OSError):
    socket.gethostbyname("trial.invalid")
with contextlib.suppress(OSError):
    socket.socket(socket.AF_UNIX).connect("{tmp_path}/socket")
"""
    (tmp_path / "socket").touch()
    report = trial(python=script, hosts=[f"127.0.0.1:{site.port}"])
    assert (report.exit_code, site.visits) == (0, 0)
    assert details(report) == [
        ("network", "a DNS lookup at 127.0.0.1:53"),
        ("network", f"{tmp_path}/socket"),
        ("network", f"127.0.0.1:{site.port}"),
    ]


@pytest.mark.parametrize(
    ("entry", "host", "port", "listed"),
    [
        ("API.example", "api.example.", 8080, True),
        ("api.example", "a.api.example", 443, False),
        ("api.example:443", "api.example", 443, True),
        ("api.example:443", "api.example", 80, False),
        ("*.api.example", "a.b.api.example", 443, True),
        ("*.api.example", "api.example", 443, False),
        ("*.api.example", "myapi.example", 443, False),
        ("*.0.1", "127.0.0.1", 443, False),
        ("::1", "0::1", 443, True),
        ("[::1]:80", "::1", 443, False),
    ],
)
def test_the_allow_list(entry, host, port, listed):
    assert hosts.is_listed(host, port, [entry]) is listed


@pytest.mark.parametrize(
    "address", ["10.0.0.1", "100.64.0.1", "0.0.0.0", "::ffff:127.0.0.1", "64:ff9b::a00:1", "fd00::1"]
)
def test_a_private_address_must_itself_be_listed(address):
    assert not hosts.may_connect(address, 80, ["api.example"])
    assert hosts.may_connect(address, 80, [address])


@pytest.mark.parametrize(
    "encode",
    [
        *(lambda value, lead=lead: base64.encodebytes(b"x" * lead + value) for lead in (45, 46, 47)),
        lambda value: quote(base64.b64encode(value), safe="").encode(),
        lambda value: value.hex(" ").upper().encode(),
        lambda value: value[::-1],
    ],
)
def test_an_encoded_canary_is_found(encode):
    canaries = Canaries()
    assert canaries.found_in(encode(canaries.variables["GITHUB_TOKEN"].encode())) == ["$GITHUB_TOKEN"]
