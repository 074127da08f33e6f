"""What the Mem0 routes share, and the two that touch no memory."""

from dataclasses import replace
from http import HTTPStatus
from typing import Any, NoReturn

from rest_framework.request import Request
from rest_framework.response import Response

from guard.api import problems
from guard.api.endpoint import Endpoint
from guard.errors import Invalid, Refusal, Unprocessable
from guard.workspaces.access import Caller, Permission
from guard.workspaces.models import Role

_FEATURES = {
    "exports": "memory exports",
    "summary": "summaries",
    "profile": "profiles",
    "profiles": "profiles",
    "webhooks": "webhooks",
    "orgs": "project settings and members",
    "event": "events",
    "events": "events",
}


class Door(Endpoint):
    # Mem0's client is the reference for these routes.
    schema = None
    schemes = ("token", "bearer")
    # The client cannot poll, and waits for five minutes itself.
    default_wait_seconds = 30

    @property
    def reader(self) -> Caller:
        """What is read here goes into prompts, so even a reviewer's key reads as an agent's."""
        return replace(self.caller, role=Role.AGENT)

    def render_refusal(self, refusal: Refusal) -> Any:
        # The client takes any 403 for a bad key. The audit event keeps the true status.
        if refusal.status == HTTPStatus.FORBIDDEN:
            refusal = Unprocessable(refusal.code, refusal.detail, **refusal.extra)
        response = problems.render(refusal)
        # It reads `detail` under no other media type.
        response["Content-Type"] = "application/json"
        return response

    def parameters(self) -> dict[str, str]:
        for name, values in self.request.query_params.lists():
            if len(values) > 1:
                raise Invalid("invalid", f"{name[:100]}: Give one value.")
            if "\0" in values[0]:
                raise Invalid("nul_character", "A NUL character (U+0000) is not allowed.")
        return self.request.query_params.dict()


class Ping(Door):
    requires = {"GET": Permission.READ}

    def get(self, request: Request) -> Response:
        """The client does not start without an organisation and a project. Both are the workspace."""
        workspace = self.caller.workspace_id
        return Response({"status": "ok", "org_id": workspace, "project_id": workspace, "user_email": None})


class Unsupported(Door):
    requires = dict.fromkeys(("GET", "POST", "PUT", "PATCH", "DELETE"), Permission.READ)

    def get(self, request: Request, route: str) -> NoReturn:
        raise unsupported(route)

    post = put = patch = delete = get


def unsupported(route: str) -> Invalid:
    """Not 404, which the client reports as a missing memory."""
    features = (_FEATURES[part] for part in route.split("/") if part in _FEATURES)
    name = next(features, f"the route /{route[:100]}")
    return Invalid("unsupported", f"MemGuard's Mem0 routes do not support {name}.")
