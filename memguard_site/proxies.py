"""Make a request show its real client, scheme and host. Only a trusted proxy has a say in them."""

import logging
from functools import cache

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.http.request import split_domain_port

from memguard_site.middleware import Handler
from memguard_site.network import LOOPBACK_HOSTS, PROBES, address_in

logger = logging.getLogger(__name__)

_SCHEME, _REAL_SCHEME = "wsgi.url_scheme", "memguard.url_scheme"


def believe_trusted(get_response: Handler) -> Handler:
    """Stands before Django's SecurityMiddleware."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        meta = request.META
        _apply_forwarded(meta)
        host = _host(meta)
        # A probe names the container or its address. No stranger's web page can have such a name.
        if request.path in PROBES and host and ("." not in host or address_in(host)):
            meta["HTTP_HOST"] = "localhost"
        # Django can exempt only paths from the redirect to HTTPS, and callers on loopback need no TLS.
        if settings.SECURE_SSL_REDIRECT and _is_local(meta):
            meta[_REAL_SCHEME], meta[_SCHEME] = meta[_SCHEME], "https"
        return get_response(request)

    return middleware


def restore_scheme(get_response: Handler) -> Handler:
    """Stands after Django's SecurityMiddleware."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if scheme := request.META.pop(_REAL_SCHEME, None):
            request.META[_SCHEME] = scheme
        return get_response(request)

    return middleware


def _apply_forwarded(meta: dict[str, str]) -> None:
    hops, scheme = (meta.pop(f"HTTP_X_FORWARDED_{name}", "") for name in ("FOR", "PROTO"))
    if not hops and not scheme:
        return
    proxies, public, peer = settings.MEMGUARD_PROXIES, settings.MEMGUARD_ORIGIN, meta.get("REMOTE_ADDR", "")
    if not proxies.trusts(peer):
        _warn_once()
        return
    meta["REMOTE_ADDR"] = proxies.client(peer, hops)
    # The first is that of the proxy which the client spoke to.
    scheme = scheme.partition(",")[0].strip().lower() or (public.scheme if public else "")
    if scheme in ("http", "https"):
        meta[_SCHEME] = scheme
    # Many proxies drop the port, or name the address that they call.
    if public and (_host(meta) in settings.ALLOWED_HOSTS):
        meta["HTTP_HOST"] = public.authority


def _is_local(meta: dict[str, str]) -> bool:
    return _host(meta) in LOOPBACK_HOSTS and meta["HTTP_HOST"] != settings.SECURE_SSL_HOST


def _host(meta: dict[str, str]) -> str:
    return split_domain_port(meta.get("HTTP_HOST", ""))[0]


@cache
def _warn_once() -> None:
    logger.warning("Forwarded headers were ignored, as their sender is not in MEMGUARD_TRUSTED_PROXIES.")
