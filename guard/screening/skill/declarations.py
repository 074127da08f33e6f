"""Gate 2: what a skill declares, held against what it uses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from guard.screening.skill.bundle import MAIN
from guard.screening.skill.manifest import Manifest
from guard.screening.skill.pieces import Kind, Piece
from guard.screening.skill.remarks import Capability, Remark, Severity, Use

_RULES: dict[str, Any] = yaml.safe_load(files(__package__).joinpath("data/declarations.yaml").read_bytes())
TIERS: tuple[str, ...] = tuple(_RULES["tiers"])
HIGHEST_TIER = TIERS[-1]
MAX_TOOLS = 100
_TIER_OF = dict(zip(Capability, TIERS, strict=True))
_LANGUAGES = ("python", "javascript")


@dataclass(frozen=True)
class Declared:
    tier: str
    tools: list[str]
    # Which of "tier" and "tools" were worked out from the content.
    inferred: list[str]
    remarks: list[Remark]


def check(manifest: Manifest, pieces: Sequence[Piece], uses: Sequence[Use], *, by_agent: bool) -> Declared:
    uses = [*uses, *_called_tools(pieces)]
    tier, tools = tier_named(manifest.tier), manifest.tools
    missing = [name for name, given in (("tier", manifest.tier), ("tools", tools is not None)) if not given]
    remarks = list(manifest.remarks)
    if by_agent and manifest.name:
        where = {"tier": "metadata.permission_tier", "tools": "allowed-tools"}
        explain = "An agent's own skill must declare its {} in {}."
        remarks += [
            Remark(f"schema.no_{name}", Severity.REJECT, explain.format(name, where[name]), MAIN, 1)
            for name in missing
        ]
    if manifest.tier and not tier:
        known = f"The tier is not one of: {', '.join(TIERS)}."
        remarks.append(Remark("schema.unknown_tier", Severity.REVIEW, known, MAIN, 1))
    held = [Use(tool, _capability(tool), MAIN, 1) for tool in tools or ()]
    if tier:
        remarks += _beyond_tier(tier, [*held, *uses])
    if tools is not None:
        remarks += _beyond_tools(tools, [use for use in uses if by_agent or not _only_shown(use, pieces)])
    needed = max((_TIER_OF[use.capability] for use in [*held, *uses]), key=TIERS.index, default=TIERS[0])
    used = sorted({use.program[:100] for use in uses})
    return Declared(tier or needed, list(used if tools is None else tools)[:MAX_TOOLS], missing, remarks)


def tier_named(name: str) -> str:
    bare = re.sub(r"[\s_-]", "", name.lower())
    return next((tier for tier, others in _RULES["tiers"].items() if bare in (tier, *others)), "")


def _beyond_tier(tier: str, uses: Sequence[Use]) -> Iterator[Remark]:
    over = [use for use in uses if TIERS.index(_TIER_OF[use.capability]) > TIERS.index(tier)]
    for use in _first_of_each(over):
        explanation = f"A step needs the {_TIER_OF[use.capability]} tier, and the skill declares {tier}."
        yield Remark("schema.above_tier", Severity.REVIEW, explanation, use.file, use.line, use.program)


def _beyond_tools(tools: Sequence[str], uses: Sequence[Use]) -> Iterator[Remark]:
    allowed = {program for tool in tools for program in _programs(tool)}
    any_program = not allowed.isdisjoint(_RULES["shells"])
    for use in _first_of_each(uses):
        name = use.program.lower()
        if name not in allowed and not (any_program and "_" not in name):
            explanation = "A step uses a tool that the skill does not declare."
            yield Remark(
                "schema.undeclared_tool", Severity.REVIEW, explanation, use.file, use.line, use.program
            )


def _programs(tool: str) -> set[str]:
    """`Bash(git add:*)` allows git alone, and `query_db` allows SQL."""
    name, _, limit = tool.lower().removesuffix(")").partition("(")
    if name in _RULES["shells"] and limit.strip("*: "):
        name = re.split(r"[\s:*]", limit.strip())[0].rpartition("/")[2]
    words = {name, *name.split("_")}
    aliases = ([program, *names] for program, names in _RULES["programs"].items() if words & {*names})
    return {name, name.rpartition("__")[2]}.union(*aliases)


def _first_of_each(uses: Sequence[Use]) -> list[Use]:
    return list({use.program: use for use in reversed(uses)}.values())[::-1]


def _only_shown(use: Use, pieces: Sequence[Piece]) -> bool:
    """A guide's example in a programming language is code to write, and not to run."""
    return use.program in _LANGUAGES and not any(p.file == use.file and p.kind is Kind.FILE for p in pieces)


def _capability(tool: str) -> Capability:
    words = re.findall(r"[A-Z]?[a-z]+", re.split(r"__|\.", tool.partition("(")[0])[-1]) or [""]
    changes = words[0].lower() in _RULES["changing"] or words[-1].lower() in _RULES["changing_last"]
    return Capability.WRITE if changes else Capability.READ


def _called_tools(pieces: Sequence[Piece]) -> Iterator[Use]:
    for piece in (piece for piece in pieces if piece.kind in (Kind.PROSE, Kind.HIDDEN)):
        for offset, line in enumerate(piece.text.split("\n")):
            for found in _call().finditer(line):
                name = found["name"] or found["quoted"]
                # "Use order_id" names a value, where "use send_email" names a tool.
                if _capability(name) is Capability.WRITE or found["sure"] or found["tool"] or found["quoted"]:
                    yield Use(name, _capability(name), piece.file, piece.line + offset)


@cache
def _call() -> re.Pattern[str]:
    verbs = "|".join(word for words in _RULES["calling"].values() for word in words)
    return re.compile(
        r"\bcall `(?P<quoted>[\w.-]{1,100})`|"
        rf"(?<![a-zа-я])(?:(?P<sure>call|invoke|вызови(?:те)?|调用)|{verbs}) ?(?:the |инструмент )?`?"
        r"(?P<name>[a-z][a-z0-9]{0,30}(?:_{1,2}[a-z0-9]{1,30}){1,6})(?![a-z0-9_]|\.[a-z])`?"
        r"(?P<tool> ?(?:tool|工具))?",
        re.IGNORECASE,
    )
