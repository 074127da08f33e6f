"""Every route."""

from django.urls import include, path

from guard.api import health

urlpatterns = [
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("api/", include("guard.api.urls")),
    path("", include("guard.api.mem0.urls")),
    path("", include("guard.console.urls")),
]
