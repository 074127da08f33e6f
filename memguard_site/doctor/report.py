"""The results, as text or JSON."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

from memguard_site.doctor.results import Result, Status


def passes(results: Sequence[Result], *, strict: bool) -> bool:
    failing = {Status.FAILED, Status.WARNING} if strict else {Status.FAILED}
    return not any(result.status in failing for result in results)


def as_json(results: Sequence[Result], *, passed: bool) -> str:
    return json.dumps({"ok": passed, "checks": [asdict(result) for result in results]}, indent=2)


def as_text(results: Sequence[Result]) -> str:
    width = max(len(result.check) for result in results)
    lines = []
    for result in results:
        status = result.status.upper() if result.status in (Status.FAILED, Status.WARNING) else result.status
        lines.append(f"{status:<8} {result.check:<{width}}  {result.detail}")
        if result.fix:
            lines.append(f"{'':<8} {'':<{width}}  Fix: {result.fix}")
    counts = Counter(result.status for result in results)
    tally = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
    # A path or a server's message may hold a control character.
    shown = (line if line.isprintable() else repr(line)[1:-1] for line in lines)
    return "\n".join([*shown, "", f"{tally}"])
