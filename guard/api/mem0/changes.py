"""get(), update(), delete(), their batches, and feedback()."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from guard.api.mem0 import deletions, evidence, finding, options, replies, scopes
from guard.api.mem0.door import Door
from guard.conversations import feedback
from guard.conversations.feedback import Giver, Rating
from guard.conversations.models import Receipt
from guard.errors import NotFound
from guard.intake import accepting, deleting, revising, waiting
from guard.intake.revising import Revision
from guard.memories import records, vault
from guard.memories.models import Memory, Status
from guard.recall import reading
from guard.screening.vocabulary import SourceClass
from guard.workspaces.access import Permission

_RATINGS = {"POSITIVE": Rating.HELPFUL, "NEGATIVE": Rating.IRRELEVANT, "VERY_NEGATIVE": Rating.WRONG}
_MESSAGES = {
    "UPDATE": "Memory updated successfully!",
    "NONE": "The memory is unchanged.",
    "HELD": "The update is held for review. Until then the memory is unchanged.",
    "BLOCKED": "The update was blocked. The memory is unchanged.",
    "PENDING": "The update is stored, and is still being screened.",
}


class Updating(Door):
    def update(self, items: Sequence[dict[str, Any]]) -> tuple[list[replies.Row], HTTPStatus]:
        found = [finding.standing(self.reader, item["memory_id"]) for item in items]
        finding.each_once(found)
        prepared = revising.prepare(self.caller, list(map(_revision, found, items)))
        ids = self.once(lambda: accepting.accept(self.caller, prepared))
        waiting.wait_for(records.pending(ids), self.wait_seconds())
        rows = [
            row | {"text": row["memory"], "message": _MESSAGES[row["event"]]}
            for row in replies.written(self.reader, ids)
        ]
        waits = any(row["event"] in ("HELD", "PENDING") for row in rows)
        return rows, HTTPStatus.ACCEPTED if waits else HTTPStatus.OK


def _revision(memory: Memory, changes: dict[str, Any]) -> Revision:
    said = vault.reveal_one(memory)
    content = evidence.without_own_label(memory, changes["text"]) if "text" in changes else said.content
    created_at = changes.get("timestamp") or replies.created_at(memory, said)
    tags = scopes.tags_of(said.metadata) | {"created_at": created_at.isoformat()}
    return Revision(
        memory,
        content,
        said.metadata | changes.get("metadata", {}) | {scopes.TAGS: tags},
        changes.get("timestamp") or (memory.stated_at if content == said.content else None),
        changes.get("expiration_date", memory.expires_at),
        SourceClass.EXTERNAL_TOOL if evidence.is_quoted_in(content) else SourceClass.SYSTEM,
    )


class OneMemory(Updating):
    requires = {"GET": Permission.READ, "PUT": Permission.WRITE, "DELETE": Permission.WRITE}

    def get(self, request: Request, id: str) -> Response:
        (item,) = reading.read(self.reader, [finding.standing(self.reader, id)], Receipt.Kind.FETCH)
        if item.write is None:
            raise NotFound("memory in use: it is withheld for review")
        return Response(replies.memory(item.memory, item.write))

    def put(self, request: Request, id: str) -> Response:
        rows, status = self.update([self.body(options.UpdateRequest) | {"memory_id": id}])
        if not rows:
            raise NotFound("memory")
        return Response(rows[0], status)

    def delete(self, request: Request, id: str) -> Response:
        finding.require_settled(self.reader, [finding.latest(self.reader, id).series], self.wait_seconds())
        linked, memory = self.query(options.DeleteQuery)["delete_linked"], finding.latest(self.reader, id)
        if memory.status == Status.DELETED:
            raise NotFound("memory in use: it is deleted")
        _, case = deleting.delete(self.caller, memory.id)
        if case:
            message = "The memory is more trusted than this key, so it stays until a reviewer agrees."
            return Response({"message": message, "event": "HELD", "case_id": case.id}, HTTPStatus.ACCEPTED)
        earlier = deletions.delete_earlier(self.caller, [memory.series]) if linked else 0
        return Response(
            {"message": "Memory deleted successfully!", "event": "DELETE", "cascade_count": earlier}
        )


class Batch(Updating):
    requires = {"PUT": Permission.WRITE, "DELETE": Permission.WRITE}

    def put(self, request: Request) -> Response:
        rows, status = self.update(self.body(options.BatchUpdateRequest)["memories"])
        done = sum(row["event"] == "UPDATE" for row in rows)
        rest = "" if done == len(rows) else f". {len(rows) - done} did not change: see results"
        return Response({"message": f"Successfully updated {done} memories{rest}", "results": rows}, status)

    def delete(self, request: Request) -> Response:
        items = self.body(options.BatchDeleteRequest)["memories"]
        found = {finding.latest(self.reader, item["memory_id"]) for item in items}
        if finding.require_settled(self.reader, [one.series for one in found], self.wait_seconds()):
            found = {finding.latest(self.reader, item["memory_id"]) for item in items}
        ids = [memory.id for memory in found if memory.status != Status.DELETED]
        deleted = deletions.delete_each(self.caller, ids)
        return deletions.outcome(f"Successfully deleted {len(deleted)} memories", deleted, ids)


class Feedback(Door):
    requires = {"POST": Permission.WRITE}

    def post(self, request: Request) -> Response:
        body = self.body(options.FeedbackRequest)
        memory = finding.standing(self.reader, body["memory_id"])
        giver = Giver.USER if self.caller.ceiling.rank >= SourceClass.USER_INPUT.rank else Giver.AGENT
        given = feedback.give(self.caller, memory.id, _RATINGS[body["feedback"]], giver)
        # Feedback holds no text, so the reason is not kept.
        return Response(
            {"id": given.id, "feedback": body["feedback"], "feedback_reason": None, "counts": given.counts}
        )
