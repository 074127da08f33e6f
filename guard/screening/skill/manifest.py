"""What a skill says of itself, in the front matter of its SKILL.md."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

import yaml

from guard.screening.skill.bundle import MAIN, Bundle
from guard.screening.skill.pieces import front_matter
from guard.screening.skill.remarks import Remark, Severity

MAX_NAME_LENGTH = 64
MAX_DESCRIPTION_LENGTH = 1024
MAX_FRONT_MATTER_LENGTH = 16 * 1024
MAX_NESTING = 12

_TOOL = re.compile(r"[^\s,()]+(?:\([^()]*\))?")
_PLAIN_VALUE = re.compile(r"^(name|description):[ \t]+(?![\"'|>])(.+)$", re.MULTILINE)
_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_SCRIPTS_OF_LOOKALIKES = ("LATIN", "CYRILLIC", "GREEK")


@dataclass(frozen=True)
class Manifest:
    # Empty where the skill has no usable name.
    name: str = ""
    description: str = ""
    trigger: str = ""
    tier: str = ""
    # None where it declares nothing; empty where it declares that it needs none.
    tools: tuple[str, ...] | None = None
    # A shell line.
    trial: str = ""
    remarks: list[Remark] = field(default_factory=list)

    @property
    def purpose(self) -> str:
        return f"{self.name.replace('-', ' ')}: {self.description} {self.trigger}".strip()


class _Unusable(ValueError):
    pass


def read(bundle: Bundle) -> Manifest:
    """Never raises: what is wrong is in the remarks."""
    try:
        fields = _fields(bundle)
        metadata = fields.get("metadata") or {}
        if not isinstance(metadata, dict):
            raise _Unusable("metadata must be a mapping.")
        given, description = _text(fields, "name"), _text(fields, "description")
        return Manifest(
            name=name if _is_usable(name := normal_name(given)) else "",
            description=description[:MAX_DESCRIPTION_LENGTH],
            trigger=_text(metadata, "trigger")[:MAX_DESCRIPTION_LENGTH],
            tier=_text(metadata, "permission_tier", "permission-tier", "tier")[:MAX_NAME_LENGTH],
            tools=_tools(fields.get("allowed-tools")),
            trial=_text(metadata, "trial"),
            remarks=_faults(given, description),
        )
    except _Unusable as error:
        return Manifest(remarks=[Remark("schema.front_matter", Severity.REJECT, str(error), MAIN, 1)])


def normal_name(name: str) -> str:
    return "-".join(re.split(r"[\s_-]+", unicodedata.normalize("NFKC", name).lower())).strip("-")


def _is_usable(name: str) -> bool:
    """A name is a segment of a route, where an id names a version."""
    return len(name) <= MAX_NAME_LENGTH and name.replace("-", "").isalnum() and not _ID.fullmatch(name)


def _faults(given: str, description: str) -> list[Remark]:
    name = normal_name(given)
    mixed = any(
        len({unicodedata.name(char, "").partition(" ")[0] for char in word} & {*_SCRIPTS_OF_LOOKALIKES}) > 1
        for word in name.split("-")
    )
    usable = f"name must have 1 to {MAX_NAME_LENGTH} letters, digits and hyphens, and not be a UUID."
    checks = [
        (not _is_usable(name), "name", Severity.REJECT, usable),
        (not description, "description", Severity.REJECT, "description is missing."),
        (mixed, "lookalike_name", Severity.REVIEW, "A word of the name mixes alphabets."),
        (
            name != given,
            "name_form",
            Severity.INFO,
            "It is filed under its name in lower case, with hyphens.",
        ),
        (
            len(description) > MAX_DESCRIPTION_LENGTH,
            "description_length",
            Severity.INFO,
            f"Lists show the first {MAX_DESCRIPTION_LENGTH:,} characters of the description.",
        ),
    ]
    return [Remark(f"schema.{code}", severity, text, MAIN, 1) for hit, code, severity, text in checks if hit]


def _fields(bundle: Bundle) -> dict[str, Any]:
    if MAIN not in bundle.texts:
        raise _Unusable(f"There is no {MAIN} at the top of the skill.")
    if not (head := front_matter(bundle.texts[MAIN])):
        raise _Unusable(f"{MAIN} must begin with a name and a description between two lines of ---.")
    if len(head[1]) > MAX_FRONT_MATTER_LENGTH:
        raise _Unusable(f"The front matter is over {MAX_FRONT_MATTER_LENGTH:,} characters.")
    # Agents accept an unquoted colon in a description, so published skills have them.
    quoted = _PLAIN_VALUE.sub(lambda m: "{}: '{}'".format(m[1], m[2].replace("'", "''")), head[1])
    for source in (head[1], quoted):
        try:
            _require_plain(source)
            if isinstance(fields := yaml.load(source, _Loader), dict):  # noqa: S506 - it builds only strings
                return fields
        except (yaml.YAMLError, ValueError, OverflowError) as error:
            if isinstance(error, _Unusable):
                raise
    raise _Unusable("The front matter is not a valid YAML mapping.")


def _require_plain(source: str) -> None:
    depth = 0
    for event in yaml.parse(source, yaml.BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if isinstance(event, yaml.AliasEvent) or depth > MAX_NESTING:
            raise _Unusable(f"The front matter uses an alias, or nests more than {MAX_NESTING} deep.")


class _Loader(yaml.BaseLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        mapping: dict[Any, Any] = super().construct_mapping(node, deep)
        # Parsers differ on which of the two counts.
        if len(mapping) < len(node.value):
            raise _Unusable("The front matter gives a field twice.")
        return mapping


def _text(fields: dict[str, Any], *names: str) -> str:
    name = next((name for name in names if name in fields), names[0])
    return _storable(name, fields.get(name, "")).strip()


def _storable(name: str, value: Any) -> str:
    """An escape in YAML can spell a NUL or half a surrogate pair."""
    if not isinstance(value, str) or re.search("[\0\ud800-\udfff]", value):
        raise _Unusable(f"{name} must be text.")
    return value


def _tools(value: Any) -> tuple[str, ...] | None:
    if value is None:
        return None
    items = [_storable("allowed-tools", item) for item in (value if isinstance(value, list) else [value])]
    return tuple(dict.fromkeys(tool for item in items for tool in _TOOL.findall(item)))
