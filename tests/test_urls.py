"""Walk every route that the root URLconf has, whoever added it.

Who may do what is pinned by the tables in api/test_access.py and console/test_permissions.py.
This holds each route to what it declares, and fails on one that declares nothing.
"""

import re
from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid4

import pytest
from django.apps import apps
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.test import Client
from django.urls import URLResolver, get_resolver, include, path, resolve
from rest_framework.views import APIView

from guard.api.endpoint import Endpoint
from guard.workspaces import invitations
from guard.workspaces.access import Audience, Caller, Permission
from guard.workspaces.models import MEMBER_ROLES, Member, Role
from tests.tenant import WAIVER

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
MARK = "zq-private"
PARAMETER = re.compile(r"<(?:(\w+):)?(\w+)>")
# Whatever is added here is open to the world.
PUBLIC = {
    *("healthz", "readyz", "api/schema/", "api/docs/", "api/v1/", "sign-in/", "sign-out/"),
    "api/schema/export/",
    "metrics",  # it asks for a token of its own
    *("password/reset/", "password/reset/<str:uidb36>/<str:key>/", "join/<str:token>/"),
}


@dataclass(frozen=True)
class Route:
    pattern: str
    view: Any

    @property
    def declared(self):
        """A permission for each method of an API route, one for a console page, or else an audience."""
        owner = getattr(self.view, "view_class", self.view)
        if isinstance(owner, type) and issubclass(owner, Endpoint):
            requires = getattr(owner, "requires", {})
            return (
                requires if requires and all(isinstance(p, Permission) for p in requires.values()) else None
            )
        if isinstance(permission := getattr(self.view, "permission", None), Permission):
            return permission
        audience = getattr(self.view, "audience", None) or getattr(owner, "audience", None)
        return audience if isinstance(audience, Audience) else None

    def url(self, workspace, id_=None):
        def fill(match):
            kinds = {"uuid": str(id_ or uuid4()), "int": "1"}
            return workspace.name if match[2] == "workspace" else kinds.get(match[1], "unheard-of")

        url = "/" + PARAMETER.sub(fill, self.pattern)
        assert resolve(url).func is self.view, f"{url} does not reach {self.pattern}"
        return url


def routes(patterns, prefix=""):
    for entry in patterns:
        pattern = prefix + str(entry.pattern).removeprefix("^").removesuffix("$")
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, pattern)
        else:
            yield Route(pattern, entry.callback)


def require_declared(patterns):
    undeclared = [route.pattern for route in routes(patterns) if route.declared is None]
    assert not undeclared, f"These routes declare no permission and no audience: {undeclared}"


def declaring(kind):
    return [route for route in routes(get_resolver().url_patterns) if isinstance(route.declared, kind)]


def client(secret=None):
    return Client(headers={"host": "127.0.0.1"} | ({"authorization": f"Bearer {secret}"} if secret else {}))


def answers(caller, url, methods=METHODS):
    """The reply to each method that the route takes."""
    replies = {method: caller.generic(method, url) for method in methods}
    return {method: reply for method, reply in replies.items() if reply.status_code != 405}


def goes_to_sign_in(reply):
    return reply.get("Location", "").startswith("/sign-in/?next=")


def test_every_route_declares_who_may_use_it():
    require_declared(get_resolver().url_patterns)

    assert {route.pattern for route in declaring(Audience) if route.declared is Audience.PUBLIC} == PUBLIC


@pytest.mark.parametrize(
    "view",
    [
        lambda request: HttpResponse(),
        login_required(lambda request: None),
        APIView.as_view(),
        Endpoint.as_view(),
    ],
    ids=["function", "only signed in", "plain API view", "endpoint without requires"],
)
def test_an_undeclared_route_fails(view):
    added = path("deep/", include([path("leak/", view)]))

    with pytest.raises(AssertionError, match=r"no audience: \['deep/leak/'\]"):
        require_declared([*get_resolver().url_patterns, added])


