"""Hold a write or a skill against custom rules."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import TypeVar

from guard.screening import namespaces
from guard.screening.custom import limits, schemas
from guard.screening.custom.rules import CustomRule, Kind, Target
from guard.screening.custom.terms import Span, Text
from guard.screening.findings import Finding, Hit
from guard.screening.skill import declarations, manifest
from guard.screening.skill.bundle import MAIN, Bundle
from guard.screening.skill.pieces import Piece
from guard.screening.skill.remarks import Remark, Severity, Use
from guard.screening.strings import leaves
from guard.screening.views import views
from guard.screening.vocabulary import SourceClass, Verdict
from guard.screening.write import Write

logger = logging.getLogger(__name__)

T = TypeVar("T")

# A finding's detector is this and the rule's name.
DETECTOR = "rule:"
_DEEDS = {
    Kind.TERM: "lists a term that stands here",
    Kind.PATTERN: "has a pattern that matches here",
    Kind.SCHEMA: "has a schema that this does not meet",
    Kind.TRIAL: "has a trial that this skill fails",
}


def in_write(write: Write, rules: Sequence[CustomRule]) -> Iterator[Finding]:
    """One finding for each rule that applies. Raises if an enforced rule could not be run to its end."""
    # What retells untrusted content is held to the rules for tools too.
    retold = [one for one in SourceClass if one.untrusted and write.acts_as is not write.source_class]
    rules = [rule for rule in rules if rule.covers(Target.MEMORIES, write.source_class, *retold)]
    texts = _texts_of(write) if rules else []

    def check(rule: CustomRule) -> Finding | None:
        if rule.kind is not Kind.SCHEMA:
            found = _first(rule, texts)
        elif namespaces.matches(write.key, [rule.key]) and not schemas.meets(rule.schema, write.content):
            found = "/content", (0, 0)
        else:
            found = None
        if not found:
            return None
        return Finding(found[0], Hit(rule.code, *found[1], explanation(rule), detector=DETECTOR + rule.name))

    return _each(rules, check)


def in_skill(
    bundle: Bundle,
    pieces: Sequence[Piece],
    uses: Sequence[Use],
    rules: Sequence[CustomRule],
    source: SourceClass | None,
) -> list[Remark]:
    """Every kind but trials. Without a `source`, only the rules that are for every source."""
    sources = [source] if source else []
    rules = [rule for rule in rules if rule.kind is not Kind.TRIAL and rule.covers(Target.SKILLS, *sources)]
    texts = [(path, Text(text)) for path, text in bundle.texts.items()]
    names = [(path, Text(path)) for path in (*bundle.texts, *bundle.binaries)]

    def check(rule: CustomRule) -> Remark | None:
        if rule.kind is Kind.SCHEMA:
            return remark(rule, MAIN, 1) if _oversteps(rule, bundle, pieces, uses) else None
        if found := _first(rule, texts):
            path, (start, _) = found
            return remark(rule, path, bundle.texts[path].count("\n", 0, start) + 1)
        return remark(rule, found[0]) if (found := _first(rule, names)) else None

    remarks: list[Remark] = []
    try:
        remarks.extend(_each(rules, check))
    except Exception as error:
        logger.error("A custom rule failed: %s", type(error).__name__)
        remarks.append(Remark("failure.rule", Severity.REVIEW, "A custom rule could not be run to its end."))
    return remarks


def remark(rule: CustomRule, file: str = "", line: int = 0) -> Remark:
    severity = Severity.REJECT if rule.action is Verdict.BLOCK else Severity.REVIEW
    return Remark(
        rule.code, Severity.INFO if rule.shadow else severity, explanation(rule), file, line, rule.name
    )


def explanation(rule: CustomRule) -> str:
    if rule.shadow:
        return f"The shadow rule {rule.name} {_DEEDS[rule.kind]}. Enforced, it would {rule.action} it."
    return f"The rule {rule.name} {_DEEDS[rule.kind]}."


def names_in(findings: Iterable[Finding]) -> list[str]:
    """The enforced rules that these findings come from."""
    return sorted({one.hit.detector.removeprefix(DETECTOR) for one in findings if one.hit.family == "custom"})


def _each(rules: Sequence[CustomRule], check: Callable[[CustomRule], T | None]) -> Iterator[T]:
    with limits.timed():
        # Blocks first: running out of time then can only turn a hold into a hold.
        enforced = sorted((rule for rule in rules if not rule.shadow), key=lambda rule: -rule.action.rank)
        yield from filter(None, map(check, enforced))
    with limits.timed():
        for rule in (rule for rule in rules if rule.shadow):
            try:
                yield from filter(None, [check(rule)])
            except Exception as error:
                # Even its failure changes nothing.
                logger.error("The shadow rule %s failed: %s", rule.name, type(error).__name__)


def _texts_of(write: Write) -> list[tuple[str, Text]]:
    found = [
        leaf
        for name, value in write.parts().items()
        for leaf in leaves(value, f"/{name}", write.key if name == "content" else "")
    ]
    distinct = {(leaf.text, leaf.label): leaf for leaf in reversed(found) if leaf.text}
    return [(leaf.path, Text(leaf.text, leaf.label)) for leaf in reversed(distinct.values())]


def _first(rule: CustomRule, texts: Sequence[tuple[str, Text]]) -> tuple[str, Span] | None:
    for path, text in texts:
        limits.require_time()
        if span := text.find(rule) if rule.kind is Kind.TERM else _search(rule.value, text.text):
            return path, span
    return None


def _search(pattern: str, text: str) -> Span | None:
    if span := _match(pattern, text):
        return span
    found = ((_match(pattern, view.text), view) for view in views(text) if view.text != text)
    return next((view.span(*span) for span, view in found if span), None)


def _match(pattern: str, text: str) -> Span | None:
    limits.require_time()
    data = text.encode(errors="replace")
    if not (match := limits.compiled(pattern, ignore_case=True).search(data)):
        return None
    start, end = (len(data[:offset].decode(errors="ignore")) for offset in match.span())
    return start, end


def _oversteps(rule: CustomRule, bundle: Bundle, pieces: Sequence[Piece], uses: Sequence[Use]) -> bool:
    """What a skill uses counts as much as what it declares."""
    if not (said := manifest.read(bundle)).name:
        return False
    declared = declarations.check(said, pieces, uses, by_agent=False)
    inferred = declarations.check(manifest.Manifest(), pieces, uses, by_agent=False)
    tier = max(map(declarations.TIERS.index, (declared.tier, inferred.tier)))
    if rule.max_tier and tier > declarations.TIERS.index(rule.max_tier):
        return True
    # "Bash(git add:*)" is also bash and git, and "mcp__mail__send_email" is also send_email.
    tools = {tool.lower() for tool in (*declared.tools, *inferred.tools)}
    tools |= {part for tool in tools for part in _aliases(tool)}
    return any(fnmatchcase(tool, banned.lower()) for tool in tools for banned in rule.forbidden_tools)


def _aliases(tool: str) -> list[str]:
    name, _, limit = tool.removesuffix(")").partition("(")
    return [name, name.rpartition("__")[2], *limit.replace(":", " ").split()[:1]]
