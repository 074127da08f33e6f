import pytest

from memguard_site import network


@pytest.mark.parametrize(
    ("trusted", "peer", "forwarded_for", "client"),
    [
        ("", "10.0.0.1", "203.0.113.7", None),
        ("0", "10.0.0.1", "203.0.113.7", None),
        ("10.0.0.0/24", "10.0.1.1", "203.0.113.7", None),
        ("10.0.0.0/24", "10.0.0.1", "198.51.100.1, 203.0.113.7, 10.0.0.2", "203.0.113.7"),
        ("10.0.0.1, ::1", "::ffff:10.0.0.1", "[2001:db8::1]:4711", "2001:db8::1"),
        ("10.0.0.1", "10.0.0.1", "203.0.113.7:4711", "203.0.113.7"),
        ("10.0.0.1", "10.0.0.1", "fe80::1%quince", "fe80::1"),
        ("10.0.0.1", "10.0.0.1", "203.0.113.7, quince", "10.0.0.1"),
        ("1", "10.0.0.1", "198.51.100.1, 203.0.113.7", "203.0.113.7"),
        ("2", "10.0.0.1", "198.51.100.1, 203.0.113.7, 10.0.0.2", "203.0.113.7"),
        ("2", "10.0.0.1", "203.0.113.7", "10.0.0.1"),
    ],
)
def test_only_a_trusted_proxy_names_the_client(monkeypatch, trusted, peer, forwarded_for, client):
    monkeypatch.setenv("MEMGUARD_TRUSTED_PROXIES", trusted)
    proxies = network.trusted_proxies()
    assert (proxies.client(peer, forwarded_for) if proxies.trusts(peer) else None) == client


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("https://MemGuard.example:443/", "https://memguard.example"),
        ("http://[2001:db8::1]:8000/under", "http://[2001:db8::1]:8000"),
        ("https://память.example", "https://xn--80ayho4cq.example"),
    ],
)
def test_the_origin_is_spelt_as_a_browser_spells_it(monkeypatch, url, origin):
    monkeypatch.setenv("MEMGUARD_PUBLIC_URL", url)
    assert str(network.public_origin()) == origin


@pytest.mark.parametrize(
    ("address", "host"), [("0.0.0.0", "127.0.0.1"), ("::", "[::1]"), ("192.0.2.5", "192.0.2.5")]
)
def test_the_bind_address_is_an_allowed_host(monkeypatch, address, host):
    monkeypatch.setenv("MEMGUARD_BIND_ADDRESS", address)
    assert network.local_url(80) == f"http://{host}:80"
    assert host in network.allowed_hosts()
