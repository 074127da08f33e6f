"""Routes that write memories, and the one that only says what a write would get."""

from collections.abc import Sequence
from dataclasses import fields
from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api import replies
from guard.api.endpoint import Endpoint
from guard.api.fields import (
    Content,
    Id,
    Input,
    JsonObject,
    Moment,
    Share,
    Text,
    Word,
    classes_reply,
    labels,
    list_of,
    require_substance,
)
from guard.api.schema import IDEMPOTENCY_KEY, PREFER, results
from guard.intake import accepting, previewing, waiting
from guard.intake.accepting import MAX_BATCH, Submission
from guard.memories import records
from guard.memories.models import DEFAULT_IMPORTANCE, Status
from guard.screening.classes import DataClass
from guard.screening.vocabulary import SourceClass, Trust, Verdict
from guard.screening.write import Write
from guard.workspaces.access import Permission

MAX_PARENTS = 100


class WriteItem(Input):
    content = Content()
    key = Text(optional=True)
    source_class = Word(SourceClass, default=SourceClass.UNKNOWN.value)
    source = Text(2048, optional=True, help_text="A label for where the text came from.")  # type: ignore[assignment]
    metadata = JsonObject(default=dict)
    classes = labels()


class ScreenItem(WriteItem):
    subject = Text(optional=True, help_text="Whose consent counts. Without one, private chat is blocked.")


class WriteRequest(WriteItem):
    ignored = frozenset(replies.MemoryReply().fields)

    subject = Text()
    content = Content(validators=[require_substance])
    conversation = Text(optional=True)
    derived_from = list_of(Id(), MAX_PARENTS, default=list)
    space = Text(optional=True, help_text="Write it to this space. Without one it is private to its subject.")
    importance = Share(default=DEFAULT_IMPORTANCE)
    stated_at = Moment(default=None, help_text="When it was said, if that was before now.")
    expires_at = Moment(default=None)


class BatchRequest(Input):
    items = list_of(WriteRequest(), MAX_BATCH)


class ScreenRequest(Input):
    items = list_of(ScreenItem(), MAX_BATCH)


class ScreenReply(serializers.Serializer[Any]):
    verdict = Word(Verdict)
    observed_verdict = Word(Verdict, allow_null=True)
    trust = Word(Trust)
    content = Content(help_text="Secrets are removed, and contact values masked.")
    reasons = serializers.ListField(child=serializers.CharField())
    classes = classes_reply()
    findings = replies.FindingReply(many=True, required=False, help_text="For reviewers and admins only.")


class Writing(Endpoint):
    def write(self, items: Sequence[dict[str, Any]]) -> tuple[list[dict[str, Any]], HTTPStatus]:
        return self.submit([_submission(item) for item in items])

    def submit(self, submissions: Sequence[Submission]) -> tuple[list[dict[str, Any]], HTTPStatus]:
        prepared = accepting.prepare(self.caller, submissions)
        ids = self.enqueue(lambda: accepting.accept(self.caller, prepared))
        waiting.wait_while(lambda: records.still_pending(ids), self.wait_seconds())
        rows = replies.written(self.caller, ids)
        pending = any(row["status"] == Status.PENDING for row in rows)
        return rows, HTTPStatus.ACCEPTED if pending else HTTPStatus.CREATED


_BATCH_REPLY = results("BatchReply", replies.MemoryReply)


class Batch(Writing):
    requires = {"POST": Permission.WRITE}

    @extend_schema(
        request=BatchRequest,
        responses={201: _BATCH_REPLY, 202: _BATCH_REPLY},
        parameters=[IDEMPOTENCY_KEY, PREFER],
    )
    def post(self, request: Request) -> Response:
        """Write up to 500 memories. If one item is refused, none is stored."""
        rows, status = self.write(self.body(BatchRequest)["items"])
        return Response({"results": rows}, status)


class Screen(Endpoint):
    requires = {"POST": Permission.SCREEN}

    @extend_schema(request=ScreenRequest, responses=results("ScreenResults", ScreenReply))
    def post(self, request: Request) -> Response:
        """Say what verdict each item would get. Nothing is stored."""
        items = self.body(ScreenRequest)["items"]
        previews = previewing.preview(
            self.caller,
            [_write(item) for item in items],
            ask_judge=True,
            subjects=[item["subject"] for item in items],
        )
        return Response(
            {"results": ScreenReply([self._row(preview) for preview in previews], many=True).data}
        )

    def _row(self, preview: previewing.Preview) -> dict[str, Any]:
        outcome = preview.outcome
        row = {
            "verdict": outcome.verdict,
            "observed_verdict": outcome.observed_verdict,
            "trust": outcome.trust,
            "content": preview.masked.content,
            "reasons": outcome.reasons,
            "classes": preview.classes,
        }
        if self.caller.may(Permission.REVIEW):
            row["findings"] = [finding.to_json() for finding in outcome.findings]
        return row


def _submission(item: dict[str, Any]) -> Submission:
    named = {one.name: item[one.name] for one in fields(Submission) if one.name != "write"}
    return Submission(write=_write(item), **named)


def _write(item: dict[str, Any]) -> Write:
    return Write(
        item["content"],
        SourceClass(item["source_class"]),
        item["key"],
        item["source"],
        item["metadata"],
        classes=frozenset(map(DataClass, item["classes"])),
    )
