"""The folder that holds one installation's state, and the settings that follow from it."""

import hashlib
import os
import secrets
import tempfile
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

DATABASE_NAME = "memguard"
DATABASE_USER = "memguard"
POSTGRES_SOCKET = ".s.PGSQL.5432"
REDIS_SOCKET = "redis.sock"

# The kernel allows 107 bytes, and macOS 103.
LONGEST_SOCKET_PATH = 100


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
        for folder in (self.path / "secrets", self.logs_dir, self.run_dir):
            folder.mkdir(mode=0o700, exist_ok=True)

    def secret(self, name: str) -> str:
        """Return $MEMGUARD_<NAME>, or else a random secret that is made on first use and kept."""
        if given := os.environ.get(f"MEMGUARD_{name.upper()}"):
            return given
        file = self.path / "secrets" / name
        if not file.exists():
            self.create()
            _write_once(file, secrets.token_urlsafe(48))
        if value := file.read_text().strip():
            return value
        raise ValueError(f"{file} is empty. Restore it from a backup.")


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
    folder = os.open(file.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
