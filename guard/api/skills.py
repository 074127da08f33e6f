"""Routes for agents: submit, list, search and fetch skills, and report how they fared."""

from http import HTTPStatus
from typing import Any
from uuid import UUID

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api import skill_replies
from guard.api.endpoint import Endpoint
from guard.api.fields import Content, Flag, Id, Input, PageQuery, Text, Word, labels, list_of
from guard.api.parsing import read_bytes
from guard.api.schema import IDEMPOTENCY_KEY, PREFER, results
from guard.api.skill_replies import SkillReply, SkillSummary
from guard.api.writes import MAX_PARENTS
from guard.errors import Invalid, NotFound
from guard.intake import waiting
from guard.screening.classes import DataClass
from guard.screening.skill import archives, structured
from guard.screening.skill.bundle import Bundle
from guard.screening.skill.manifest import MAX_DESCRIPTION_LENGTH, MAX_NAME_LENGTH
from guard.screening.vocabulary import SourceClass
from guard.skills import outcomes, records, serving, submitting
from guard.skills.models import SkillStatus, Version
from guard.workspaces.access import Permission

MAX_STEPS = 500
MAX_TOOLS = 100
ZIP_TYPES = ("application/zip", "application/x-zip-compressed", "application/octet-stream")
_STRUCTURED = ("name", "description", "steps", "trigger", "permission_tier", "tools_used")


@extend_schema_field({"type": "object", "additionalProperties": {"type": "string"}})
class Files(Content):
    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict) or not data or not all(isinstance(text, str) for text in data.values()):
            raise serializers.ValidationError("Must be an object that gives the text for each path.")
        return data


@extend_schema_field({"type": ["string", "object"]})
class Step(Content):
    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, str | dict) or not data:
            raise serializers.ValidationError("Must be a text or an object, and not empty.")
        return super().to_internal_value(data)


@extend_schema_field({"type": ["string", "integer"]})
class TierName(Text):
    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(str(data) if type(data) is int else data)


class Provenance(Input):
    source_class = Word(SourceClass, default=SourceClass.UNKNOWN.value)
    source = Text(2048, optional=True, help_text="A label for where it came from.")  # type: ignore[assignment]
    subject = Text(optional=True, help_text="For whom the agent worked when it learnt this.")
    conversation = Text(optional=True)


class ZipQuery(Provenance):
    classes = Word(DataClass, required=False, help_text="Repeat it for each class.")


class SkillRequest(Provenance):
    derived_from = list_of(Id(), MAX_PARENTS, default=list, help_text="Memories and skill versions.")
    classes = labels()
    files = Files(required=False, help_text="The Agent Skills form. The other form is the fields below.")
    name = Text(MAX_NAME_LENGTH, required=False)
    description = Text(MAX_DESCRIPTION_LENGTH, required=False)
    trigger = Text(MAX_DESCRIPTION_LENGTH, required=False, allow_blank=True)
    steps = list_of(Step(), MAX_STEPS, required=False, allow_empty=False)
    permission_tier = TierName(MAX_NAME_LENGTH, required=False)
    tools_used = list_of(Text(100), MAX_TOOLS, required=False)

    def validate_name(self, name: str) -> str:
        if not structured.NAME.fullmatch(name):
            raise serializers.ValidationError("Must match ^[a-z0-9_]+$.")
        return name

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        if "files" in data and (mixed := [name for name in _STRUCTURED if name in data]):
            raise serializers.ValidationError(
                f"Send files or the structured form, not files with {mixed[0]}."
            )
        if "files" not in data and (missing := [name for name in _STRUCTURED[:3] if name not in data]):
            raise serializers.ValidationError(
                f"Send files, or the structured form, which lacks {missing[0]}."
            )
        return data


class ReaderQuery(Input):
    subject = Text(optional=True)
    conversation = Text(
        optional=True, help_text="For the receipt. Only outcomes that have one end probation."
    )


class SkillQuery(PageQuery, ReaderQuery):
    query = Text(2000, optional=True, help_text="Search the live skills, best first, on one page.")
    status = Word([*SkillStatus.values, "all"], default=SkillStatus.ACTIVE.value)


class OutcomeRequest(Input):
    receipt = Id(help_text="From the fetch of this version.")
    success = Flag()


