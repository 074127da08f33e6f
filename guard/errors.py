"""Refusals. Use cases raise them, and each door renders them in its own way."""

from typing import Any

DATABASE_RETRY_SECONDS = 2


class Refusal(Exception):
    """`code` is stable and machine-readable; `detail` tells a person the cause."""

    status = 400

    def __init__(self, code: str, detail: str, **extra: Any) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.extra = extra


class Invalid(Refusal):
    status = 400


class Unauthenticated(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404

    def __init__(self, what: str) -> None:
        super().__init__("not_found", f"There is no such {what}.")


class Conflict(Refusal):
    status = 409


class TooLarge(Refusal):
    status = 413


class Unprocessable(Refusal):
    status = 422


class RateLimited(Refusal):
    status = 429


class Unavailable(Refusal):
    status = 503
