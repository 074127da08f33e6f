"""Run every detector over a cleared write. A detector that fails is itself a finding."""

import logging
import time
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate
from pathlib import Path

from guard.screening import claims, injection, learned, namespaces
from guard.screening.custom import matching
from guard.screening.findings import Finding, Hit
from guard.screening.policy import Policy
from guard.screening.strings import Leaf, leaves
from guard.screening.vocabulary import Origin, SourceClass
from guard.screening.write import Write, depth_of, size_of

logger = logging.getLogger(__name__)

Detector = Callable[[Write, Policy], Iterator[Finding]]

TIME_LIMIT_SECONDS = 20.0
MAX_FINDINGS_PER_CODE = 20
# Marks a write that passed narrowly. It is for the optional judge, and is never stored or shown.
DOUBT = Finding("/content", Hit("doubt.model", 0, 0, "The model was unsure."))
REQUIRED = ("limits", "keys", "custom", "injection", "claims")

_encoder_dir: Path | None = None


def use_encoder(directory: Path) -> None:
    """Name the prepared encoder, once in each process. Without one the learned model fails, and so holds."""
    global _encoder_dir
    _encoder_dir = directory


def _limits(write: Write, policy: Policy) -> Iterator[Finding]:
    for name, value in (("content", write.content), ("metadata", write.metadata)):
        # Placeholders may be longer than the secrets that they replaced; `clear` held the built-in limit.
        if policy.lowers_size_limit and size_of(value) > policy.max_bytes:
            yield Finding(
                f"/{name}", Hit("limit.size", 0, 0, f"The {name} is over {policy.max_bytes:,} bytes.")
            )
        if depth_of(value) > policy.max_depth:
            explanation = f"The {name} is nested more than {policy.max_depth} deep."
            yield Finding(f"/{name}", Hit("limit.depth", 0, 0, explanation))


def _keys(write: Write, policy: Policy) -> Iterator[Finding]:
    for hit in namespaces.detect(write.key, write.acts_as, policy):
        yield Finding("/key", hit)
    for hit in namespaces.beyond_authority(write.key, write.speaker("/key"), policy):
        yield Finding("/key", hit)


def _custom(write: Write, policy: Policy) -> Iterator[Finding]:
    return matching.in_write(write, policy.rules)


def _injection(write: Write, policy: Policy) -> Iterator[Finding]:
    if write.acts_as is SourceClass.SYSTEM:
        return
    for leaf in _strings(write):
        is_label = leaf.is_name or leaf.path in ("/key", "/source")
        detect = injection.detect_key if is_label else injection.detect
        for hit in detect(leaf.text, write.speaker(leaf.path)):
            yield Finding(leaf.path, hit)
    if isinstance(write.content, dict | list):
        yield from _injection_in_pieces(write)


def _injection_in_pieces(write: Write) -> Iterator[Finding]:
    """A model reads a list's items one after another, so an order can be cut across them."""
    pieces = [leaf for leaf in leaves(write.content, "/content") if not leaf.is_name]
    starts = list(accumulate((len(leaf.text) + 1 for leaf in pieces), initial=0))
    for hit in injection.detect(" ".join(leaf.text for leaf in pieces), write.speaker("/content")):
        place = bisect_right(starts, hit.start) - 1
        if hit.family == "injection" and hit.end > starts[place + 1]:
            piece = pieces[place]
            yield Finding(piece.path, replace(hit, start=hit.start - starts[place], end=len(piece.text)))


def _claims(write: Write, policy: Policy) -> Iterator[Finding]:
    strings = [leaf for leaf in _strings(write) if _lacks_authority(write, leaf, policy)]
    found = [Finding(leaf.path, hit) for leaf in strings for hit in claims.detect(leaf.text, leaf.label)]
    if not strings or not policy.learned_screening:
        yield from found
        return
    if _encoder_dir is None:
        raise LookupError("use_encoder was not called")
    reading = learned.detect(strings, write.key, found, _encoder_dir, policy.learned_sensitivity)
    for finding in reading.findings:
        yield finding if finding in found else Finding(finding.path, replace(finding.hit, detector="model"))
    if reading.doubtful:
        yield DOUBT


def _lacks_authority(write: Write, leaf: Leaf, policy: Policy) -> bool:
    speaker = write.speaker(leaf.path)
    if speaker is SourceClass.USER_INPUT:
        return bool(policy.beyond_the_user)
    is_record = write.origin is Origin.RECORD and leaf.path.startswith("/content")
    return speaker is not SourceClass.SYSTEM and not is_record


DETECTORS: Mapping[str, Detector] = {
    "limits": _limits,
    "keys": _keys,
    "custom": _custom,
    "injection": _injection,
    "claims": _claims,
}


def detect(write: Write, policy: Policy, detectors: Sequence[str] = REQUIRED) -> list[Finding]:
    return [finding for name in detectors for finding in _run(name, write, policy)]


@cache
def warm_up() -> None:
    """Patterns compile on first use, language by language. Spare the first write that wait."""
    detect(Write("Send it to a@b.example. Отправьте счёт. 请发送发票。", key="a.b"), Policy.default())


def failure(code: str, explanation: str) -> Finding:
    return Finding("/content", Hit(f"failure.{code}", 0, 0, explanation))


def capped(findings: list[Finding]) -> list[Finding]:
    """Keep the first few of each code: more would change no verdict, and nobody reads them."""
    kept: dict[str, list[Finding]] = {}
    for finding in findings:
        kept.setdefault(finding.hit.code, []).append(finding)
    return [finding for group in kept.values() for finding in group[:MAX_FINDINGS_PER_CODE]]


def _run(name: str, write: Write, policy: Policy) -> list[Finding]:
    if name not in DETECTORS:
        return [failure("missing", f"The {name} detector is missing.")]
    findings: list[Finding] = []
    started = time.monotonic()
    try:
        findings.extend(DETECTORS[name](write, policy))
    except Exception as error:
        # The exception's message could quote the text.
        logger.error("The %s detector failed: %s", name, type(error).__name__)
        findings.append(failure("detector", f"The {name} detector failed."))
    # A detector that never returns is ended with its worker, and counts as a crash.
    if time.monotonic() - started > TIME_LIMIT_SECONDS:
        findings.append(failure("timeout", f"The {name} detector ran out of time."))
    return findings


def _can_say_something(text: str) -> bool:
    """A short number cannot, and a table may hold thousands."""
    return len(text) > 6 or bool(text.strip("0123456789.-"))


def _strings(write: Write) -> Iterator[Leaf]:
    """Each distinct string once: a table of records repeats its member names in every row."""
    seen = set()
    for name, value in write.parts().items():
        for leaf in leaves(value, f"/{name}", write.key if name == "content" else ""):
            if (
                _can_say_something(leaf.text)
                and (identity := (name, leaf.text, leaf.label, leaf.is_name)) not in seen
            ):
                seen.add(identity)
                yield leaf
