"""The home under examination, which is only ever read, and the secrets that must stay out of the report."""

import os
import re
from contextlib import suppress
from urllib.parse import unquote

from memguard_site.home import SHARED_KEYS, Home, variable_of

KEYS = SHARED_KEYS
# The data depends on all but the one that signs sessions.
DATA_KEYS = tuple(name for name in KEYS if name != "secret_key")
_URL_VARIABLES = ("DATABASE_URL", "REDIS_URL", "MEMGUARD_SMTP_URL")


class MissingSecret(Exception):
    pass


class Patient(Home):
    """A home that never makes a secret: a new one would hide that the right one is lost."""

    def secret(self, name: str) -> str:
        if value := self.readable_secret(name):
            return value
        raise MissingSecret(f"{self.secrets_dir / name} is missing or unreadable")

    def readable_secret(self, name: str) -> str:
        with suppress(OSError, ValueError):
            # Reading a named pipe would never end.
            if os.environ.get(variable_of(name)) or (self.secrets_dir / name).is_file():
                return self.existing_secret(name)
        return ""

    def quote(self, error: BaseException | str) -> str:
        """The first line of a message that we did not write, without any password."""
        line = " ".join(str(error).strip().partition("\n")[0].split()) or type(error).__name__
        own = map(self.readable_secret, (*KEYS, "postgres_password", "redis_password"))
        for secret in sorted(filter(None, {*own, *_passwords()}), key=len, reverse=True):
            line = line.replace(secret, "***")
        return line[:400].rstrip(".")


def _passwords() -> list[str]:
    """Read loosely, since a URL that fails to parse holds a password all the same."""
    found = [os.environ.get("PGPASSWORD", "")]
    for url in (os.environ.get(name, "") for name in _URL_VARIABLES):
        found.append(url.partition("//")[2].rpartition("@")[0].partition(":")[2])
        found += re.findall(r"password=([^&\s]+)", url)
    return [*found, *map(unquote, found)]
