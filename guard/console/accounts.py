"""Signing in and out, choosing a workspace and changing one's password."""

from http import HTTPStatus
from typing import Any, cast

from allauth.account.adapter import DefaultAccountAdapter, get_adapter
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views
from django.contrib.auth.forms import AuthenticationForm
from django.core.exceptions import NON_FIELD_ERRORS
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy

from guard.audit.actions import Action
from guard.workspaces import members, recovery
from guard.workspaces.access import Audience, open_to
from guard.workspaces.models import User, Workspace

THROTTLED = "too_many_login_attempts"


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def is_ajax(self, request: HttpRequest) -> bool:
        return False

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        """Not by host, which the client chooses. By password hash, so that a new password ends a lock-out."""
        name = credentials.get("username", "")
        return f"{name}:{User.objects.filter(username=name).values_list('password', flat=True).first()}"


class SignInForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        self.user_cache = get_adapter().authenticate(self.request, **self.cleaned_data)
        if self.user_cache is None:
            raise self.get_invalid_login_error()
        return self.cleaned_data


class SignIn(views.LoginView):
    audience = Audience.PUBLIC
    form_class = SignInForm
    template_name = "console/sign_in.html"
    redirect_authenticated_user = True

    def form_valid(self, form: Any) -> HttpResponse:
        members.record_everywhere(form.get_user(), Action.MEMBER_SIGNED_IN)
        return super().form_valid(form)

    def form_invalid(self, form: Any) -> HttpResponse:
        name, response = form.cleaned_data.get("username", ""), super().form_invalid(form)
        if form.has_error(NON_FIELD_ERRORS, THROTTLED):
            response.status_code = HTTPStatus.TOO_MANY_REQUESTS
            # One event says that it is locked; one for each attempt would flood the chain.
            if ratelimit.consume(self.request, action="lock_out_event", key=name):
                _record(name, Action.MEMBER_LOCKED_OUT)
        elif form.has_error(NON_FIELD_ERRORS):
            _record(name, Action.MEMBER_SIGN_IN_FAILED)
        return response


class SignOut(views.LogoutView):
    audience = Audience.PUBLIC

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.user.is_authenticated:
            members.record_everywhere(request.user, Action.MEMBER_SIGNED_OUT)
        return super().post(request, *args, **kwargs)


class ChangePassword(views.PasswordChangeView):
    audience = Audience.SIGNED_IN
    template_name = "console/password.html"
    success_url = reverse_lazy("console:home")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        address = recovery.address_of(cast(User, self.request.user))
        return super().get_context_data(address=address, mails=settings.MEMGUARD_SENDS_EMAIL, **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return throttled(request, "change_password") or super().post(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        with transaction.atomic():
            form.user.password_from_admin = False
            response = super().form_valid(form)
            members.record_everywhere(form.user, Action.MEMBER_PASSWORD_CHANGED)
        messages.success(self.request, "Your password is changed.")
        return response


@open_to(Audience.SIGNED_IN)
def home(request: HttpRequest) -> HttpResponse:
    """Open the member's own workspace before the demo."""
    workspaces = Workspace.objects.filter(members__user=cast(User, request.user))
    if first := workspaces.order_by("is_demo", "created_at").first():
        return redirect("console:overview", first.name)
    return render(request, "console/no_workspace.html")


def throttled(request: HttpRequest, action: str, key: str | None = None) -> HttpResponse | None:
    """Count a POST against the limit of that name, and return the refusal if it is one too many."""
    return cast(HttpResponse | None, ratelimit.consume_or_429(request, action=action, key=key))


def _record(username: str, action: Action) -> None:
    if user := User.objects.filter(username=username).first():
        members.record_everywhere(user, action)
