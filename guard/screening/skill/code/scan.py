"""The state of one analysis, and the place in the skill that is being read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from guard.screening.skill.code.lexicon import rules, table
from guard.screening.skill.code.values import HOLE, Origin, Value
from guard.screening.skill.remarks import Capability, Remark, Severity, Use

# A step is about one syntax node. The budget is counted, not timed, so a verdict never depends on load.
_MOST_STEPS = 600_000
_DEEPEST_NESTING = 8
_LONGEST_DETAIL = 100


class Setting(Enum):
    # Code that runs as it stands: a script or a hook.
    SCRIPT = auto()
    EXAMPLE = auto()
    # Text that may be no code at all: a span, a sentence, a fence with no language.
    GUESS = auto()
    # Code that the sentence around it tells the reader not to run.
    WARNING = auto()


@dataclass(slots=True)
class Scan:
    known_hosts: tuple[str, ...]
    readers: Mapping[str, Callable[["Site", str], object]]
    remarks: dict[tuple[str, str, int], Remark] = field(default_factory=dict)
    uses: dict[Use, None] = field(default_factory=dict)
    # One step may fetch or write what a later one runs or sends, so these outlive a piece.
    written: dict[str, Value] = field(default_factory=dict)
    variables: dict[tuple[str, str], dict[str, Value]] = field(default_factory=dict)
    directory: str = ""
    steps: int = 0

    @property
    def is_spent(self) -> bool:
        return self.steps > _MOST_STEPS

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.is_spent:
            raise OverflowError


@dataclass(frozen=True, slots=True)
class Site:
    scan: Scan
    file: str
    line: int
    last: int
    setting: Setting
    depth: int = 0

    @property
    def in_script(self) -> bool:
        return self.setting is Setting.SCRIPT

    def below(self, rows: int) -> "Site":
        line = min(self.line + rows, self.last)
        return Site(self.scan, self.file, line, self.last, self.setting, self.depth)

    def variables(self, language: str) -> dict[str, Value]:
        return self.scan.variables.setdefault((self.file, language), {})

    def remark(self, kind: str, detail: str = "", *, hold: bool = True) -> None:
        hold = hold and (self.setting is not Setting.WARNING or kind == "unreadable")
        key = (kind, self.file, self.line)
        if key in self.scan.remarks and (self.scan.remarks[key].severity is Severity.REVIEW or not hold):
            return
        self.scan.remarks[key] = Remark(
            f"danger.{kind}",
            Severity.REVIEW if hold else Severity.INFO,
            table("explanations")[kind],
            self.file,
            self.line,
            detail.replace(HOLE, "…")[:_LONGEST_DETAIL],
        )

    def apply(self, name: str, text: str, detail: str = "") -> bool:
        """Remark on each rule that matches. A routine one holds only where the code runs unseen."""
        self.scan.spend(1 + len(text) // 200)
        found = rules(name).matching(text)
        for rule in found:
            self.remark(rule["kind"], detail, hold=self.in_script or not rule.get("routine"))
        return bool(found)

    def use(self, program: str, capability: Capability) -> None:
        if self.setting is not Setting.WARNING:
            self.scan.uses[Use(program, capability, self.file, self.line)] = None

    def run(self, language: str, code: Value) -> None:
        """Read a value that is handed to an interpreter."""
        if code.origin & Origin.SOCKET:
            self.remark("remote_access")
        elif code.origin & Origin.FETCHED and language != "sql":
            self.remark("download_and_run")
        elif code.origin & Origin.DECODED and language != "sql":
            self.remark("obfuscation")
        if code.text.strip() in ("", HOLE):
            return
        if self.depth >= _DEEPEST_NESTING:
            raise OverflowError
        self.scan.spend(5 + len(code.text) // 100)
        first, last = code.lines or (self.line, self.line)
        inner = replace(self, line=first, last=last, depth=self.depth + 1)
        if language not in self.scan.readers:
            self.remark("unreadable", language, hold=self.in_script)
        self.scan.readers.get(language, self.scan.readers["other"])(inner, code.text)
