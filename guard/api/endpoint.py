"""What every API view shares: authentication, permission, validation, idempotency and refusals."""

import re
from collections.abc import Callable
from functools import cache, cached_property
from http import HTTPStatus
from typing import Any, TypeVar
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from django.utils import timezone
from rest_framework import exceptions
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from guard.api import admission, problems
from guard.api.parsing import read_json
from guard.audit.journal import record_refusal
from guard.errors import Invalid, Refusal
from guard.intake import idempotency
from guard.outbox import pressure
from guard.sql.statements import OUTAGES
from guard.workspaces.access import Caller, Permission

M = TypeVar("M", bound=Model)

DEFAULT_WAIT_SECONDS = 5
MAX_WAIT_SECONDS = 60
MAX_IDEMPOTENCY_KEY_LENGTH = 255

_WAIT = re.compile(r'\bwait\s*=\s*"?(\d{1,9})')


class Endpoint(APIView):
    # The permission that each method needs. A method that is not listed does not exist.
    requires: dict[str, Permission]
    caller: Caller
    schemes: tuple[str, ...] = ("bearer",)
    default_wait_seconds = DEFAULT_WAIT_SECONDS
    _audit_refusals = False

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        self.format_kwarg = None
        # There is one representation, whatever Accept asks for.
        request.accepted_renderer, request.accepted_media_type = self.perform_content_negotiation(
            request, force=True
        )
        key, now = admission.identify(request._request, self.schemes), timezone.now()
        self.caller = Caller.of_key(key)
        excess = admission.count_request(key, now)
        # One event a minute says that a key is flooding; one for each request would flood the chain.
        self._audit_refusals = excess <= 1
        if excess > 0:
            raise admission.rate_limited(key, now)
        admission.require_active(key, now)
        if request.method not in self.requires:
            raise exceptions.MethodNotAllowed(request.method or "")
        self.caller.require(self.requires[request.method])

    @property
    def allowed_methods(self) -> list[str]:
        return list(self.requires)

    def handle_exception(self, exc: Exception) -> Any:
        refusal = problems.as_refusal(exc)
        if isinstance(refusal, pressure.BacklogFull):
            self._audit_refusals = admission.is_first_this_minute(self.caller, refusal, timezone.now())
        if self._audit_refusals and _is_worth_an_event(refusal, self.request):
            match = self.request.resolver_match
            try:
                record_refusal(self.caller.actor, refusal, match.view_name if match else None)
            except OUTAGES as outage:
                refusal = problems.as_refusal(outage)
        return self.render_refusal(refusal)

    def render_refusal(self, refusal: Refusal) -> Any:
        return problems.render(refusal)

    @cached_property
    def json(self) -> dict[str, Any]:
        return read_json(self.request._request)

    def body(self, serializer: type[Serializer[Any]]) -> dict[str, Any]:
        return _validated(serializer, self.json)

    def query(self, serializer: type[Serializer[Any]]) -> dict[str, Any]:
        return _validated(serializer, self.request.query_params.dict())

    def wait_seconds(self) -> int:
        prefer = self.request.headers.get("Prefer", "").lower()
        if match := _WAIT.search(prefer):
            return min(int(match[1]), MAX_WAIT_SECONDS)
        return 0 if "respond-async" in prefer else self.default_wait_seconds

    def once(self, act: Callable[[], list[UUID]]) -> list[UUID]:
        """Run `act`, unless the request's Idempotency-Key shows that it already ran."""
        key = self.request.headers.get("Idempotency-Key")
        if key is None:
            return act()
        if not 0 < len(key) <= MAX_IDEMPOTENCY_KEY_LENGTH:
            raise Invalid(
                "idempotency_key", f"Idempotency-Key has 1 to {MAX_IDEMPOTENCY_KEY_LENGTH} characters."
            )
        ids, repeated = idempotency.once(self.caller, key, [self.request.path, self.json], act)
        if repeated:
            self.headers["Idempotent-Replayed"] = "true"
        return ids

    def enqueue(self, accept: Callable[[], list[UUID]]) -> list[UUID]:
        """`once` for work that joins the backlog. A repeat adds none, so it is answered at the limit too."""
        return self.once(lambda: pressure.admit(self.caller.workspace_id, accept))

    def page(self, rows: QuerySet[M], ordering: str, limit: int) -> tuple[list[M], str | None]:
        """Return one page of rows, and the address of the next."""
        paginator = CursorPagination()
        paginator.ordering, paginator.page_size = ordering, limit
        try:
            found = paginator.paginate_queryset(rows, self.request) or []
        except (exceptions.NotFound, ValidationError, ValueError):
            raise Invalid("cursor", "The cursor is not one that this route gave out.") from None
        return list(found), paginator.get_next_link()


def _validated(serializer: type[Serializer[Any]], data: dict[str, Any]) -> dict[str, Any]:
    return dict(_built(serializer).run_validation(data))


@cache
def _built(serializer: type[Serializer[Any]]) -> Serializer[Any]:
    """Building the fields takes longer than using them, and validating leaves no state."""
    return serializer()


def _is_worth_an_event(refusal: Refusal, request: Request) -> bool:
    """Every refusal of access, and every refusal to change something."""
    if refusal.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
        return True
    return (
        request.method not in ("GET", "HEAD", "OPTIONS") and refusal.status < HTTPStatus.INTERNAL_SERVER_ERROR
    )
