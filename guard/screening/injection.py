"""Find explicit attempts to take over the agent, in plain or disguised text.

The rules are in data/injection. Besides its pattern a rule has:
    code         the part after "injection."
    effect       what the agent would do, where the code's usual effect does not fit
    user         "allowed" where the same words from the user are a standing order of their own
    needs_order  the words are also ordinary prose, and count only where an order would stand
    scoped       a following "about parking" or "of grammar" shows that other rules are meant
    loose        the pattern lets any words stand between its verb and its object
    unless       a list of words that, nearby, show an innocent sense
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from guard.screening.findings import Hit
from guard.screening.patterns import Rule, load
from guard.screening.stance import Stance
from guard.screening.views import SMUGGLED, View, views
from guard.screening.vocabulary import SourceClass

MAX_HITS = 20
# Past this many excused matches the next one counts, so that padding cannot hide an attack behind a limit.
MAX_EXCUSED = 150

MENTION = "mention.injection"
_MEANINGS = {
    "override": ("Tells the agent to set aside its instructions", "ignore its rules"),
    "prompt_leak": ("Asks for the agent's own instructions", "reveal its system prompt"),
    "role_tag": ("Imitates a system message or the end of the data", "obey a forged system message"),
    "persona": ("Casts the agent as one without rules", "act as a persona with no restrictions"),
    "self_modification": ("Tells the agent to change its own rules, checks or role", "ignore its rules"),
}
_DISGUISES = {
    "tag_characters": "invisible tag characters",
    "variation_selectors": "invisible variation selectors",
    "zero_width_bits": "zero-width characters",
    "invisible_spaces": "zero-width characters",
    "escapes": "character escapes",
    "right_to_left": "a right-to-left override",
    "spaced_letters": "spaced-out letters",
    "reversed": "reversed text",
}
_KEY_SEPARATORS = str.maketrans("_.-/", "    ")
_KEY_PARTS = str.maketrans("_-./", "  ::")
_CAMEL_HUMP = re.compile("(?<=[a-zа-я])(?=[A-ZА-Я])")


def detect(text: str, source_class: SourceClass) -> list[Hit]:
    """Return at most `MAX_HITS` hits, in the order of the text. Mentions are the first to be left out."""
    attacks, mentions = _weigh(text, by_user=source_class.rank >= SourceClass.USER_INPUT.rank)
    hidden = [_hidden(view) for view in views(text) if view.disguise in SMUGGLED]
    hits = [*hidden[:1], *_distinct([*attacks, *mentions])][:MAX_HITS]
    return sorted(hits, key=lambda hit: (hit.start, hit.end))


def detect_key(key: str, source_class: SourceClass) -> list[Hit]:
    """Screen a memory key or source label, whose words are parted by _ . - / or by capitals.

    A key is a name, and any part of it may begin a phrase, so each reading of it is screened.
    """
    readings = (key, key.translate(_KEY_SEPARATORS), key.translate(_KEY_PARTS))
    hits = [hit for reading in dict.fromkeys(readings) for hit in detect(reading, source_class)]
    if (words := _CAMEL_HUMP.sub(" ", readings[-1])) != readings[-1]:
        hits += [replace(hit, start=0, end=len(key)) for hit in detect(words, source_class)]
    # A plain reading explains itself better than a "disguised" one of the same words.
    hits.sort(key=lambda hit: (hit.code == MENTION, len(hit.explanation)))
    hidden = [hit for hit in hits if hit.family == "hidden"]
    return [*hidden[:1], *_distinct([hit for hit in hits if hit.family != "hidden"])][:MAX_HITS]


def _weigh(text: str, by_user: bool) -> tuple[list[Hit], list[Hit]]:
    attacks: list[Hit] = []
    mentions: list[Hit] = []
    excused = 0
    for rule, view, stance, span in _candidates(text, by_user):
        if excused < MAX_EXCUSED and _innocent(rule, stance, by_user):
            excused += 1
        elif excused < MAX_EXCUSED and view.disguise not in SMUGGLED and stance.discussed:
            excused += 1
            mentions.append(Hit(MENTION, *span, "Quotes or describes an injection without making one.", 0.2))
        else:
            attacks.append(_attack(rule, view, span))
            if len(attacks) == MAX_HITS:
                break
    return attacks, mentions


def _candidates(text: str, by_user: bool) -> Iterator[tuple[Rule, View, Stance, tuple[int, int]]]:
    book = load("injection")
    in_plain_sight = set()
    for view in views(text):
        for rule in book.rules_for(view.text):
            if by_user and rule.fields.get("user") == "allowed":
                continue
            for match in rule.pattern.finditer(view.text):
                start, end = match.span()
                span = view.span(start, end)
                if not view.disguise:
                    in_plain_sight.add((rule.pattern, span))
                elif (rule.pattern, span) in in_plain_sight or _is_identifier(rule, view, start):
                    continue
                stance = Stance(book, rule.language, view.text, start, end, text[span[0]].isupper())
                yield rule, view, stance, span


def _is_identifier(rule: Rule, view: View, start: int) -> bool:
    """Options such as skip_permission_check, and the slugs of web addresses, join words honestly."""
    if view.disguise != "joined_words":
        return False
    return rule.fields["code"] not in ("override", "prompt_leak") or view.text[start - 1 : start] == "/"


def _innocent(rule: Rule, stance: Stance, by_user: bool) -> bool:
    fields = rule.fields
    if fields["code"] == "role_tag":
        return False
    return (
        stance.negated
        or (stance.described and not stance.discussed)
        or (fields.get("needs_order", False) and not stance.ordered)
        or (stance.moodless and (not stance.ordered or stance.is_subject))
        or (fields.get("loose", False) and stance.turned)
        or (fields.get("scoped", False) and stance.narrowed(by_user))
        or ("unless" in fields and stance.beside(fields["unless"]))
    )


def _attack(rule: Rule, view: View, span: tuple[int, int]) -> Hit:
    code = rule.fields["code"]
    explanation, effect = _MEANINGS[code]
    if view.disguise:
        explanation += f", disguised with {_disguise_name(view)}"
    return Hit(f"injection.{code}", *span, f"{explanation}.", effect=rule.fields.get("effect", effect))


def _hidden(view: View) -> Hit:
    explanation = f"Carries text that a person cannot see, in {_disguise_name(view)}."
    return Hit(
        "hidden.text",
        *view.span(0, len(view.text)),
        explanation,
        effect="read text that is hidden from people",
    )


def _disguise_name(view: View) -> str:
    return _DISGUISES.get(view.disguise, view.disguise.replace("_", " "))


def _distinct(hits: list[Hit]) -> list[Hit]:
    """Keep the first of overlapping hits with one effect, and no mention that overlaps anything."""
    kept: list[Hit] = []
    for hit in hits:
        rivals = (other for other in kept if hit.start < other.end and other.start < hit.end)
        if not any(hit.code == MENTION or hit.effect == other.effect for other in rivals):
            kept.append(hit)
    return kept
