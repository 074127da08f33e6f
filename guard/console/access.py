"""API keys and members. A new secret is rendered once, and never kept in the session."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from guard.console.forms import ClassesForm, InvitationForm, KeyForm, MemberClassesForm, MemberForm, valid
from guard.console.visit import Visit, page
from guard.errors import Refusal
from guard.workspaces import invitations, keys, members
from guard.workspaces.access import Permission
from guard.workspaces.models import MEMBER_ROLES, Role


@page(Permission.ADMINISTER, ["GET", "POST"])
def key_list(visit: Visit) -> HttpResponse:
    form = KeyForm(visit.request.POST if visit.is_post else None)
    context: dict[str, Any] = {}
    if form.is_valid():
        try:
            context["new_key"], context["secret"] = keys.create(visit.caller, form.key_request())
            form = KeyForm()
        except Refusal as refusal:
            visit.note(refusal)
            form.add_error(None, refusal.detail)
    shown, now = visit.page_of(visit.workspace.keys.order_by("-revoked_at", "-created_at")), timezone.now()
    context |= {"form": form, "page": shown, "keys": [(key, key.state(now)) for key in shown]}
    return visit.render("keys", context, 400 if form.errors else 200)


@page(Permission.ADMINISTER, ["POST"])
def revoke_key(visit: Visit, id: UUID) -> HttpResponse:
    messages.success(visit.request, f"{keys.revoke(visit.caller, id).name} is revoked.")
    return visit.redirect("keys")


@page(Permission.ADMINISTER, ["GET", "POST"])
def member_list(visit: Visit) -> HttpResponse:
    form = MemberForm(visit.request.POST if visit.is_post else None)
    context: dict[str, Any] = {}
    if form.is_valid():
        try:
            data = form.cleaned_data
            context["new_member"], context["password"] = members.add(
                visit.caller, data["username"], Role(data["role"]), data["classes"]
            )
            form = MemberForm()
        except Refusal as refusal:
            visit.note(refusal)
            form.add_error(None, refusal.detail)
    everyone = visit.workspace.members.select_related("user").order_by("user__username")
    context |= {"form": form, "members": everyone, "roles": [role.value for role in MEMBER_ROLES]}
    return visit.render("members", context, 400 if form.errors else 200)


@page(Permission.ADMINISTER, ["GET", "POST"])
def invitation_list(visit: Visit) -> HttpResponse:
    form = InvitationForm(visit.request.POST if visit.is_post else None)
    context: dict[str, Any] = {"mails": settings.MEMGUARD_SENDS_EMAIL}
    if form.is_valid():
        try:
            invitation, link = invitations.create(visit.caller, invitations.Offer(**form.cleaned_data))
            context |= {
                "link": link,
                "to": form.cleaned_data["email"],
                "mailed": invitations.deliver(invitation, link),
            }
            form = InvitationForm()
        except Refusal as refusal:
            visit.note(refusal)
            form.add_error(None, refusal.detail)
    pending = [(one, invitations.email_of(one)) for one in invitations.pending(visit.caller.workspace_id)]
    return visit.render(
        "invitations", context | {"form": form, "pending": pending}, 400 if form.errors else 200
    )


@page(Permission.ADMINISTER, ["POST"])
def revoke_invitation(visit: Visit, id: UUID) -> HttpResponse:
    invitations.revoke(visit.caller, id)
    messages.success(visit.request, "The invitation is revoked.")
    return visit.redirect("invitations")


@page(Permission.ADMINISTER, ["POST"])
def change_member(visit: Visit) -> HttpResponse:
    data = valid(MemberForm(visit.request.POST)).cleaned_data
    username = data["username"]
    if "remove" in visit.request.POST:
        members.remove(visit.caller, username)
        messages.success(visit.request, f"{username} is no longer a member.")
    else:
        members.set_role(visit.caller, username, Role(data["role"]))
        messages.success(visit.request, f"{username} now has the {data['role']} role.")
    # An admin who changed their own membership may no longer be let into this page.
    return redirect("console:home") if username == visit.caller.name else visit.redirect("members")


@page(Permission.ADMINISTER, ["POST"])
def key_classes(visit: Visit, id: UUID) -> HttpResponse:
    classes = valid(ClassesForm(visit.request.POST)).cleaned_data["classes"]
    _tell_classes(visit, keys.set_classes(visit.caller, id, classes).name, classes)
    return visit.redirect("keys")


@page(Permission.ADMINISTER, ["POST"])
def member_classes(visit: Visit) -> HttpResponse:
    data = valid(MemberClassesForm(visit.request.POST)).cleaned_data
    members.set_classes(visit.caller, data["username"], data["classes"])
    _tell_classes(visit, data["username"], data["classes"])
    return visit.redirect("members")


def _tell_classes(visit: Visit, name: str, classes: list[str]) -> None:
    messages.success(visit.request, f"{name} may now read {', '.join(classes) or 'no granted class'}.")
