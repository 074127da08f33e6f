"""Where the server is, and how patiently to call it."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

import httpx2

from memguard_client.errors import Invalid, Misconfigured

DEFAULT_URL = "http://127.0.0.1:8000"
PREFIX = "/api/v1/"
_KEY = re.compile(r"[!-~]+")


@dataclass(frozen=True)
class Link:
    url: str
    key: str = field(repr=False)
    timeout: float
    retries: int
    wait: float

    def __post_init__(self) -> None:
        if self.timeout <= 0 or self.retries < 0 or self.wait < 0:
            raise Misconfigured("bad_setting", "timeout must be above 0, and retries and wait at least 0.")

    @property
    def is_local(self) -> bool:
        return httpx2.URL(self.url).host in ("localhost", "127.0.0.1", "::1")

    def address(self, path: str) -> str:
        """The key goes to the API of this server only, whatever the path says."""
        route, mark, query = path.removeprefix(PREFIX).lstrip("/").partition("?")
        if "://" in route or "#" in path or ".." in route.split("/") or not path.isprintable():
            raise Invalid("bad_path", f"Give a path under {PREFIX}, such as 'reviews/', with ids quoted.")
        return f"{self.url}{PREFIX}{route.removesuffix('/')}/{mark}{query}"


def server_url(given: str | None) -> str:
    text = (given or os.environ.get("MEMGUARD_URL") or DEFAULT_URL).strip()
    try:
        url = httpx2.URL(text)
    except httpx2.InvalidURL:
        url = httpx2.URL()
    # The address is not repeated: it may be the key, given in the wrong place.
    if url.scheme not in ("http", "https") or not url.host or url.userinfo or url.query or url.fragment:
        raise Misconfigured(
            "bad_url", f"The server's address must look like {DEFAULT_URL}, with no user name or query."
        )
    return text.rstrip("/").removesuffix(PREFIX.rstrip("/"))


def api_key(given: str | None) -> str:
    # An empty key is a mistake, and must not fall back on one that may allow more.
    key = (os.environ.get("MEMGUARD_KEY", "") if given is None else given).strip()
    if not key:
        raise Misconfigured("no_key", "Pass key= or set MEMGUARD_KEY. `memguard key create` makes a key.")
    if not _KEY.fullmatch(key):
        raise Misconfigured("bad_key", "The key holds a space or a character that no key has.")
    return key


def segment(name: object) -> str:
    """Quote a subject, name or id so that it stays one part of a path."""
    text = str(name)
    if not text or unquote(quoted := quote(text, safe="", errors="replace")) != text:
        raise Invalid("bad_path", "A subject, name or id must be valid text, and not empty.")
    if text.endswith(("/consents", "/consents/private_chat")):
        # The server decodes a path before it routes it, and would act on another subject's consent.
        raise Invalid(
            "bad_path", "That subject cannot stand in a path. Use a route that takes it in the body."
        )
    return quoted.replace(".", "%2E")
