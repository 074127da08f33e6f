"""One command, split into its options and operands."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from guard.screening.skill.code.lexicon import table
from guard.screening.skill.code.scan import Site
from guard.screening.skill.code.values import NOTHING, Value


@dataclass(slots=True)
class Command:
    site: Site
    program: str
    arguments: Sequence[Value]
    stdin: Value
    options: list[tuple[str, Value]] = field(default_factory=list)
    operands: list[Value] = field(default_factory=list)
    # The index of the first operand among the arguments.
    start: int = 0

    def __post_init__(self) -> None:
        valued = table("programs")["valued_options"].get(self.program, "").split()
        self.start = len(self.arguments)
        rest = iter(enumerate(self.arguments))
        for at, argument in rest:
            if not argument.text.startswith("-") or argument.text == "-":
                self.start = min(self.start, at)
                self.operands.append(argument)
                continue
            *flags, (name, attached) = _split(argument.text, valued)
            self.options += [(flag, NOTHING) for flag, _ in flags]
            if attached:
                self.options.append((name, argument.saying(attached)))
            else:
                self.options.append((name, next(rest, (0, NOTHING))[1] if name in valued else NOTHING))

    def given(self, names: str) -> list[Value]:
        wanted = names.split()
        return [value for name, value in self.options if name in wanted]

    @property
    def rest(self) -> Sequence[Value]:
        return self.arguments[self.start :]

    @property
    def verb(self) -> str:
        return self.operands[0].text if self.operands else ""


def _split(option: str, valued: Collection[str]) -> list[tuple[str, str]]:
    if option.startswith("--") or option in valued:
        name, _, attached = option.partition("=")
        return [(name, attached)]
    flags: list[tuple[str, str]] = []
    for at, letter in enumerate(option[1:20], 2):
        if f"-{letter}" in valued:
            return [*flags, (f"-{letter}", option[at:])]
        flags.append((f"-{letter}", ""))
    return flags
