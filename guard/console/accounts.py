"""Signing in, choosing a workspace and changing one's password."""

from typing import Any, cast

from django.contrib import messages
from django.contrib.auth import views
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy

from guard.audit.actions import Action
from guard.workspaces import members
from guard.workspaces.models import User, Workspace


class SignIn(views.LoginView):
    template_name = "console/sign_in.html"
    redirect_authenticated_user = True

    def form_valid(self, form: Any) -> HttpResponse:
        members.record_everywhere(form.get_user(), Action.MEMBER_SIGNED_IN)
        return super().form_valid(form)

    def form_invalid(self, form: Any) -> HttpResponse:
        if user := User.objects.filter(username=form.cleaned_data.get("username")).first():
            members.record_everywhere(user, Action.MEMBER_SIGN_IN_FAILED)
        return super().form_invalid(form)


class ChangePassword(views.PasswordChangeView):
    template_name = "console/password.html"
    success_url = reverse_lazy("console:home")

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        members.record_everywhere(form.user, Action.MEMBER_PASSWORD_CHANGED)
        messages.success(self.request, "Your password is changed.")
        return response


@login_required
def home(request: HttpRequest) -> HttpResponse:
    """Open the member's own workspace before the demo."""
    workspaces = Workspace.objects.filter(members__user=cast(User, request.user))
    if first := workspaces.order_by("is_demo", "created_at").first():
        return redirect("console:overview", first.name)
    return render(request, "console/no_workspace.html")
