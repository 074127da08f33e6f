"""What the OpenAPI schema says of every route."""

from typing import TYPE_CHECKING, Any, cast

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, inline_serializer
from rest_framework import serializers

if TYPE_CHECKING:
    # DRF imports this module while it defines its own views.
    from guard.api.endpoint import Endpoint

IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key", str, "header", description="Repeats within 24 hours get the first request's result."
)
PREFER = OpenApiParameter(
    "Prefer", str, "header", description="`wait=N` seconds (5; up to 60), or `respond-async`."
)


class Problem(serializers.Serializer[Any]):
    type = serializers.CharField()
    title = serializers.CharField()
    status = serializers.IntegerField()
    detail = serializers.CharField()
    code = serializers.CharField()


class Schema(AutoSchema):
    def get_auth(self) -> list[Any]:
        return [{"apiKey": []}]

    def get_description(self) -> str:  # type: ignore[override]
        permission = cast("Endpoint", self.view).requires[self.method]
        return f"{super().get_description()}\n\nNeeds the `{permission}` permission."

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        problem = self._get_response_for_code(Problem, "default", ["application/problem+json"])  # type: ignore[no-untyped-call]
        return super()._get_response_bodies(direction) | {"default": problem | {"description": "A refusal."}}


def results(name: str, item: type[serializers.Serializer[Any]], *, paged: bool = False, **extra: Any) -> Any:
    """The schema of a reply that holds a list."""
    if paged:
        extra["next"] = serializers.URLField(allow_null=True)
    return inline_serializer(name, {"results": item(many=True), **extra})
