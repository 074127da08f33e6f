"""What gate 4 runs. Never an example from the text."""

import shlex
from dataclasses import dataclass
from pathlib import PurePosixPath

from guard.screening.skill import manifest
from guard.screening.skill.bundle import Bundle
from guard.screening.skill.pieces import language_of
from guard.screening.skill.remarks import Remark, Severity

_INTERPRETERS = {"shell": "bash", "python": "python3", "javascript": "node", "rb": "ruby", "pl": "perl"}
_RUNNERS = ("unittest", "pytest", "make", "*")
_IDLE = "The declared trial names none of the skill's scripts."
_NO_TRIAL = "The skill has scripts and declares no trial, so each was only started with no arguments."


@dataclass(frozen=True)
class Plan:
    # A shell line.
    command: str
    remarks: list[Remark]


def plan(bundle: Bundle) -> Plan | None:
    """The declared trial, or else a script named `trial`, or else every script. None with nothing to run."""
    if declared := manifest.read(bundle).trial:
        command = _start(bundle, declared) if declared in bundle.scripts else declared
        names = {part for path in bundle.scripts for part in PurePosixPath(path).with_suffix("").parts}
        idle = names and not any(name in declared for name in (*names, *_RUNNERS))
        return Plan(command, [Remark("trial.idle", Severity.REVIEW, _IDLE)] if idle else [])
    if not bundle.scripts:
        return None
    if named := [path for path in bundle.scripts if PurePosixPath(path).stem == "trial"]:
        return Plan(" && ".join(_start(bundle, path) for path in named), [])
    each = "".join(f"{_start(bundle, path)} || failed=$?; " for path in bundle.scripts)
    return Plan(f"{each}exit ${{failed:-0}}", [Remark("trial.undeclared", Severity.REVIEW, _NO_TRIAL)])


def _start(bundle: Bundle, path: str) -> str:
    interpreter = _INTERPRETERS.get(language_of(path, bundle.texts[path]))
    return shlex.join([*([interpreter] if interpreter else []), f"./{path}"])
