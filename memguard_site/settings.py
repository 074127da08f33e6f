"""Django settings. Everything that varies comes from the home folder or the environment."""

import hashlib
import logging
import os
from pathlib import Path
from typing import Any

import dj_database_url
import django_stubs_ext

from memguard_site import network, outbound
from memguard_site.home import Home
from memguard_site.monitoring import options

django_stubs_ext.monkeypatch()

HOME = Home.from_environment()
PACKAGE_DIR = Path(__file__).resolve().parent

DEBUG = False

MEMGUARD_ORIGIN = network.public_origin()
MEMGUARD_PROXIES = network.trusted_proxies()
ALLOWED_HOSTS = network.allowed_hosts()
CSRF_TRUSTED_ORIGINS = [str(MEMGUARD_ORIGIN)] if MEMGUARD_ORIGIN else []
if MEMGUARD_ORIGIN and MEMGUARD_ORIGIN.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = MEMGUARD_ORIGIN.authority
    SECURE_REDIRECT_EXEMPT = [f"^{path[1:]}$" for path in network.PROBES]
    SECURE_HSTS_SECONDS = network.hsts_seconds()
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# Separate keys, so that one can be rotated without voiding what the others protect.
SECRET_KEY = HOME.secret("secret_key")
MEMGUARD_ENCRYPTION_KEY = HOME.secret("encryption_key")
MEMGUARD_FINGERPRINT_KEY = HOME.secret("fingerprint_key")
MEMGUARD_AUDIT_KEY = HOME.secret("audit_key")
MEMGUARD_SIGNING_KEY = HOME.secret("signing_key")
MEMGUARD_CHECKPOINT_DIR = HOME.path / "checkpoints"
MEMGUARD_ENCODER_DIR = HOME.encoder_dir
MEMGUARD_PROGRAMS_DIR = HOME.programs_dir
MEMGUARD_REDIS_URL = HOME.redis_url
MEMGUARD_PUBLIC_URL = outbound.public_url(HOME)
MEMGUARD_WEBHOOK_PRIVATE_NETWORKS = outbound.private_networks()
MEMGUARD_BACKLOG_LIMIT = options.backlog_limit()
MEMGUARD_METRICS_TOKEN = options.metrics_token()

_smtp = outbound.smtp()
MEMGUARD_SENDS_EMAIL = bool(_smtp["host"])
EMAIL_HOST, EMAIL_PORT = _smtp["host"], _smtp["port"]
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _smtp["user"], _smtp["password"]
EMAIL_USE_TLS, EMAIL_USE_SSL = _smtp["starttls"], _smtp["tls"]
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = outbound.sender()

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "guard",
    "guard.alerts",
    "guard.audit",
    "guard.console",
    "guard.conversations",
    "guard.erasure",
    "guard.exchange",
    "guard.incidents",
    "guard.intake",
    "guard.learning",
    "guard.memories",
    "guard.outbox",
    "guard.policy",
    "guard.review",
    "guard.skills",
    "guard.upkeep",
    "guard.workspaces",
    "memguard_site",
]

