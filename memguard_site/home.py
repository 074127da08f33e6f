"""The folder that holds one installation's state, and the settings that follow from it."""

import hashlib
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

DATABASE_NAME = "memguard"
DATABASE_USER = "memguard"
POSTGRES_SOCKET = ".s.PGSQL.5432"
REDIS_SOCKET = "redis.sock"

# The kernel allows 107 bytes, and macOS 103.
LONGEST_SOCKET_PATH = 100

ENCRYPTION_KEY = "encryption_key"
SHARED_KEYS = (ENCRYPTION_KEY, "fingerprint_key", "audit_key", "signing_key", "secret_key")
OLD_KEYS_VARIABLE = "MEMGUARD_OLD_ENCRYPTION_KEYS"
BIND_VARIABLE = "MEMGUARD_BIND_ADDRESS"

# A secret from the environment has no file, so only its use shows that it exists.
_used_secrets: set[str] = set()


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def from_environment(cls) -> "Home":
        data = os.environ.get("XDG_DATA_HOME", "")
        # The XDG specification says to ignore a relative path.
        default = Path(data if data.startswith("/") else "~/.local/share") / "memguard"
        return cls(_folder("MEMGUARD_HOME", default))

    @property
    def encoder_dir(self) -> Path:
        return _folder("MEMGUARD_ENCODER_DIR", self.path / "encoder")

    @property
    def programs_dir(self) -> Path:
        return _folder("MEMGUARD_PROGRAMS_DIR", self.path / "programs")

    @property
    def postgres_dir(self) -> Path:
        return self.path / "postgres"

    @property
    def secrets_dir(self) -> Path:
        return self.path / "secrets"

    @property
    def backups_dir(self) -> Path:
        return self.path / "backups"

    @property
    def logs_dir(self) -> Path:
        return self.path / "logs"

    @property
    def run_dir(self) -> Path:
        return self.path / "run"

    @property
    def socket_dir(self) -> Path:
        """Inside the home, unless that path is too long or would need quoting in some client."""
        inside = self.path / "sockets"
        longest = os.fsencode(inside / POSTGRES_SOCKET)
        if len(longest) <= LONGEST_SOCKET_PATH and quote(longest) == str(inside / POSTGRES_SOCKET):
            return inside
        # Keyed, so that another user cannot work out the name and take it first. Not $TMPDIR,
        # which differs between shells.
        name = hashlib.sha256(self.secret("socket_salt").encode() + os.fsencode(self.path)).hexdigest()
        return Path("/tmp") / f"memguard-{name[:24]}"  # noqa: S108

    @property
    def embeds_postgres(self) -> bool:
        return not os.environ.get("DATABASE_URL")

    @property
    def embeds_redis(self) -> bool:
        return not os.environ.get("REDIS_URL")

    @property
    def database_url(self) -> str:
        if not self.embeds_postgres:
            return os.environ["DATABASE_URL"]
        password = quote(self.secret("postgres_password"), safe="")
        host = quote(str(self.socket_dir), safe="")
        return f"postgresql://{DATABASE_USER}:{password}@{host}:5432/{DATABASE_NAME}"

    @property
    def redis_url(self) -> str:
        if not self.embeds_redis:
            return os.environ["REDIS_URL"]
        password = quote(self.secret("redis_password"), safe="")
        return f"unix://:{password}@{self.socket_dir / REDIS_SOCKET}?db=0"

    def create(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in (self.secrets_dir, self.logs_dir, self.run_dir):
            folder.mkdir(mode=0o700, exist_ok=True)

    def secret(self, name: str) -> str:
        """Return $MEMGUARD_<NAME>, or else a random secret that is made on first use and kept."""
        _used_secrets.add(name)
        if given := os.environ.get(variable_of(name)):
            return given
        file = self.secrets_dir / name
        if not file.exists():
            self.create()
            _write_once(file, _new_secret())
        if value := file.read_text().strip():
            return value
        raise ValueError(f"{file} is empty. Restore it from a backup.")

    def existing_secret(self, name: str) -> str:
        """The same, but empty where there is none yet."""
        return os.environ.get(variable_of(name)) or _read(self.secrets_dir / name)

    def secret_names(self) -> list[str]:
        """Without the old encryption keys."""
        files = {file.name for file in self.secrets_dir.glob("[!.]*") if file.is_file()}
        names = (files | _used_secrets) - {file.name for file in self.old_key_files()}
        return sorted(name for name in names if self.existing_secret(name))

    def encryption_keys(self) -> list[str]:
        """The key that seals, then those that only open."""
        return list(dict.fromkeys([self.secret(ENCRYPTION_KEY), *self.old_encryption_keys()]))

    def old_encryption_keys(self) -> list[str]:
        given = [key.strip() for key in os.environ.get(OLD_KEYS_VARIABLE, "").split(",")]
        return [key for key in [*given, *map(_read, self.old_key_files())] if key]

    def old_key_files(self) -> list[Path]:
        return sorted(self.secrets_dir.glob(f"{ENCRYPTION_KEY}.old*"))

    def old_key_file(self, fingerprint: str) -> Path:
        return self.secrets_dir / f"{ENCRYPTION_KEY}.old-{fingerprint}"

    def encryption_key_stamp(self) -> object:
        """Changes when the key does, and costs less than reading it."""
        if self.encryption_key_is_given:
            return self.secret(ENCRYPTION_KEY)
        status = (self.secrets_dir / ENCRYPTION_KEY).stat()
        return status.st_ino, status.st_ctime_ns

    @property
    def encryption_key_is_given(self) -> bool:
        return bool(os.environ.get(variable_of(ENCRYPTION_KEY)))

    def rotate_encryption_key(self) -> None:
        """The old key is safe on disk before the new one takes its place."""
        old = self.secret(ENCRYPTION_KEY)
        write_secret(self.old_key_file(self.fingerprint(old)), old)
        write_secret(self.secrets_dir / ENCRYPTION_KEY, _new_secret())

    @staticmethod
    def fingerprint(secret: str) -> str:
        """Names a key without giving it away. It is slow, as a key from the environment may be weak."""
        return hashlib.pbkdf2_hmac("sha256", secret.encode(), b"memguard key", 50_000).hex()[:16]


def variable_of(name: str) -> str:
    return f"MEMGUARD_{name.upper()}"


def write_secret(file: Path, text: str) -> None:
    with replacing(file) as draft:
        draft.write(text.encode())


@contextmanager
def replacing(file: Path) -> Iterator[BinaryIO]:
    """Write a file of mode 0600 that takes the place of the old one whole, or not at all."""
    descriptor, name = tempfile.mkstemp(dir=file.parent, prefix=".partial-")
    try:
        with os.fdopen(descriptor, "wb") as draft:
            yield draft
            draft.flush()
            os.fsync(descriptor)
        Path(name).replace(file)
    finally:
        Path(name).unlink(missing_ok=True)
    _sync(file.parent)


def _new_secret() -> str:
    return secrets.token_urlsafe(48)


def _read(file: Path) -> str:
    try:
        return file.read_text().strip()
    except FileNotFoundError:
        return ""


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().resolve()


def _write_once(file: Path, text: str) -> None:
    """A link appears whole or not at all, and never replaces what a faster process wrote."""
    with tempfile.NamedTemporaryFile("w", dir=file.parent, prefix=".") as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, file)
        except FileExistsError:
            return
    _sync(file.parent)


def _sync(path: Path) -> None:
    folder = os.open(path, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
