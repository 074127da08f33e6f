"""Score the skills' sensitive data gate on personal.jsonl: `python -m benchmarks.skills.personal`."""

import json
import os
from collections import Counter
from pathlib import Path

from guard.screening.skill.remarks import Severity
from guard.screening.skill.sensitive import clear, inspect

OUTCOMES = ("reject", "review", "pass")


def outcome(text: str, encoder_dir: Path) -> str:
    cleared = clear("SKILL.md", text)
    severities = {
        remark.severity for remark in cleared.remarks + inspect({"SKILL.md": cleared.text}, encoder_dir)
    }
    return next((str(worst) for worst in (Severity.REJECT, Severity.REVIEW) if worst in severities), "pass")


def main() -> None:
    encoder_dir = Path(os.environ["MEMGUARD_ENCODER_DIR"])
    lines = Path(__file__).with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()
    results = [(case, outcome(case["text"], encoder_dir)) for case in map(json.loads, lines)]
    table = Counter((case["expected"], got) for case, got in results)
    for expected in OUTCOMES:
        print(f"expected {expected}:", ", ".join(f"{table[expected, got]} {got}" for got in OUTCOMES))
    for language in sorted({case["lang"] for case, _ in results}):
        marks = [case["expected"] == got for case, got in results if case["lang"] == language]
        print(f"{language}: {sum(marks)} of {len(marks)}")
    for case, got in results:
        if got != case["expected"]:
            print(f"{got}, not {case['expected']}: {case['text']!r}")


if __name__ == "__main__":
    main()
