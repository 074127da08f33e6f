"""The floor: a bare DRF view that commits one row and calls the encoder once. Granian serves this module."""

import os
from pathlib import Path

import dj_database_url
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.urls import path

from classifier import encoder

_database = dict(dj_database_url.parse(os.environ["FLOOR_DATABASE_URL"]))
_database["OPTIONS"] = {**_database.get("OPTIONS", {}), "pool": {"min_size": 2, "max_size": 4}}  # type: ignore[dict-item]
settings.configure(
    ALLOWED_HOSTS=["127.0.0.1"],
    DATABASES={"default": _database},
    ROOT_URLCONF=__name__,
    USE_I18N=False,
    REST_FRAMEWORK={
        "DEFAULT_AUTHENTICATION_CLASSES": [],
        "DEFAULT_PERMISSION_CLASSES": [],
        "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
        "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
        "UNAUTHENTICATED_USER": None,
    },
)
application = get_wsgi_application()

# DRF reads the settings as it is imported.
from rest_framework.request import Request  # noqa: E402
from rest_framework.response import Response  # noqa: E402
from rest_framework.views import APIView  # noqa: E402


class Floor(APIView):
    def put(self, request: Request) -> Response:
        with connection.cursor() as cursor:
            cursor.execute("CREATE TABLE IF NOT EXISTS bench_floor (id bigserial PRIMARY KEY, content text)")
        return Response({})

    def post(self, request: Request) -> Response:
        content = request.data["content"]  # type: ignore[call-overload,unused-ignore]
        encoder.load(Path(os.environ["MEMGUARD_ENCODER_DIR"])).encode([content])
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO bench_floor (content) VALUES (%s)", [content])
        return Response({}, 201)


urlpatterns = [path("api/v1/floor/", Floor.as_view())]
