"""Cases and conflicts, laid out for a terminal. Every stored string passes through `display`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.segment import Segment
from rich.text import Text

from guard.console import differences, evidence
from guard.screening.findings import Finding, Hit
from guard.screening.strings import as_text
from guard.screening.write import Write
from memguard_site.display import counted, marked, plain
from memguard_site.review.server import Json, is_conflict

_STATES = {"kept": "kept as untrusted evidence", "merge": "merged", "keep_both": "kept both"}
_STATES |= {"keep_old": "kept the old", "keep_new": "kept the new"}


class Margin:
    """Puts `edge` before each line. Stored text gets a bar, so that none of its lines can pass for ours."""

    def __init__(self, body: RenderableType, edge: str = "│ ") -> None:
        self.body, self.edge = body, edge

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        inside = options.update_width(max(options.max_width - 2, 2))
        for line in console.render_lines(self.body, inside, pad=False):
            yield from (Segment(self.edge, console.get_style("dim")), *line, Segment.line())


def whole(item: Json) -> RenderableType:
    return Group(*(_conflict(item) if is_conflict(item) else _case(item)))


def news(item: Json) -> str:
    """Where a case or a conflict stands."""
    if is_conflict(item):
        return f"{_state(item['resolution'])}."
    if decision := item["decision"]:
        signers = [one["by"] for one in (item["signature"], decision) if one]
        edited = ", with an edit," if item["edited_memory_id"] else ""
        return plain(f"{_state(item['status'])}{edited} by {' and '.join(signers)}.")
    parts = [f"{_state(item['status'])}."]
    if signature := item["signature"]:
        parts.append(f"Signed as {signature['ruling']} by {signature['by']}: a second person must agree.")
    if item["escalated_by"]:
        parts.append(f"Escalated to the admins by {item['escalated_by']}.")
    if item["claimed_by"]:
        parts.append(f"Claimed by {item['claimed_by']}.")
    return plain(" ".join(parts))


def reach(group: Json) -> str:
    return f"{counted(group['cases'], 'case')} for {counted(group['subjects'], 'subject')}"


def row(item: Json) -> RenderableType:
    """A group or a conflict, as a list shows it."""
    if is_conflict(item):
        head = f"{item['id']}  for {plain(item['subject'])}, {_time(item['created_at'])}"
        body: list[RenderableType] = [*map(Margin, _sides(item))]
    else:
        lead = item["lead"]
        marks = [
            mark for mark, has in (("escalated", item["escalated"]), ("signed", lead["signature"])) if has
        ]
        head = f"{lead['id']}  {', '.join([lead['reason'], reach(item), *marks])}"
        body = [Text(plain(lead["consequence"]))]
    return Group(Text(plain(head), "bold"), _indented(body))


def distinct_texts(cases: Sequence[Json]) -> Iterator[RenderableType]:
    """All that a decision on these cases would cover."""
    by_text: dict[str, list[Json]] = {}
    for case in cases:
        by_text.setdefault(case["content_hash"], []).append(case)
    for same in by_text.values():
        subjects = sorted({case["subject"] for case in same})
        more = f" and {len(subjects) - 5:,} more" if subjects[5:] else ""
        yield _section(f"For {', '.join(subjects[:5])}{more}", _stored(same[0]["memory"]))


def _case(case: Json) -> Iterator[RenderableType]:
    memory, is_deletion = case["memory"], case["kind"] == "deletion"
    yield Text(plain(case["consequence"]), "bold")
    expiry = f", expires as rejected {_time(case['expires_at'])}" if case["expires_at"] else ""
    about = f"{case['stakes']} stakes, for {case['subject']}, {_time(case['created_at'])}"
    yield Text(plain(about + (expiry if case["status"] == "open" else "")), "dim")
    yield _section("The rule", [case["rule"]])
    reasons = dict.fromkeys(f"{one['code']}: {one['explanation']}" for one in memory.get("findings", ()))
    shown = [case["withheld"]] if case["withheld"] else [*_stored(memory), *reasons]
    yield _section("What would be deleted" if is_deletion else "The evidence", shown)
    yield _section("Where it came from", [_origin(memory), *_turns(case["turns"])])
    if "would_replace" in case and not is_deletion and case["status"] == "open":
        yield _section("What it would replace", _replacement(case["would_replace"]))
    yield _section(f"Case {case['id']}", [news(case), *_notes(case)])


def _conflict(conflict: Json) -> Iterator[RenderableType]:
    yield Text(f"Two memories of {plain(conflict['subject'])} may not both be true.", "bold")
    for name, text in zip(("old", "new"), _sides(conflict), strict=True):
        memory = conflict[name]
        standing = f"{memory['trust']}{', pinned' if memory['pinned'] else ''}, {memory['status']}"
        yield _section(
            f"The {name}: {standing}, said {_time(memory['stated_at'])}", [Margin(text), _origin(memory)]
        )
    if conflict["merged"]:
        yield _section("Merged into", _stored(conflict["merged"]))
    yield _section(f"Conflict {conflict['id']}", [news(conflict)])


def _sides(conflict: Json) -> Iterable[Text]:
    old, new = (
        "[withheld]" if memory["content_withheld"] else as_text(memory["content"])
        for memory in (conflict["old"], conflict["new"])
    )
    return map(marked, differences.side_by_side(old, new))


def _stored(memory: Json) -> list[RenderableType]:
    if memory["content_withheld"]:
        return ["Its text is withheld from this key."]
    write = Write(
        memory["content"], key=memory["key"] or "", source=memory["source"] or "", metadata=memory["metadata"]
    )
    findings = [
        Finding(one["path"], Hit(one["code"], one["start"], one["end"], one["explanation"]))
        for one in memory.get("findings", ())
    ]
    return [
        Margin(Text.assemble((f"{plain(line.label)}: " if line.label else "", "dim"), marked(line.runs)))
        for line in evidence.lines(write, findings)
    ]


def _origin(memory: Json) -> str:
    facts = {
        "source": memory["source"],
        "class": memory["source_class"],
        "origin": memory["origin"],
        "conversation": memory.get("conversation"),
        "space": memory["space"],
        "derived from": " ".join(memory["derived_from"]),
    }
    return ", ".join(f"{name}: {value}" for name, value in facts.items() if value)


def _turns(turns: Sequence[Json]) -> Iterator[RenderableType]:
    for turn in turns:
        name = f" ({turn['name']})" if turn["name"] else ""
        yield f"Traced by {turn['basis']} to this {turn['role']} turn{name}:"
        yield _quoted(turn["text"])


def _replacement(found: Json | None) -> list[RenderableType]:
    if found is None:
        return ["Nothing. It would be a new memory."]
    if found["duplicate"]:
        return ["Nothing. The same text is already active, and stays as it is."]
    kind = "A more trusted memory" if found["more_trusted"] else "This memory"
    return [f"{kind} ({found['memory']['trust']}):", *_stored(found["memory"])]


def _notes(case: Json) -> Iterator[RenderableType]:
    signature, decision = case["signature"] or {}, case["decision"] or {}
    notes = {
        "Escalated because:": case["escalation_note"],
        "The signer's wording:": signature.get("content"),
        "The signer's note:": signature.get("reason"),
        "The reason:": decision.get("reason"),
    }
    for label, note in notes.items():
        if note not in (None, ""):
            yield from (label, _quoted(note))


def _quoted(value: Any) -> Margin:
    return Margin(marked(evidence.runs(as_text(value))))


def _section(title: str, body: Iterable[RenderableType]) -> RenderableType:
    return Group(Text(), Text(plain(title), "cyan"), _indented(body))


def _indented(body: Iterable[RenderableType]) -> RenderableType:
    parts = (Text(plain(part)) if isinstance(part, str) else part for part in body)
    return Margin(Group(*parts), "  ")


def _state(code: str) -> str:
    return _STATES.get(code, code).capitalize()


def _time(moment: str) -> str:
    return f"{moment[:16].replace('T', ' ')} UTC"
