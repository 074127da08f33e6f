"""Settings for what leaves the server: e-mail, links and webhooks. A malformed one stops start-up."""

import os
import re
from contextlib import suppress
from email.utils import parseaddr
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

from memguard_site.home import Home

DEFAULT_LOCAL_URL = "http://127.0.0.1:8000"
_SMTP_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}


def smtp() -> dict[str, Any]:
    """The mail server in $MEMGUARD_SMTP_URL. Without one the host is empty."""
    url = os.environ.get("MEMGUARD_SMTP_URL", "")
    with suppress(ValueError):
        parts = urlsplit(url)
        is_whole = parts.scheme in _SMTP_PORTS and parts.hostname and parts.path in ("", "/")
        if not url or (is_whole and not parts.query and not parts.fragment):
            return {
                "host": parts.hostname or "",
                "port": parts.port or _SMTP_PORTS.get(parts.scheme, 25),
                "user": unquote(parts.username or ""),
                "password": unquote(parts.password or ""),
                "starttls": parts.scheme == "smtp",
                "tls": parts.scheme == "smtps",
            }
    # The value may hold a password, so it is not quoted.
    raise ImproperlyConfigured(
        "MEMGUARD_SMTP_URL must be smtp://, smtps:// or smtp+plain://[USER:PASSWORD@]HOST[:PORT]."
    )


def sender() -> str:
    given = os.environ.get("MEMGUARD_EMAIL_FROM") or "MemGuard <memguard@localhost>"
    if not given.isprintable() or "@" not in parseaddr(given)[1]:
        raise ImproperlyConfigured("MEMGUARD_EMAIL_FROM must be an e-mail address.")
    return given


def public_url(home: Home) -> str:
    """$MEMGUARD_PUBLIC_URL, or else where this home was last served. It ends without a slash."""
    return given_public_url() or noted_local_url(home)


def given_public_url() -> str:
    if not (given := os.environ.get("MEMGUARD_PUBLIC_URL")):
        return ""
    with suppress(ValueError):
        parts = urlsplit(given)
        is_plain = given.isprintable() and not set(given) & set(" ?#@|<>") and parts.port != 0
        host = (parts.hostname or "").encode("idna")
        if is_plain and parts.scheme in ("http", "https") and re.fullmatch(rb"[\w:][\w.:-]*", host):
            return given.rstrip("/")
    raise ImproperlyConfigured("MEMGUARD_PUBLIC_URL must be a URL such as https://memguard.example.")


def note_local_url(home: Home, url: str) -> None:
    """Commands and workers make links too, and do not know the port."""
    _url_file(home).write_text(url)


def noted_local_url(home: Home) -> str:
    with suppress(OSError):
        return _url_file(home).read_text() or DEFAULT_LOCAL_URL
    return DEFAULT_LOCAL_URL


def private_networks() -> list[IPv4Network | IPv6Network]:
    given = os.environ.get("MEMGUARD_WEBHOOK_PRIVATE_NETWORKS", "")
    try:
        return [ip_network(network) for network in given.replace(",", " ").split()]
    except ValueError as error:
        raise ImproperlyConfigured(
            f"MEMGUARD_WEBHOOK_PRIVATE_NETWORKS must list networks such as 10.1.0.0/16: {error}."
        ) from None


def _url_file(home: Home) -> Path:
    return home.run_dir / "url"
