"""Routes for reviewers: the same queue and decisions as the console."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar
from uuid import UUID

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.api import replacements, replies
from guard.api.endpoint import Endpoint
from guard.api.fields import Content, Id, Input, Moment, PageQuery, Text, Word, list_of, require_substance
from guard.api.schema import IDEMPOTENCY_KEY, results
from guard.conversations import excerpts
from guard.errors import Conflict
from guard.intake import briefs, deciding, undoing
from guard.intake.deciding import MAX_REASON_LENGTH, RULINGS, Choice
from guard.recall.reading import Reading
from guard.review import cases, handling, queue, signatures
from guard.review.models import OPEN, Case, Ruling
from guard.screening.vocabulary import SourceClass, Stakes
from guard.workspaces.access import Caller, Permission

Method = TypeVar("Method", bound=Callable[..., Any])

MAX_BULK = 500


class GroupQuery(Input):
    stakes = Word(Stakes, default="")
    reason = Text(optional=True, help_text="A reason code, such as `claim.payment`.")
    source = Text(optional=True)  # type: ignore[assignment]
    source_class = Word(SourceClass, default="")
    subject = Text(optional=True)
    group = Text(optional=True)
    assignment = Word(queue.ASSIGNMENTS, default="")
    limit = serializers.IntegerField(min_value=1, max_value=500, default=100)


class CaseQuery(GroupQuery, PageQuery):
    status = Word([OPEN, *Ruling.values, "all"], default=OPEN)
    memory_id = Id(required=False)


class ReasonRequest(Input):
    reason = Text(MAX_REASON_LENGTH, optional=True)


class DecisionRequest(ReasonRequest):
    whole_group = serializers.BooleanField(
        default=False, help_text="Decide the group's other open cases too."
    )
    seen_at = Moment(required=False, help_text="With `whole_group`: leave the cases opened after this.")


class ApprovalRequest(DecisionRequest):
    content = Content(required=False, validators=[require_substance])
    replace_more_trusted = serializers.BooleanField(default=False)


class BulkRequest(DecisionRequest):
    action = Word(RULINGS)
    ids = list_of(Id(), MAX_BULK, allow_empty=False)


class ClaimRequest(Input):
    take_over = serializers.BooleanField(default=False)


class DecisionReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    by = serializers.CharField()
    reason = serializers.CharField()
    at = serializers.DateTimeField()


class SignatureReply(serializers.Serializer[Any]):
    by = serializers.CharField()
    ruling = Word([Ruling.APPROVED, Ruling.KEPT])
    reason = serializers.CharField()
    content = Content(
        allow_null=True, help_text="The signer's edit. To second it, approve with this `content`."
    )
    at = serializers.DateTimeField()


class ExcerptReply(serializers.Serializer[Any]):
    turn_id = serializers.UUIDField(source="turn.id")
    conversation = serializers.CharField(source="turn.conversation")
    role = serializers.CharField(source="turn.role")
    name = serializers.CharField()
    text = serializers.CharField(source="matched")
    basis = serializers.CharField(help_text="value, name, wording or meaning")
    asserted = serializers.BooleanField(help_text="These are the user's own words.")


class CaseReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    memory_id = serializers.UUIDField()
    kind = Word(Case.Kind.values)
    status = Word([OPEN, *Ruling.values])
    subject = serializers.CharField()
    consequence = serializers.CharField()
    rule = serializers.CharField()
    withheld = serializers.CharField(
        allow_null=True, help_text="Why this key gets no text, and cannot approve."
    )
    reason = serializers.CharField()
    stakes = Word(Stakes)
    group = serializers.CharField()
    needs_check = serializers.BooleanField(
        help_text="Approving needs a `reason` that says how it was checked."
    )
    content_hash = serializers.CharField()
    claimed_by = serializers.CharField(allow_null=True)
    escalated_by = serializers.CharField(allow_null=True)
    escalation_note = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField(allow_null=True)
    decision = DecisionReply(allow_null=True)
    signature = SignatureReply(
        allow_null=True, help_text="The first approval, where the policy asks for two."
    )
    edited_memory_id = serializers.UUIDField(allow_null=True)
    memory = replies.MemoryReply()
    turns = ExcerptReply(many=True, help_text="The parts of turns that the memory was traced to.")
    would_replace = replacements.ReplacementReply(
        required=False, allow_null=True, help_text="Only where one case is fetched."
    )


class GroupReply(serializers.Serializer[Any]):
    id = serializers.CharField()
    cases = serializers.IntegerField()
    subjects = serializers.IntegerField()
    oldest = serializers.DateTimeField()
    escalated = serializers.BooleanField()
    lead = CaseReply()


class Reviews(Endpoint):
    requires = {"GET": Permission.REVIEW}

    @extend_schema(
        operation_id="reviews_list",
        parameters=[CaseQuery],
        responses=results("CasePage", CaseReply, paged=True),
    )
    def get(self, request: Request) -> Response:
        """List cases, newest first; the open ones unless `status` says otherwise."""
        query = self.query(CaseQuery)
        limit, memory_id, _ = query.pop("limit"), query.pop("memory_id", None), query.pop("cursor")
        query["status"] = "" if query["status"] == "all" else query["status"]
        rows = queue.matching(self.caller, queue.Filters(**query)).select_related("decision")
        found, next_page = self.page(
            rows.filter(target_id=memory_id) if memory_id else rows, "-created_at", limit
        )
        return Response({"results": _render(self.caller, found), "next": next_page})


class Groups(Endpoint):
    requires = {"GET": Permission.REVIEW}

    @extend_schema(parameters=[GroupQuery], responses=results("Groups", GroupReply))
    def get(self, request: Request) -> Response:
        """The top of the queue: open cases grouped by source and value, ranked by stakes, reach and age."""
        query = self.query(GroupQuery)
        limit = query.pop("limit")
        rows = queue.matching(self.caller, queue.Filters(**query))
        groups = queue.groups(rows, list(queue.ranked(rows)[:limit]), samples=1)
        leads = _rows(self.caller, [group.lead for group in groups])
        shown = [vars(group) | {"lead": lead} for group, lead in zip(groups, leads, strict=True)]
        return Response({"results": GroupReply(shown, many=True).data})


class Review(Endpoint):
    requires = {"GET": Permission.REVIEW}

    @extend_schema(responses=CaseReply)
    def get(self, request: Request, id: UUID) -> Response:
        """Fetch one case with the held text and the findings."""
        (row,) = _rows(self.caller, [cases.get(self.caller, id)], with_replacements=True)
        return Response(CaseReply(row).data)


class CaseAction(Endpoint):
    requires = {"POST": Permission.REVIEW}

    def decide(self, id: UUID, ruling: Ruling, body: dict[str, Any]) -> Response:
        edit = deciding.prepare_edit(self.caller, id, body.pop("content")) if "content" in body else None
        self.once(lambda: [deciding.decide(self.caller, [id], Choice(ruling, **body), edit).id])
        return _one(self.caller, id)


def _documented(request: type[Input] | None) -> Callable[[Method], Method]:
    return extend_schema(request=request, responses=CaseReply, parameters=[IDEMPOTENCY_KEY])


class Approve(CaseAction):
    @_documented(ApprovalRequest)
    def post(self, request: Request, id: UUID) -> Response:
        """Make the write active as `verified`. With `content`, that text is stored in its stead.

        Where the policy asks for two people, the first approval leaves the case open, with a `signature`.
        """
        return self.decide(id, Ruling.APPROVED, self.body(ApprovalRequest))


class Keep(CaseAction):
    @_documented(DecisionRequest)
    def post(self, request: Request, id: UUID) -> Response:
        """Make the write active as untrusted evidence."""
        return self.decide(id, Ruling.KEPT, self.body(DecisionRequest))


class Reject(CaseAction):
    @_documented(DecisionRequest)
    def post(self, request: Request, id: UUID) -> Response:
        """Reject the write. `reason` is required."""
        return self.decide(id, Ruling.REJECTED, self.body(DecisionRequest))


class Escalate(CaseAction):
    @_documented(ReasonRequest)
    def post(self, request: Request, id: UUID) -> Response:
        """Leave the case to an admin. `reason` is required."""
        reason = self.body(ReasonRequest)["reason"]
        self.once(lambda: [handling.escalate(self.caller, id, reason).id])
        return _one(self.caller, id)


class Claim(CaseAction):
    @_documented(ClaimRequest)
    def post(self, request: Request, id: UUID) -> Response:
        """Keep other reviewers off the case for 30 minutes."""
        take_over = self.body(ClaimRequest)["take_over"]
        self.once(lambda: [handling.claim(self.caller, id, take_over=take_over).id])
        return _one(self.caller, id)


class Release(CaseAction):
    @_documented(None)
    def post(self, request: Request, id: UUID) -> Response:
        """Give up a claim."""
        self.once(lambda: [handling.release(self.caller, id).id])
        return _one(self.caller, id)


class Undo(CaseAction):
    @_documented(None)
    def post(self, request: Request, id: UUID) -> Response:
        """Take back the decision that closed this case, with every other case that it closed.

        On an open case, take back its first approval.
        """
        self.once(lambda: self._undo(id))
        return _one(self.caller, id)

    def _undo(self, id: UUID) -> list[UUID]:
        case = cases.get(self.caller, id)
        signature = signatures.of(case.workspace_id, [case]).get(id)
        if (decision_id := case.decision_id or (signature.decision_id if signature else None)) is None:
            raise Conflict("not_decided", "This case is open, so there is nothing to undo.")
        return [case.id for case in undoing.undo(self.caller, decision_id)]


class Bulk(CaseAction):
    @extend_schema(
        request=BulkRequest, responses=results("BulkReply", CaseReply), parameters=[IDEMPOTENCY_KEY]
    )
    def post(self, request: Request) -> Response:
        """Decide up to 500 cases, all or none. Payment and routing details cannot be approved here."""
        body = self.body(BulkRequest)
        ids = body.pop("ids")
        choice = Choice(RULINGS[body.pop("action")], **body, in_bulk=True)
        self.once(lambda: [deciding.decide(self.caller, ids, choice).id])
        found = cases.visible(self.caller).select_related("decision").in_bulk(ids)
        return Response({"results": _render(self.caller, [found[id_] for id_ in ids if id_ in found])})


def _one(caller: Caller, case_id: UUID) -> Response:
    return Response(_render(caller, [cases.get(caller, case_id)])[0])


def _render(caller: Caller, found: Sequence[Case]) -> list[dict[str, Any]]:
    return list(CaseReply(_rows(caller, found), many=True).data)


def _rows(caller: Caller, found: Sequence[Case], *, with_replacements: bool = False) -> list[dict[str, Any]]:
    briefed = briefs.briefs(caller, found)
    memories = replies.memories(
        caller,
        [
            Reading(brief.memory, None if brief.closed else brief.write, closed=brief.closed)
            for brief in briefed
        ],
    )
    turns = excerpts.of_memories([brief.memory.id for brief in briefed], caller)
    return [
        _case(brief)
        | {"memory": memory, "turns": turns[brief.memory.id]}
        | ({"would_replace": replacements.of(caller, brief)} if with_replacements else {})
        for brief, memory in zip(briefed, memories, strict=True)
    ]


def _case(brief: briefs.Brief) -> dict[str, Any]:
    case, decision, signature = brief.case, brief.case.decision, brief.signature
    return vars(case) | {
        "memory_id": case.target_id,
        "consequence": brief.consequence,
        "rule": brief.rule,
        "withheld": brief.withheld or None,
        "claimed_by": case.claimant(timezone.now()) or None,
        "escalated_by": case.escalated_by_name or None,
        "escalation_note": brief.note(case.sealed_escalation_note) or None,
        "edited_memory_id": case.edit_id,
        "signature": signature
        and {
            "by": signature.signer_name,
            "ruling": signature.ruling,
            "reason": brief.signed_note,
            "content": brief.signed_edit,
            "at": signature.created_at,
        },
        "decision": decision
        and {
            "id": decision.id,
            "by": decision.decider_name,
            "reason": brief.note(decision.sealed_reason),
            "at": decision.created_at,
        },
    }
