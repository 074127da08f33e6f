"""Routes for reviewers of skills: sign, comment, roll back and export."""

from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api import skill_replies
from guard.api.endpoint import Endpoint
from guard.api.fields import Input, PageQuery, Text
from guard.api.schema import IDEMPOTENCY_KEY, results
from guard.api.skill_replies import SkillReply, SkillSummary
from guard.skills import history, records, signing
from guard.skills.models import Act, Version
from guard.skills.signing import MAX_COMMENT_LENGTH, Comment
from guard.workspaces.access import Permission


class RemarkRequest(Input):
    comment = Text(MAX_COMMENT_LENGTH)


class CommentRequest(RemarkRequest):
    file = Text(optional=True)
    line = serializers.IntegerField(min_value=0, default=0)


class SignatureRequest(Input):
    content_hash = Text(help_text="Of the version as you read it.")
    comment = Text(MAX_COMMENT_LENGTH, optional=True)


class Deciding(Endpoint):
    requires = {"POST": Permission.REVIEW}

    def reply(self, version: Version) -> Response:
        return Response(skill_replies.whole(self.caller, version))


class Approve(Deciding):
    @extend_schema(request=SignatureRequest, responses=SkillReply)
    def post(self, request: Request, id: UUID) -> Response:
        """Sign a held version. It goes live with the last signature that the policy asks for."""
        body = self.body(SignatureRequest)
        return self.reply(signing.approve(self.caller, id, body["content_hash"], Comment(body["comment"])))


class TurnDown(Deciding):
    act = Act.REJECTED

    @extend_schema(request=RemarkRequest, responses=SkillReply)
    def post(self, request: Request, id: UUID) -> Response:
        """Close the review of a held version. Its author can read the comment."""
        said = Comment(self.body(RemarkRequest)["comment"])
        return self.reply(signing.turn_down(self.caller, id, self.act, said))


class Comments(Deciding):
    @extend_schema(request=CommentRequest, responses=SkillReply, parameters=[IDEMPOTENCY_KEY])
    def post(self, request: Request, id: UUID) -> Response:
        """Comment on a version, or on one of its lines."""
        body = self.body(CommentRequest)
        said = Comment(body["comment"], body["file"], body["line"])
        self.once(lambda: [signing.comment(self.caller, id, said).id])
        return self.reply(records.get(self.caller, id))


class RollBack(Deciding):
    @extend_schema(request=None, responses=SkillReply)
    def post(self, request: Request, id: UUID) -> Response:
        """Make this version live again. It must have passed the gates."""
        return self.reply(signing.roll_back(self.caller, id))


class Retire(Deciding):
    @extend_schema(request=None, responses=SkillReply)
    def post(self, request: Request, id: UUID) -> Response:
        """Take the live version out of use, with nothing in its place."""
        return self.reply(signing.retire(self.caller, id))


class Versions(Endpoint):
    requires = {"GET": Permission.REVIEW}

    @extend_schema(parameters=[PageQuery], responses=results("SkillVersions", SkillSummary, paged=True))
    def get(self, request: Request, id: UUID) -> Response:
        """Every version of this version's skill, newest first, each with its success rate."""
        versions = records.named(self.caller, records.get(self.caller, id).name)
        found, following = self.page(versions, "-number", self.query(PageQuery)["limit"])
        shown = SkillSummary(skill_replies.summaries(self.caller, found), many=True)
        return Response({"results": shown.data, "next": following})


class History(Endpoint):
    requires = {"GET": Permission.REVIEW}

    @extend_schema(responses={(200, history.MEDIA_TYPE): OpenApiTypes.BINARY})
    def get(self, request: Request) -> HttpResponse:
        """The registry's history as a git bundle. Open it with `git clone skills.bundle`."""
        return HttpResponse(history.export(self.caller), headers=history.HEADERS)