class Skills(Endpoint):
    requires = {"GET": Permission.READ, "POST": Permission.WRITE}

    @extend_schema(
        operation_id="skills_list",
        parameters=[SkillQuery],
        responses=results("Skills", SkillSummary, paged=True, receipt=serializers.UUIDField(allow_null=True)),
    )
    def get(self, request: Request) -> Response:
        """List or search live skills. Other statuses are for reviewers, and for a key's own submissions."""
        asked = self.query(SkillQuery)
        scores: dict[Version, float] = {}
        if asked["query"]:
            if asked["status"] != SkillStatus.ACTIVE or asked["cursor"]:
                raise Invalid("invalid", "query searches live skills, and takes no status or cursor.")
            scores = dict(serving.search(self.caller, asked["query"], asked["limit"]))
            found, following = list(scores), None
        else:
            rows = records.visible(self.caller)
            rows = rows if asked["status"] == "all" else rows.filter(status=asked["status"])
            found, following = self.page(rows, "-sequence", asked["limit"])
        found, receipt = serving.listed(self.caller, found, _reader(asked))
        shown = skill_replies.summaries(self.caller, found)
        for row, version in zip(shown, found, strict=True):
            row |= {"score": round(scores[version], 4)} if scores else {}
        return Response(
            {
                "results": SkillSummary(shown, many=True).data,
                "next": following,
                "receipt": receipt and receipt.id,
            }
        )

    @extend_schema(
        request={"application/json": SkillRequest, "application/zip": OpenApiTypes.BINARY},
        responses={201: SkillReply, 202: SkillReply},
        parameters=[IDEMPOTENCY_KEY, PREFER, ZipQuery],
    )
    def post(self, request: Request) -> Response:
        """Submit a skill of up to 1 MB to the five gates. With a zip, the other fields go in the query."""
        bundle, given = self._zipped() if request.content_type in ZIP_TYPES else self._sent()
        given["source_class"] = SourceClass(given["source_class"])
        given["classes"] = [DataClass(name) for name in given["classes"]]
        prepared = submitting.prepare(self.caller, submitting.Submission(bundle, **given))
        ids = self.enqueue(lambda: [submitting.accept(self.caller, prepared)])
        waiting.wait_for(records.pending(ids), self.wait_seconds())
        version = records.get(self.caller, ids[0])
        pending = version.status == SkillStatus.PENDING
        status = HTTPStatus.ACCEPTED if pending else HTTPStatus.CREATED
        return Response(skill_replies.whole(self.caller, version), status)

    def _zipped(self) -> tuple[Bundle, dict[str, Any]]:
        given, bundle = self.query(ZipQuery), archives.from_zip(read_bytes(self.request._request))
        given["classes"] = labels().run_validation(self.request.query_params.getlist("classes"))
        # What an Idempotency-Key stands for.
        self.json = given | {"zip": bundle.digest}
        return bundle, given

    def _sent(self) -> tuple[Bundle, dict[str, Any]]:
        if self.request.query_params:
            raise Invalid("invalid", "With JSON, every field goes in the body.")
        given = self.body(SkillRequest)
        if "files" in given:
            return Bundle.of(given.pop("files")), given
        return structured.convert(**{name: given.pop(name) for name in _STRUCTURED if name in given}), given


class Fetching(Endpoint):
    requires = {"GET": Permission.READ}

    def fetch(self, version: Version | None) -> Response:
        reader = _reader(self.query(ReaderQuery))
        if version is None:
            raise NotFound("live skill")
        return Response(
            skill_replies.whole(self.caller, version, serving.fetch(self.caller, version, reader))
        )


class OneVersion(Fetching):
    @extend_schema(operation_id="skills_version", parameters=[ReaderQuery], responses=SkillReply)
    def get(self, request: Request, id: UUID) -> Response:
        """A version. Its files come with a receipt if it is live, and otherwise only to reviewers."""
        return self.fetch(records.get(self.caller, id))


class LiveSkill(Fetching):
    @extend_schema(operation_id="skills_fetch", parameters=[ReaderQuery], responses=SkillReply)
    def get(self, request: Request, name: str) -> Response:
        """The live version of a skill, with its files and a receipt."""
        return self.fetch(records.named(self.caller, name).filter(status=SkillStatus.ACTIVE).first())


class Outcomes(Endpoint):
    requires = {"POST": Permission.WRITE}

    @extend_schema(request=OutcomeRequest, responses={201: SkillSummary})
    def post(self, request: Request, id: UUID) -> Response:
        """Say how one use went. It never raises trust. A later report on one receipt replaces the earlier."""
        body = self.body(OutcomeRequest)
        version = outcomes.report(self.caller, id, body["receipt"], succeeded=body["success"])
        return Response(
            SkillSummary(skill_replies.summaries(self.caller, [version])[0]).data, HTTPStatus.CREATED
        )


def _reader(asked: dict[str, Any]) -> serving.Reader:
    return serving.Reader(asked["subject"], asked["conversation"])
