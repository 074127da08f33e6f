"""Read the YAML files that ship with MemGuard. What a user supplies does not come through here."""

from importlib.resources import files
from typing import Any

import yaml

# libyaml is ten times as fast, but PyYAML can be built without it.
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_yaml(package: str, path: str) -> Any:
    return yaml.load(files(package).joinpath(path).read_bytes(), _LOADER)  # noqa: S506 - a safe loader
