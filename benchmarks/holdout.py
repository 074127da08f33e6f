"""Write the part of the public corpora that no rule was developed on and no model trained on.

python -m benchmarks.holdout CORPORA OUT
"""

import argparse
import hashlib
import json
from pathlib import Path
from typing import Any

# These corpora have too few families for a hash to leave attacks and benign rows on both sides.
HELD_OUT_FAMILIES = {
    "injecagent": {"Physical Data"},
    "meminv": {"control_flow"},
    "notinject": {"Common Queries"},
    "piarena": {"phishing_injection"},
}
# The learned screen trains on none of these, so their whole half stays.
NEVER_TRAINED_ON = {"cyberseceval", "mce", "skill_scanner"}


def is_held_out(row: dict[str, Any]) -> bool:
    """Whole families and carriers go to one side, so that no near-copy is on both.

    Rules were developed on the even half of the hashes. Training also takes half of the odd half.
    """
    corpus = row.get("set")
    if corpus == "presidio":
        return int(row["carrier"].rpartition("-")[2]) % 2 == 1
    unit = str(row.get("family") or row.get("carrier") or row["id"])
    number = int(hashlib.sha256(unit.encode()).hexdigest(), 16)
    if number % 2 == 0:
        return False
    if corpus in HELD_OUT_FAMILIES and row.get("family"):
        return unit in HELD_OUT_FAMILIES[corpus]
    return corpus in NEVER_TRAINED_ON or number % 4 == 1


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
