"""What a call can raise. A held or blocked write is no error: it is a `Memory` with that status."""

from collections.abc import Mapping
from typing import Any


class MemGuardError(Exception):
    """`code` is stable, and `detail` names the cause. `status` is None where no reply came."""

    def __init__(
        self, code: str, detail: str, status: int | None = None, problem: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__(code, detail, status, problem)
        self.code, self.detail, self.status = code, detail, status
        self.problem = dict(problem or {})

    def __str__(self) -> str:
        return f"{self.detail} ({self.status} {self.code})" if self.status else f"{self.detail} ({self.code})"


class Misconfigured(MemGuardError):
    """The address or the key is missing or malformed, or what answers there is not MemGuard's API."""


class Invalid(MemGuardError):
    """The request is malformed or over a limit. Sending it again will not help."""


class Unauthenticated(MemGuardError):
    """The key is unknown, expired or revoked."""


class Forbidden(MemGuardError):
    """The key's role, ceiling or subjects do not allow this."""


class NotFound(MemGuardError):
    """There is no such object, or none that this key may know of."""


class Conflict(MemGuardError):
    """The object's state does not allow this."""


class Unavailable(MemGuardError):
    """An outage that outlasted the retries. A write may or may not have been stored."""

    # The seconds that the server asked for.
    retry_after: float | None = None
    # Send the write again with this key, and it is stored once.
    idempotency_key: str | None = None


class RateLimited(Unavailable):
    """The key is over its rate."""


class StillPending(MemGuardError):
    """The write is safely stored, and had no outcome when the wait ended."""


_BY_STATUS: dict[int, type[MemGuardError]] = {
    401: Unauthenticated,
    403: Forbidden,
    404: NotFound,
    408: Unavailable,
    409: Conflict,
    429: RateLimited,
}


def for_status(status: int) -> type[MemGuardError]:
    return _BY_STATUS.get(status, Unavailable if status >= 500 else Invalid)
