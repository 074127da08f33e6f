"""Every route."""

from django.urls import include, path

from guard.api import health
from memguard_site.monitoring.metrics import metrics

handler500 = "guard.console.outage.server_error"

urlpatterns = [
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("metrics", metrics),
    path("api/", include("guard.api.urls")),
    path("", include("guard.api.mem0.urls")),
    path("", include("guard.console.urls")),
]
