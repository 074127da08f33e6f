"""A forgotten password, and the e-mail address that a reset goes to."""

from typing import Any, cast

from allauth.account.views import PasswordResetFromKeyView
from django import forms
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from guard.audit.actions import Action
from guard.console.accounts import throttled
from guard.errors import Refusal
from guard.workspaces import members, recovery
from guard.workspaces.access import Audience, open_to
from guard.workspaces.models import User


class ResetForm(forms.Form):
    email = forms.EmailField(label="E-mail address", max_length=254)


class AddressForm(forms.Form):
    email = forms.EmailField(label="New address", max_length=254, required=False)
    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )


@open_to(Audience.PUBLIC)
@require_http_methods(["GET", "POST"])
def forgot(request: HttpRequest) -> HttpResponse:
    mails = settings.MEMGUARD_SENDS_EMAIL
    form = ResetForm(request.POST if mails and request.method == "POST" else None)
    if asked := form.is_valid():
        email = form.cleaned_data["email"].lower()
        if refusal := throttled(request, "reset_password", email):
            return refusal
        recovery.ask_for_reset(email)
    context = {"form": form, "mails": mails, "asked": asked}
    return render(request, "console/forgot.html", context, status=400 if form.errors else 200)


class NewPassword(PasswordResetFromKeyView):  # type: ignore[misc]
    audience = Audience.PUBLIC
    template_name = "console/new_password.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        # The library's own context links to routes that are not mounted, such as sign-up.
        return (
            kwargs
            if kwargs.get("token_fail")
            else {"form": self.get_form(), "account": self.reset_user} | kwargs
        )

    def form_valid(self, form: Any) -> HttpResponse:
        with transaction.atomic():
            form.save()
            members.record_everywhere(self.reset_user, Action.MEMBER_PASSWORD_RESET)
        messages.success(self.request, "Your password is changed. Sign in with it.")
        return redirect("console:sign-in")


@open_to(Audience.SIGNED_IN)
@require_http_methods(["GET", "POST"])
def email(request: HttpRequest) -> HttpResponse:
    user, form = cast(User, request.user), AddressForm(request.POST if request.method == "POST" else None)
    if refusal := throttled(request, "manage_email"):
        return refusal
    if form.is_valid() and (news := _change(user, form, remove="remove" in request.POST)):
        messages.success(request, news)
        return redirect("console:email")
    context = {
        "form": form,
        "mails": settings.MEMGUARD_SENDS_EMAIL,
        "address": recovery.address_of(user),
        "proposed": recovery.address_of(user, verified=False),
    }
    return render(request, "console/email.html", context, status=400 if form.errors else 200)


@open_to(Audience.SIGNED_IN)
@require_http_methods(["GET", "POST"])
def confirm_email(request: HttpRequest, key: str) -> HttpResponse:
    """A mail scanner follows links, so only the button confirms."""
    user = cast(User, request.user)
    try:
        if request.method == "GET":
            return render(
                request, "console/confirm_email.html", {"address": recovery.proposed_address(user, key)}
            )
        recovery.confirm_address(user, key)
    except Refusal as refusal:
        return render(request, "console/confirm_email.html", {"refusal": refusal}, status=refusal.status)
    messages.success(request, "Your address is confirmed.")
    return redirect("console:email")


def _change(user: User, form: AddressForm, *, remove: bool) -> str:
    """Return the news, or leave an error on the form."""
    if not user.check_password(form.cleaned_data["password"]):
        form.add_error("password", "That is not your password.")
    elif remove:
        recovery.remove_address(user)
        return "Your address is removed."
    elif not form.cleaned_data["email"]:
        form.add_error("email", "Enter an address.")
    else:
        try:
            recovery.propose_address(user, form.cleaned_data["email"])
            return "Follow the link that was sent to the new address."
        except Refusal as refusal:
            form.add_error(None, refusal.detail)
    return ""
