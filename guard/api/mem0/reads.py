"""search(), get_all(), history() and users()."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any
from uuid import UUID

from django.db.models import Count, Max, Min, QuerySet
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from guard.api.mem0 import filters, finding, options, replies, scopes
from guard.api.mem0.door import Door
from guard.conversations.models import Receipt
from guard.memories import records, vault
from guard.memories.models import Memory
from guard.policy import versions
from guard.recall import reading, search, slots
from guard.recall.similarity import similarities
from guard.recall.slots import Candidate
from guard.workspaces.access import Permission
from guard.workspaces.clearance import open_to

TOP_K = 10


class Reading(Door):
    requires = {"POST": Permission.READ}

    def pool(self, body: dict[str, Any]) -> tuple[QuerySet[Memory], str]:
        """What the filters match, and the conversation for the receipt."""
        wanted = filters.of_request(body)
        rows = finding.readable(self.reader, wanted, show_expired=body["show_expired"])
        scope = finding.scope_of(wanted)
        return rows, scope.conversation(self.caller.workspace_id) if scope else ""


class Search(Reading):
    def post(self, request: Request) -> Response:
        body, workspace_id = self.body(options.SearchRequest), self.caller.workspace_id
        rows, conversation = self.pool(body)
        scope = finding.scope_of(filters.of_request(body))
        finding.require_few(rows)
        ranked = search.rank(workspace_id, rows, body["query"], subject=scope.subject if scope else "")
        ranked = _scored(ranked, similarities(workspace_id, rows, body["query"]))
        room, current = body["top_k"] or body["limit"] or TOP_K, versions.current(workspace_id)
        chosen, withheld = reading.select(
            rows,
            "",
            [one for one in ranked if one.score >= body["threshold"]],
            current,
            lambda left: slots.choose(left, room, current.policy),
        )
        # The matches may be of several subjects, and each gets a receipt.
        found = reading.read(self.reader, [item.memory for item in chosen], Receipt.Kind.RECALL, conversation)
        scored = [replace(item, score=match.score) for item, match in zip(found, chosen, strict=True)]
        return Response({"results": replies.memories(scored, body["fields"]), "withheld": withheld})


def _scored(ranked: Sequence[Candidate], similar: dict[UUID, float]) -> list[Candidate]:
    """Our own score is relative to the pool, and a threshold needs one that is not.

    A memory that keywords or weight lift above a more similar one takes that one's score.
    """
    rising = accumulate((round(similar.get(one.id, 0.0), 4) for one in reversed(ranked)), max)
    return [replace(one, score=score) for one, score in zip(ranked, [*rising][::-1], strict=True)]


class List(Reading):
    page_size = options.PAGE_SIZE

    def post(self, request: Request) -> Response:
        body = self.body(options.ListRequest) | self.query(options.Paging)
        rows, conversation = self.pool(body)
        page, size = (
            body.get("page", 1),
            body.get("page_size") or body["top_k"] or body["limit"] or self.page_size,
        )
        count, found = rows.count(), list(rows.order_by("-sequence")[(page - 1) * size : page * size])
        readings = reading.read(self.reader, found, Receipt.Kind.LIST, conversation)
        address = replace_query_param(request.build_absolute_uri(), "page_size", size)
        return Response(
            {
                "count": count,
                "next": replace_query_param(address, "page", page + 1) if page * size < count else None,
                "previous": replace_query_param(address, "page", page - 1) if page > 1 else None,
                "results": replies.memories(readings, body["fields"]),
            }
        )


class History(Door):
    requires = {"GET": Permission.READ}

    def get(self, request: Request, id: str) -> Response:
        rows = finding.versions(self.reader, id).exclude(activated_at=None)
        found = list(rows.order_by("-activated_at", "-sequence")[: options.MAX_RESULTS])[::-1]
        readings = reading.read(self.reader, found, Receipt.Kind.LIST)
        return Response(list(replies.history(readings, finding.latest(self.reader, id))))


class Entities(Door):
    requires = {"GET": Permission.READ}

    def get(self, request: Request) -> Response:
        """All on one page, since the client's reset() reads no second."""
        self.query(options.Options)
        rows = finding.own(self.reader).filter(records.current(timezone.now()), open_to(self.reader))
        groups = list(
            rows.values_list("subject", f"metadata__{scopes.TAGS}", "contact_tokens").annotate(
                total=Count("id"), first=Min("created_at"), last=Max("created_at")
            )
        )
        tags = vault.resolve([(group[1], group[2]) for group in groups])
        found: dict[tuple[str, str], list[Any]] = {}
        for group, own in zip(groups, tags, strict=True):
            for kind, name in scopes.ids_of(group[0], {scopes.TAGS: own}).items():
                if name is not None:
                    found.setdefault((kind.removesuffix("_id"), name), []).append(group[3:])
        results = [_entity(kind, name, found[kind, name]) for kind, name in sorted(found)]
        return Response({"count": len(results), "next": None, "previous": None, "results": results})


def _entity(kind: str, name: str, groups: list[Any]) -> dict[str, Any]:
    totals, firsts, lasts = zip(*groups, strict=True)
    return {
        "id": f"{kind}:{name}",
        "type": kind,
        "name": name,
        "total_memories": sum(totals),
        "created_at": min(firsts).isoformat(),
        "updated_at": max(lasts).isoformat(),
    }
