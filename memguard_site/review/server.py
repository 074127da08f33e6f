"""The REST API as a reviewer calls it. The server holds every rule, so nothing here can get round one."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qs, urlsplit

import httpx2

Json = dict[str, Any]

DEFAULT_URL = "http://127.0.0.1:8000"
PAGE = 500
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_GET_A_KEY = (
    "Set MEMGUARD_KEY to a key with the role reviewer or admin. An admin makes one on the console's API keys "
    "page, or with: memguard key create --workspace NAME --name YOU --role reviewer --max-source unknown"
)


class Refused(Exception):
    """`code` is the API's own, or ours where there was no answer, and then `status` is 0."""

    def __init__(self, code: str, detail: str, status: int = 0) -> None:
        super().__init__(detail)
        self.code, self.detail, self.status = code, detail, status


@dataclass(frozen=True)
class Filters:
    subject: str = ""
    source: str = ""


class Server:
    def __init__(self, url: str = "") -> None:
        key = os.environ.get("MEMGUARD_KEY", "").strip()
        if not (key and key.isascii() and key.isprintable()):
            raise Refused("no_key", _GET_A_KEY)
        base = _base(url or os.environ.get("MEMGUARD_URL") or DEFAULT_URL)
        self.address = f"{base.scheme}://{base.netloc.decode()}"
        try:
            self._http = httpx2.Client(
                base_url=base,
                headers={"Authorization": f"Bearer {key}"},
                timeout=httpx2.Timeout(60, connect=5),
                # A proxy would see the key, and could not reach this machine.
                trust_env=base.host not in _LOOPBACK,
            )
        except (OSError, ValueError, ImportError):
            raise Refused("bad_environment", "Check HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE.") from None

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, **query: object) -> Json:
        return self._call("GET", path, params={name: value for name, value in query.items() if value})

    def post(self, path: str, **body: object) -> Json:
        return self._call("POST", path, json=body)

    def groups(self, stakes: str, filters: Filters, group: str = "") -> list[Json]:
        found = self.get("reviews/groups/", stakes=stakes, group=group, limit=PAGE, **vars(filters))
        return list(found["results"])

    def cases(self, group: str, stakes: str = "", filters: Filters | None = None) -> list[Json]:
        """A group's open cases, oldest first."""
        return list(self._pages("reviews/", group=group, stakes=stakes, **vars(filters or Filters())))[::-1]

    def conflicts(self, filters: Filters) -> list[Json]:
        """The open ones, oldest first."""
        return [
            conflict
            for conflict in self._pages("conflicts/", subject=filters.subject)
            if any(
                filters.source.casefold() in (conflict[side]["source"] or "").casefold()
                for side in ("old", "new")
            )
        ][::-1]

    def find(self, id_: object) -> Json:
        """The case or the conflict that has this id."""
        for path in ("reviews", "conflicts"):
            try:
                return self.get(f"{path}/{id_}/")
            except Refused as refusal:
                if refusal.status != httpx2.codes.NOT_FOUND:
                    raise
        raise Refused("not_found", "This key can see no case or conflict with that id.", 404)

    def _pages(self, path: str, **query: object) -> Iterator[Json]:
        cursor = ""
        while True:
            page = self.get(path, limit=PAGE, cursor=cursor, **query)
            yield from page["results"]
            if not page["next"]:
                return
            # Behind a proxy the rest of that address may name another host.
            cursor = parse_qs(urlsplit(page["next"]).query)["cursor"][0]

    def _call(self, method: str, path: str, **options: Any) -> Json:
        try:
            reply = self._http.request(method, path, **options)
        except UnicodeError:
            raise Refused("bad_text", "That text is not valid UTF-8.") from None
        except httpx2.HTTPError as error:
            was_sent = method == "POST" and not isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
            advice = "It may have taken effect: look before you repeat it." if was_sent else "Is it running?"
            raise Refused("unreachable", f"No answer from {self.address} ({error}). {advice}") from None
        try:
            document = reply.json()
        except ValueError:
            document = None
        if not isinstance(document, dict) or not document.keys() & {"id", "results", "detail"}:
            found = f"{self.address} answered {reply.status_code}, and not as MemGuard does."
            raise Refused("not_memguard", f"{found} Check MEMGUARD_URL.")
        if not reply.is_success:
            raise _refusal(reply.status_code, document, method)
        return document


def is_conflict(item: Json) -> bool:
    return "resolution" in item


def path_of(item: Json) -> str:
    return f"{'conflicts' if is_conflict(item) else 'reviews'}/{item['id']}/"


def _base(url: str) -> httpx2.URL:
    try:
        parsed = httpx2.URL(url.strip().rstrip("/").removesuffix("/api/v1") + "/api/v1/")
        if parsed.scheme in ("http", "https") and parsed.host and (parsed.port or 0) < 2**16:
            return parsed.copy_with(userinfo=b"")
    except (httpx2.InvalidURL, ValueError):
        pass
    raise Refused("bad_url", f"The server's address must look like {DEFAULT_URL}.")


def _refusal(status: int, problem: Json, method: str) -> Refused:
    is_about_the_key = status == httpx2.codes.UNAUTHORIZED or (
        status == httpx2.codes.FORBIDDEN and method == "GET"
    )
    detail = f"{problem.get('detail')} {_GET_A_KEY}" if is_about_the_key else str(problem.get("detail"))
    return Refused(str(problem.get("code")), detail, status)
