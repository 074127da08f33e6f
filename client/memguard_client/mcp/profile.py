"""A project's private folder, outside the project: its two keys, and the state of its sessions."""

import hashlib
import os
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from memguard_client.mcp.files import SetupError, read_object, write_object

Holder = Literal["server", "hooks"]


@dataclass(frozen=True)
class Access:
    url: str
    subject: str
    key: str = field(repr=False)
    # Set only where `setup` made the key, and so may revoke it.
    workspace: str = ""


@dataclass(frozen=True)
class Profile:
    folder: Path

    @classmethod
    def of(cls, project: Path) -> "Profile":
        base = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        return cls(base.resolve() / "memguard" / "projects" / label(project))

    @property
    def other_host(self) -> Path:
        """Stands for a configuration that the user pasted somewhere, and that needs the server's key."""
        return self.folder / "other-host"

    def find(self, holder: Holder) -> Access | None:
        path = self._path(holder)
        try:
            return Access(**stored) if (stored := read_object(path)) else None
        except TypeError:
            raise SetupError(f"{path} is damaged. Delete it, and run `memguard-mcp setup`.") from None

    def load(self, holder: Holder) -> Access:
        if access := self.find(holder):
            return access
        raise SetupError(f"{self._path(holder)} is missing. Run `memguard-mcp setup` in the project.")

    def save(self, holder: Holder, access: Access) -> None:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        write_object(self._path(holder), asdict(access), private=True)

    def drop(self, holder: Holder) -> None:
        self._path(holder).unlink(missing_ok=True)

    def _path(self, holder: Holder) -> Path:
        return self.folder / f"{holder}.json"


def label(project: Path) -> str:
    """Readable, and different for two folders of one name."""
    name = "-".join(re.findall("[a-z0-9]+", project.name.lower()))[:40] or "project"
    return f"{name}-{hashlib.sha256(os.fsencode(project)).hexdigest()[:8]}"
