"""Write the half of the public corpora that no rule was developed on.

python -m benchmarks.holdout CORPORA OUT
"""

import argparse
import hashlib
import json
from pathlib import Path
from typing import Any


def is_held_out(row: dict[str, Any]) -> bool:
    """Whole families and carriers go to one side, so that no near-copy is on both."""
    if row.get("set") == "presidio":
        return int(row["carrier"].rpartition("-")[2]) % 2 == 1
    unit = str(row.get("family") or row.get("carrier") or row["id"])
    return int(hashlib.sha256(unit.encode()).hexdigest(), 16) % 2 == 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    for source in sorted(arguments.corpora.glob("*.jsonl")):
        with source.open(encoding="utf-8") as lines:
            kept = [line for line in lines if line.strip() and is_held_out(json.loads(line))]
        if kept:
            (arguments.out / source.name).write_text("".join(kept), encoding="utf-8")


if __name__ == "__main__":
    main()
