"""What every console page shares: the member, their permission, rendering and refusals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Page
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect, push_url

from guard.audit.journal import record_refusal
from guard.console import counting, sidebar
from guard.errors import Forbidden, NotFound, Refusal
from guard.workspaces.access import Caller, Permission
from guard.workspaces.models import Member, Workspace

# The element that filter forms replace.
RESULTS = "results"
WITH_RESULTS = (
    "audit",
    "blocked",
    "conflicts",
    "decay",
    "graph",
    "memories",
    "playground",
    "queue",
    "skills",
)


@dataclass(frozen=True)
class Visit:
    request: HttpRequest
    member: Member
    caller: Caller

    @property
    def workspace(self) -> Workspace:
        return self.member.workspace

    @property
    def is_post(self) -> bool:
        return self.request.method == "POST"

    @property
    def can(self) -> dict[str, bool]:
        return {permission.value: self.caller.may(permission) for permission in Permission}

    def url(self, name: str, *args: object, query: Any = None) -> str:
        return reverse(f"console:{name}", args=[self.workspace.name, *args], query=query)

    def redirect(self, name: str, *args: object, query: Any = None) -> HttpResponse:
        return HttpResponseRedirect(self.url(name, *args, query=query), status=303)

    def page_of(self, rows: Any, default: int = 1) -> Page[Any]:
        return counting.page_of(rows, self.request.GET.get("page", default))

    def render(self, template: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
        """Render `template`, or only its results when a filter form asks for them."""
        context |= {"visit": self, "ws": self.workspace.name, "can": self.can}
        if self.request.htmx.target == RESULTS and template in WITH_RESULTS:  # type: ignore[attr-defined]
            return render(self.request, f"console/{template}_results.html", context, status=status)
        context |= sidebar.of(self.caller, self.member.user_id)
        return render(self.request, f"console/{template}.html", context, status=status)

    def note(self, refusal: Refusal) -> None:
        """Audit a refused change, or a refused look."""
        if self.is_post or isinstance(refusal, Forbidden):
            match = self.request.resolver_match
            record_refusal(self.caller.actor, refusal, match.view_name if match else None)


View = Callable[..., HttpResponse]


def page(permission: Permission, methods: Sequence[str] = ("GET",)) -> Callable[[View], View]:
    """Turn `view(visit, ...)` into a view for members of the workspace who have `permission`."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, workspace: str, **arguments: Any) -> HttpResponse:
            if not request.user.is_authenticated:
                return _to_sign_in(request)
            if request.method not in methods:
                return HttpResponseNotAllowed(methods)
            members = Member.objects.select_related("workspace", "user").filter(user_id=request.user.pk)
            # Postgres refuses a NUL even as a thing to look for.
            member = None if "\0" in workspace else members.filter(workspace__name=workspace).first()
            if member is None:
                return render(request, "404.html", status=NotFound.status)
            visit = Visit(request, member, Caller.of_member(member))
            try:
                visit.caller.require(permission)
                return view(visit, **arguments)
            except Refusal as refusal:
                visit.note(refusal)
                response = visit.render("error", {"refusal": refusal}, refusal.status)
                # An action's address cannot be reloaded, so it stays out of the history.
                return push_url(response, False) if visit.is_post else response

        guarded.permission = permission  # type: ignore[attr-defined]
        return guarded

    return decorate


def _to_sign_in(request: HttpRequest) -> HttpResponse:
    response = redirect_to_login(request.get_full_path() if request.method == "GET" else "/")
    # Followed in place, the sign-in page would appear inside a list.
    return HttpResponseClientRedirect(response["Location"]) if request.htmx else response  # type: ignore[attr-defined]
