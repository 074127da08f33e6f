"""delete_all(), delete_users() and reset(). All are reversible, and leave what outranks the key."""

import ast
import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from http import HTTPStatus
from typing import Any, NoReturn
from uuid import UUID

from rest_framework.request import Request
from rest_framework.response import Response

from guard.api.endpoint import DEFAULT_WAIT_SECONDS
from guard.api.mem0 import filters, finding, options
from guard.api.mem0.adding import Add
from guard.api.mem0.door import Door, unsupported
from guard.api.mem0.filters import Filter, Group
from guard.api.mem0.scopes import IDS, WILDCARD
from guard.errors import Invalid
from guard.intake import deleting
from guard.memories.models import Status
from guard.screening.json_input import parse_json
from guard.workspaces.access import Caller, Permission

MAX_LITERAL_LENGTH = 16_384


def delete_each(caller: Caller, ids: Sequence[UUID]) -> list[UUID]:
    step = deleting.MAX_AT_ONCE
    chunks = (ids[start : start + step] for start in range(0, len(ids), step))
    return [id_ for chunk in chunks for id_ in deleting.delete_many(caller, {"ids": chunk})]


def delete_earlier(caller: Caller, series: Collection[UUID]) -> int:
    rows = finding.own(caller).filter(series__in=series, status=Status.SUPERSEDED)
    return len(delete_each(caller, list(rows.values_list("id", flat=True))))


def outcome(success: str, deleted: Sequence[UUID], wanted: Collection[UUID]) -> Response:
    counts = {"deleted": len(deleted), "skipped": len(wanted) - len(deleted), "deleted_ids": deleted}
    if len(deleted) == len(wanted):
        return Response({"message": success} | counts)
    message = f"Deleted {len(deleted)} of {len(wanted)} memories. The rest are held, or outrank this key."
    return Response({"message": message} | counts, HTTPStatus.ACCEPTED)


def _delete_matches(caller: Caller, wanted: Filter) -> Response:
    series = dict(finding.deletable(caller, wanted).values_list("id", "series"))
    if finding.require_settled(caller, series.values(), DEFAULT_WAIT_SECONDS):
        series = dict(finding.deletable(caller, wanted).values_list("id", "series"))
    deleted = delete_each(caller, list(series))
    delete_earlier(caller, {series[id_] for id_ in deleted})
    return outcome("Memories deleted successfully!", deleted, series)


class Memories(Add):
    """The 1.0 client adds here too."""

    requires = {"POST": Permission.WRITE, "DELETE": Permission.WRITE}

    def delete(self, request: Request) -> Response:
        if self.json:
            raise Invalid("filter", "Send the filters in the query string, with no body.")
        given: dict[str, Any] = self.parameters()
        given |= {name: _object(name, given[name]) for name in ("filters", "metadata") if name in given}
        query = options.DeleteAllQuery(data=given)
        query.is_valid(raise_exception=True)
        wanted = filters.of_request(query.validated_data)
        # This is how Mem0 spells "everything".
        if query.validated_data == {"filters": {}, "metadata": {}} | dict.fromkeys(IDS, WILDCARD):
            wanted = Group("OR", list(filters.conditions(wanted)))
        return _delete_matches(self.caller, wanted)


def _object(name: str, text: str) -> dict[str, Any]:
    """The client puts a dict into the query string as Python prints it."""
    found = None
    with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        if len(text) <= MAX_LITERAL_LENGTH:
            text = json.dumps(ast.literal_eval(text))
    with suppress(Invalid):
        found = parse_json(text.encode())
    if not isinstance(found, dict) or not found:
        raise Invalid("filter", f"{name}: Must be an object that is not empty.")
    return found


class Entity(Door):
    requires = {"GET": Permission.READ, "DELETE": Permission.WRITE}

    def get(self, request: Request, kind: str, name: str) -> NoReturn:
        """A name may hold slashes, so get_profile() arrives here."""
        raise unsupported(f"v2/entities/{kind}/{name}/")

    def delete(self, request: Request, kind: str, name: str) -> Response:
        """One with no memories left is no error: reset() deletes an agent, and then its users."""
        self.query(options.Options)
        if f"{kind}_id" not in IDS:
            raise Invalid("invalid", "The type must be one of: user, agent, app, run.")
        return _delete_matches(self.caller, filters.of_request({"filters": {f"{kind}_id": [name]}}))
