"""The web server's entry point."""

import os

from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application

from memguard_site import heap

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "memguard_site.settings")
os.environ["MEMGUARD_PROCESS"] = "web"

application = get_wsgi_application()

from guard.alerts import watchdog  # noqa: E402 - it needs the apps loaded

request_started.connect(watchdog.start)
request_finished.connect(heap.trim_if_due)