MIDDLEWARE = [
    "memguard_site.monitoring.requests.observe",
    "memguard_site.middleware.discard_unread_body",
    "memguard_site.proxies.believe_trusted",
    "django.middleware.security.SecurityMiddleware",
    "memguard_site.proxies.restore_scheme",
    "memguard_site.middleware.browser_headers",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

ROOT_URLCONF = "memguard_site.urls"
WSGI_APPLICATION = "memguard_site.wsgi.application"

# A wheel carries the checkout's templates/ inside this package.
_wheel_templates = PACKAGE_DIR / "wheel_templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_wheel_templates if _wheel_templates.is_dir() else PACKAGE_DIR.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

_database: dict[str, Any] = dict(dj_database_url.parse(HOME.database_url, conn_health_checks=True))
_database.setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
# For guard.sql. The ORM binds its values in the client, and so prepares nothing.
_database["OPTIONS"]["prepare_threshold"] = 1
# A plan made for one workspace takes a new one for empty, and would scan all of it to find one id.
_database["OPTIONS"]["options"] = (
    f"{_database['OPTIONS'].get('options', '')} -c plan_cache_mode=force_generic_plan".strip()
)
if os.environ.get("MEMGUARD_PROCESS") == "web":
    # The web server has far more threads than Postgres should have connections.
    _database["ENGINE"] = "guard.sql.backend"
    _database["OPTIONS"]["pool"] = {"min_size": 2, "max_size": 16, "timeout": 10, "max_idle": 20}
else:
    _database["CONN_MAX_AGE"] = None
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "workspaces.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "console:sign-in"
LOGIN_REDIRECT_URL = "console:home"
PASSWORD_RESET_TIMEOUT = 3600
ACCOUNT_ADAPTER = "guard.console.accounts.Adapter"
ACCOUNT_EMAIL_CONFIRMATION_EXPIRE_DAYS = 1
ACCOUNT_RATE_LIMITS = {
    "login_failed": "30/m/ip,5/5m/key",
    "lock_out_event": "1/5m/key",
    "reset_password": "20/m/ip,3/15m/key",
    "manage_email": "5/15m/user",
}
# Attempts are counted in Postgres. Culling would forget them, so upkeep removes the expired ones instead.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "workspaces_throttle",
        "OPTIONS": {"MAX_ENTRIES": 10**9},
    }
}

# Browsers share cookies between ports, so two homes on one host need different names.
_cookie_suffix = hashlib.sha256(b"cookie:" + SECRET_KEY.encode()).hexdigest()[:8]
SESSION_COOKIE_NAME = f"memguard_session_{_cookie_suffix}"
CSRF_COOKIE_NAME = f"memguard_csrf_{_cookie_suffix}"
CSRF_COOKIE_HTTPONLY = True
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

DATA_UPLOAD_MAX_MEMORY_SIZE = 8 * 1024 * 1024
# A skill may be sent as a folder.
DATA_UPLOAD_MAX_NUMBER_FILES = 500
TIME_ZONE = "UTC"
USE_I18N = False

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_PERMISSION_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "guard.api.schema.Schema",
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "MemGuard API",
    "DESCRIPTION": "Send `Authorization: Bearer mg_…`. Errors are RFC 9457 problem documents.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    # Swagger UI would otherwise send the schema's address to an outside validator.
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
    "POSTPROCESSING_HOOKS": [],
    "APPEND_COMPONENTS": {"securitySchemes": {"apiKey": {"type": "http", "scheme": "bearer"}}},
}

# Kombu spells a Unix socket differently from redis-py.
CELERY_BROKER_URL = MEMGUARD_REDIS_URL.replace("unix://", "redis+socket://", 1)
if MEMGUARD_REDIS_URL.startswith("unix://"):
    CELERY_BROKER_URL = CELERY_BROKER_URL.replace("?db=", "?virtual_host=")
CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 2, "socket_timeout": 10}
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_IMPORTS = [f"guard.tasks.{name}" for name in ("alerts", "checkpoints", "outbox", "upkeep")]
# Without this, Celery reconnects to Postgres for every task.
CELERY_DB_REUSE_MAX = 10_000
CELERY_TASK_DEFAULT_QUEUE = "writes"
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_TIME_LIMIT = 120
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
_UPKEEP_SECONDS = {
    "monitor": 60,
    "verify_chains": 60,
    "expire": 300,
    "forget_alerts": 3600,
    "checkpoint": 3600,
    "tidy": 3600,
}
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "guard.sweep", "schedule": 2.0, "options": {"expires": 30}},
    **{
        name: {"task": f"guard.{name}", "schedule": every, "options": {"expires": every, "queue": "batches"}}
        for name, every in _UPKEEP_SECONDS.items()
    },
}

_log_level = logging.getLevelNamesMapping()[options.log_level()]
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "memguard_site.monitoring.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": max(logging.WARNING, _log_level)},
    "loggers": {
        "guard": {"level": _log_level},
        "memguard_site": {"level": _log_level},
        "django": {"handlers": [], "level": "WARNING"},
        # A refusal has its request's line already.
        "django.request": {"level": "ERROR"},
    },
}