def test_a_visitor_reaches_only_what_is_public(tenant):
    for route in declaring(dict):
        for secret in (None, "mg_wrong"):
            for reply in answers(client(secret), route.url(tenant.workspace)).values():
                assert (reply.status_code, reply["WWW-Authenticate"]) == (401, "Bearer"), route.pattern
    for route in declaring(Permission | Audience):
        # Readiness would load the models into this process, and the schema is slow to build.
        methods = ["POST"] if route.pattern in ("readyz", "api/schema/") else ["GET", "POST"]
        for reply in answers(client(), route.url(tenant.workspace), methods).values():
            assert goes_to_sign_in(reply) != (route.declared is Audience.PUBLIC), route.pattern
            assert reply.status_code < 500, route.pattern


@pytest.mark.parametrize("role", Role.values)
def test_a_key_is_held_to_what_each_route_declares(tenant, role):
    api = tenant.key("user_input", role)
    caller, sender = Caller.of_key(api.key), client(api.secret)

    for route in declaring(dict):
        replies = answers(sender, route.url(tenant.workspace), route.declared)
        assert replies.keys() == route.declared.keys(), route.pattern
        for method, reply in replies.items():
            # Mem0's client would take a 403 for a bad key.
            status = 422 if route.pattern.startswith("mem0/") else 403
            refused = reply.status_code == status and reply.json()["code"] == "role"
            assert refused != caller.may(route.declared[method]), (method, route.pattern)
            assert reply.status_code < 500, (method, route.pattern)
    for route in declaring(Permission):
        assert goes_to_sign_in(sender.get(route.url(tenant.workspace))), route.pattern


@pytest.mark.parametrize("role", MEMBER_ROLES)
def test_a_member_is_held_to_what_each_page_declares(tenant, role):
    member = tenant.member(role)
    caller = Caller.of_member(Member.objects.get(user=member.user))

    for route in declaring(Permission):
        replies = answers(member, route.url(tenant.workspace), ["GET", "POST"])
        statuses = [reply.status_code for reply in replies.values()]
        assert max(statuses) < 500, route.pattern
        # A page may ask for more before it changes anything, but never for less.
        assert (set(statuses) != {403}) == caller.may(route.declared), route.pattern
    for route in declaring(dict):
        assert member.get(route.url(tenant.workspace)).status_code == 401, route.pattern
    for route in declaring(Audience):
        if route.declared is Audience.SIGNED_IN:
            assert not goes_to_sign_in(member.get(route.url(tenant.workspace))), route.pattern


def ids_of(tenant):
    """One id from each table in which the workspace has something."""
    held = tenant.hold(f"{WAIVER} {MARK}", subject=MARK)
    tenant.reviewer.act(held, "reject", reason=MARK).expect(200)
    tenant.contest(subject=MARK)
    tenant.agent.skill(name=MARK)
    tenant.member("auditor", MARK)
    invitations.create(tenant.operator, invitations.Offer(Role.AUDITOR, f"{MARK}@home.example"))
    owned = (model for model in apps.get_models() if hasattr(model, "workspace_id"))
    found = (model.objects.filter(workspace_id=tenant.workspace.id).first() for model in owned)
    return {row.pk for row in found if row and isinstance(row.pk, UUID)}


def test_another_workspaces_admin_reaches_nothing(tenant, other_tenant):
    ids, member = ids_of(tenant), other_tenant.member("admin")
    sender = client(other_tenant.key("system", "admin", grants=["confirm"]).secret)

    for route in declaring(Permission):
        replies = answers(member, route.url(tenant.workspace), ["GET", "POST"])
        assert {reply.status_code for reply in replies.values()} == {404}, route.pattern
    for route in declaring(dict | Permission):
        caller, methods = (
            (sender, route.declared) if isinstance(route.declared, dict) else (member, ["GET", "POST"])
        )
        takes_id = "<uuid:" in route.pattern
        for id_ in ids if takes_id else [None]:
            replies = answers(caller, route.url(other_tenant.workspace, id_), methods)
            # A body that is refused before the id is looked up would be refused for every id.
            methods = [method for method, reply in replies.items() if reply.status_code != 400]
            for reply in replies.values():
                assert MARK.encode() not in reply.getvalue(), route.pattern
                assert not takes_id or reply.status_code in (400, 404), route.pattern

    outsiders = [member.user.id, *other_tenant.workspace.keys.values_list("id", flat=True)]
    assert not tenant.events().filter(actor_id__in=outsiders).exists()
