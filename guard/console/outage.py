"""The page for a request that failed."""

import sys
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults

from guard.errors import DATABASE_RETRY_SECONDS
from guard.sql.statements import OUTAGES


def server_error(request: HttpRequest) -> HttpResponse:
    """As Django's handler500 it also sees what fails in middleware, such as saving a session."""
    if not isinstance(sys.exception(), OUTAGES):
        return defaults.server_error(request)
    response = HttpResponse(render_to_string("503.html"), status=HTTPStatus.SERVICE_UNAVAILABLE)
    response["Retry-After"] = DATABASE_RETRY_SECONDS
    return response
