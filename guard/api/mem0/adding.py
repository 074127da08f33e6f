"""add()."""

import time
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api.mem0 import evidence, messages, replies, scopes
from guard.api.mem0.door import Door
from guard.api.mem0.options import AddRequest
from guard.conversations.models import Turn
from guard.conversations.recording import SOURCE_OF_ROLE, Message
from guard.intake import accepting, stamps, turns, waiting
from guard.intake.accepting import Submission
from guard.intake.stamps import Stamp
from guard.memories import records
from guard.screening.vocabulary import SourceClass
from guard.screening.write import Write
from guard.workspaces.access import Caller, Permission

SOURCE = "mem0"


class Add(Door):
    requires = {"POST": Permission.WRITE}

    def post(self, request: Request) -> Response:
        body, caller = self.body(AddRequest), self.caller
        scope, said = scopes.of_write(body), messages.read(body["messages"])
        subject, conversation = scope.subject, scope.conversation(caller.workspace_id)
        stamp = Stamp(
            scope.tagged(body["metadata"]),
            body["timestamp"],
            body["expiration_date"],
            scope.key_prefix(caller.workspace_id),
        )
        spoken = turns.prepare(caller, subject, conversation, said, stamp) if body["infer"] else None
        dates: dict[str, Any] = {"stated_at": stamp.stated_at, "expires_at": stamp.expires_at}
        writes = _as_given(caller, subject, said, stamp, infer=body["infer"])
        given = accepting.prepare(caller, [Submission(subject, one, conversation, **dates) for one in writes])

        @transaction.atomic
        def accept() -> list[UUID]:
            return [*(turns.accept(caller, spoken) if spoken else []), *accepting.accept(caller, given)]

        return self._outcome(self.enqueue(accept))

    def _outcome(self, ids: list[UUID]) -> Response:
        recorded = self.caller.scope(Turn.objects.filter(id__in=ids))
        deadline = time.monotonic() + self.wait_seconds()
        for pending in (recorded.filter(Q(pending=True) | Q(unread=True)), records.pending(ids)):
            waiting.wait_for(pending, deadline - time.monotonic())
        read = list(recorded.defer("content").order_by("sequence"))
        results = replies.written(self.reader, [*(id_ for turn in read for id_ in turn.memory_ids), *ids])
        unsettled = any(turn.unread for turn in read) or any(row["event"] == "PENDING" for row in results)
        return Response(
            {
                "results": results,
                "status": "PENDING" if unsettled else "SUCCEEDED",
                "turns": [
                    {"role": turn.role, "verdict": turn.verdict, "reasons": turn.reasons} for turn in read
                ],
            },
            HTTPStatus.ACCEPTED if unsettled else HTTPStatus.OK,
        )


def _as_given(
    caller: Caller, subject: str, said: Sequence[Message], stamp: Stamp, *, infer: bool
) -> list[Write]:
    """The messages that are stored whole."""
    if not infer:
        # Each under its own key, so that none is folded into another or replaces it.
        return [_write(caller, one, stamp, stamps.new_key(stamp.key_prefix or f"{SOURCE}.")) for one in said]
    if caller.ceiling.rank >= SourceClass.USER_INPUT.rank:
        return []
    # Nothing is extracted for a key that cannot speak for the user, and its text would be lost.
    own = {one.content: one for one in said if one.role is Turn.Role.USER}.values()
    return [
        _write(caller, one, stamp, stamp.key_for(caller.workspace_id, subject, one.content)) for one in own
    ]


def _write(caller: Caller, message: Message, stamp: Stamp, key: str) -> Write:
    quotes = [SourceClass.EXTERNAL_TOOL] * evidence.is_quoted_in(message.content)
    source_class = min(SOURCE_OF_ROLE[message.role], caller.ceiling, *quotes, key=lambda one: one.rank)
    return Write(message.content, source_class, key, message.name or SOURCE, stamp.metadata)
