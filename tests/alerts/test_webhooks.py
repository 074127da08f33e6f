import socket
import ssl
from contextlib import closing
from datetime import UTC, datetime, timedelta
from ipaddress import ip_network

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.core.exceptions import ImproperlyConfigured
from django.test import override_settings

from guard.alerts import webhooks
from guard.alerts.addresses import may_connect
from guard.alerts.webhooks import Undelivered
from guard.errors import Invalid
from memguard_site import outbound
from memguard_site.home import Home
from tests.alerts.receivers import DRIP, Receiver

PRIVATE = """0.0.0.0 0.1.2.3 127.0.0.1 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254
168.63.129.16 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fec0::1 fd00:ec2::254 ff0e::1
::ffff:127.0.0.1 ::ffff:a9fe:a9fe ::10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::8.8.8.8
2002:7f00:1:: 2001:0:808:808::80ff:fffe 2606:4700::5efe:10.0.0.1 2001:db8::1 100.100.100.200 192.0.0.192"""
PUBLIC = ["8.8.8.8", "172.32.0.1", "2606:4700::1111", "::ffff:8.8.8.8", "64:ff9b::8.8.8.8"]


def test_only_public_addresses_pass_and_only_over_tls():
    assert [address for address in [*PRIVATE.split(), *PUBLIC] if may_connect(address, [])] == PUBLIC
    assert not any(may_connect(address, [], encrypted=False) for address in PUBLIC)


def test_the_operator_opens_only_the_networks_named():
    tried = ["10.1.2.3", "::ffff:10.1.2.3", "10.2.0.1", "169.254.169.254", "::1"]

    assert [one for one in tried if may_connect(one, [ip_network("10.1.0.0/16")], encrypted=False)] == tried[
        :2
    ]


@pytest.mark.parametrize(
    "url",
    [
        *(
            "",
            "ftp://a.example",
            "https://",
            "https://u:p@a.example",
            "https://a.example:99999",
            "https://[::1",
        ),
        *("https://a.example/\r\nX: 1", "https://a.example\\b", "https://а.example", "https://a..example"),
    ],
)
def test_a_malformed_url_is_refused(url):
    with pytest.raises(Invalid):
        webhooks.parse(url)


def resolving_to(monkeypatch, *hosts):
    asked = []

    def answer(host, port, **options):
        asked.append(host)
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (one, port)) for one in hosts]

    monkeypatch.setattr(socket, "getaddrinfo", answer)
    return asked


@pytest.mark.parametrize("host", ["127.0.0.1", "127.1", "2130706433", "[::ffff:127.0.0.1]"])
def test_loopback_is_refused_however_it_is_spelt(receiver, host):
    with override_settings(MEMGUARD_WEBHOOK_PRIVATE_NETWORKS=[]), pytest.raises(Undelivered, match="private"):
        webhooks.post(f"https://{host}:{receiver.port}/", "s", b"{}")


def test_one_refused_address_refuses_the_name(receiver, monkeypatch):
    resolving_to(monkeypatch, "127.0.0.1", "127.0.0.1")
    verdicts = iter([True, False])
    monkeypatch.setattr(webhooks, "may_connect", lambda *given, **options: next(verdicts))

    with pytest.raises(Undelivered, match="private"):
        webhooks.post(f"http://hook.example:{receiver.port}/", "s", b"{}")
    assert receiver.received == []


def test_a_name_is_resolved_once_and_no_proxy_or_redirect_is_followed(receiver, monkeypatch):
    with closing(Receiver().start()) as proxy:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.port}")
        asked, receiver.status = resolving_to(monkeypatch, "127.0.0.1"), 307

        with pytest.raises(Undelivered, match="redirects"):
            webhooks.post(f"http://hook.example:{receiver.port}/", "s", b"{}")

    assert (asked, proxy.received) == (["hook.example"], [])
    assert [headers["Host"] for headers, _ in receiver.received] == [f"hook.example:{receiver.port}"]


def test_a_reply_that_drips_is_cut_off(receiver, monkeypatch):
    monkeypatch.setattr(webhooks, "TIMEOUT_SECONDS", 0.2)
    receiver.status = DRIP

    with pytest.raises(Undelivered, match="in time"):
        webhooks.post(receiver.url, "s", b"{}")


def write_certificate(file, host):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string(f"CN={host}")
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    signed = draft.add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), False).sign(
        key, hashes.SHA256()
    )
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    file.write_bytes(signed.public_bytes(pem) + key.private_bytes(pem, form, serialization.NoEncryption()))


@pytest.mark.usefixtures("receiver")
def test_the_certificate_must_be_for_the_name(monkeypatch, tmp_path):
    write_certificate(tmp_path / "hook.pem", "hook.example")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "hook.pem"))
    context, secure = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), Receiver()
    context.load_cert_chain(tmp_path / "hook.pem")
    secure.socket = context.wrap_socket(secure.socket, server_side=True)
    resolving_to(monkeypatch, "127.0.0.1")

    with closing(secure.start()):
        webhooks.post(f"https://hook.example:{secure.port}/", "s", b"1")
        with pytest.raises(Undelivered, match="certificate"):
            webhooks.post(f"https://other.example:{secure.port}/", "s", b"2")

    assert [body for _, body in secure.received] == [b"1"]


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("", ("", 25, "", "", False, False)),
        (
            "smtp://me%40a.example:p%2Fw@mail.example",
            ("mail.example", 587, "me@a.example", "p/w", True, False),
        ),
        ("smtps://mail.example", ("mail.example", 465, "", "", False, True)),
        ("smtp+plain://relay:2525", ("relay", 2525, "", "", False, False)),
    ],
)
def test_the_mail_server_comes_from_one_url(monkeypatch, url, expected):
    monkeypatch.setenv("MEMGUARD_SMTP_URL", url)

    assert tuple(outbound.smtp().values()) == expected


@pytest.mark.parametrize(
    ("name", "value", "read"),
    [
        ("SMTP_URL", "smtp://me:hunter2/x@mail.example", outbound.smtp),
        ("SMTP_URL", "mail.example", outbound.smtp),
        ("EMAIL_FROM", "a@a.example\nBcc: b@b.example", outbound.sender),
        ("PUBLIC_URL", "memguard.example", lambda: outbound.public_url(Home.from_environment())),
        ("WEBHOOK_PRIVATE_NETWORKS", "yes", outbound.private_networks),
    ],
)
def test_a_malformed_setting_is_named(monkeypatch, name, value, read):
    monkeypatch.setenv(f"MEMGUARD_{name}", value)

    with pytest.raises(ImproperlyConfigured, match=name) as caught:
        read()
    assert "hunter2" not in str(caught.value)
