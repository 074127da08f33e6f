from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView

from guard.api import containment, conversations, docs, memories, oversight, problems, reviews, writes

app_name = "api"

V1 = [
    path("memories/", memories.Memories.as_view(), name="memories"),
    path("memories/batch/", writes.Batch.as_view(), name="batch"),
    path("memories/<uuid:id>/", memories.OneMemory.as_view(), name="memory"),
    path("memories/<uuid:id>/restore/", memories.Restore.as_view(), name="restore"),
    path("memories/<uuid:id>/versions/", memories.Versions.as_view(), name="versions"),
    path("memories/<uuid:id>/receipts/", memories.Receipts.as_view(), name="receipts"),
    path("recall/", memories.Recall.as_view(), name="recall"),
    path("context/", containment.Context.as_view(), name="context"),
    path("checks/", containment.Checks.as_view(), name="checks"),
    path("turns/", conversations.Turns.as_view(), name="turns"),
    path("claims/", conversations.Claims.as_view(), name="claims"),
    path("claims/<uuid:id>/confirm/", conversations.Answer.as_view(confirmed=True), name="confirm"),
    path("claims/<uuid:id>/deny/", conversations.Answer.as_view(), name="deny"),
    path("screen/", writes.Screen.as_view(), name="screen"),
    path("reviews/", reviews.Reviews.as_view(), name="reviews"),
    path("reviews/groups/", reviews.Groups.as_view(), name="review-groups"),
    path("reviews/bulk/", reviews.Bulk.as_view(), name="review-bulk"),
    path("reviews/<uuid:id>/", reviews.Review.as_view(), name="review"),
    path("reviews/<uuid:id>/approve/", reviews.Approve.as_view(), name="approve"),
    path("reviews/<uuid:id>/keep/", reviews.Keep.as_view(), name="keep"),
    path("reviews/<uuid:id>/reject/", reviews.Reject.as_view(), name="reject"),
    path("reviews/<uuid:id>/escalate/", reviews.Escalate.as_view(), name="escalate"),
    path("reviews/<uuid:id>/claim/", reviews.Claim.as_view(), name="claim"),
    path("reviews/<uuid:id>/release/", reviews.Release.as_view(), name="release"),
    path("reviews/<uuid:id>/undo/", reviews.Undo.as_view(), name="undo"),
    path("policy/", oversight.CurrentPolicy.as_view(), name="policy"),
    path("policy/forecast/", oversight.Forecast.as_view(), name="forecast"),
    path("policy/precision/", oversight.Precision.as_view(), name="precision"),
    path("judge/", oversight.CurrentJudge.as_view(), name="judge"),
    path("audit/verify/", oversight.Verify.as_view(), name="audit-verify"),
    path("audit/events/", oversight.Events.as_view(), name="audit-events"),
]

urlpatterns = [
    path("v1/", include(V1)),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", docs.Docs.as_view(), name="docs"),
    re_path(r"^v1/", problems.no_route),
]
