"""Accept an invitation, with a new account or the one that is signed in."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from guard.audit.actions import Action
from guard.console.accounts import throttled
from guard.errors import NotFound, Refusal
from guard.workspaces import invitations, members
from guard.workspaces.access import Audience, open_to
from guard.workspaces.models import Invitation, User


class AccountForm(UserCreationForm[User]):
    class Meta(UserCreationForm.Meta):
        model = User


@open_to(Audience.PUBLIC)
@require_http_methods(["GET", "POST"])
def join(request: HttpRequest, token: str) -> HttpResponse:
    if (invitation := invitations.find(token)) is None:
        return render(request, "console/join.html", status=NotFound.status)
    if too_many := throttled(request, "signup"):
        return too_many
    is_post, user = request.method == "POST", request.user if request.user.is_authenticated else None
    form = AccountForm(request.POST if is_post and user is None else None)
    context = {"invitation": invitation, "form": form}
    if is_post and (user or form.is_valid()):
        try:
            return _enter(request, invitation, user or form.save(commit=False))
        except Refusal as refusal:
            return render(request, "console/join.html", context | {"refusal": refusal}, status=refusal.status)
    return render(request, "console/join.html", context, status=400 if form.errors else 200)


def _enter(request: HttpRequest, invitation: Invitation, user: User) -> HttpResponse:
    member = invitations.accept(invitation, user)
    if not request.user.is_authenticated:
        members.record_everywhere(user, Action.MEMBER_SIGNED_IN)
        login(request, user)
    messages.success(request, f"Welcome. You are in {invitation.workspace.name} as {member.role}.")
    return redirect("console:overview", invitation.workspace.name)
