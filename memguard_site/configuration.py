"""Read every setting before anything starts, so that a malformed one is a line and not a traceback."""

import os
from collections.abc import Iterator

from django.core.exceptions import ImproperlyConfigured

from memguard_site import network, outbound
from memguard_site.embedded import StartError, drop_root
from memguard_site.home import Home, variable_of
from memguard_site.monitoring import options

_READERS = (
    *(outbound.smtp, outbound.sender, outbound.private_networks, outbound.given_public_url),
    *(network.trusted_proxies, network.bind_address, network.hsts_seconds),
    *(options.log_level, options.metrics_token, options.backlog_limit),
)


def malformed() -> Iterator[str]:
    for read in _READERS:
        try:
            read()
        except ImproperlyConfigured as error:
            yield str(error)
    if os.environ.get("MEMGUARD_DROP_ROOT", "") not in ("", *drop_root.WAYS):
        yield f"MEMGUARD_DROP_ROOT must be one of: {', '.join(drop_root.WAYS)}."


def require_sound(home: Home) -> None:
    if problems := [*malformed(), *_emptied_secrets(home)]:
        raise StartError("\n  ".join(problems))
    if not home.embeds_postgres:
        from memguard_site.embedded import connections

        connections.database_parameters(home.database_url)


def _emptied_secrets(home: Home) -> Iterator[str]:
    for file in home.secrets_dir.glob("*_*"):
        if file.is_file() and file.name.isidentifier() and not home.existing_secret(file.name):
            yield f"{file} is empty. Restore it from a backup, or set {variable_of(file.name)}."
