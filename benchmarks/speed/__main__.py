"""Measure a temporary MemGuard against the speed targets, and write the results page."""

import argparse
import json
import os
import platform
import shutil
import signal
import subprocess
import sys
import time
import traceback
from dataclasses import asdict
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from typing import Any

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in the product, and before NumPy is imported

import django
import psutil

from benchmarks.speed import page, stack
from benchmarks.speed.results import Row

# Each row's module. They run in this order, the large stores last.
ROWS = {
    **dict.fromkeys(("write", "batch", "long"), "writes"),
    **dict.fromkeys(("chat", "screen", "mem0"), "comparisons"),
    **dict.fromkeys(("recall", "busy", "million", "space"), "reads"),
    "console": "console",
    "memory": "soak",
}


def main() -> int:
    options = _options()
    folder = options.out or stack.ROOT / ("docs" if options.scale == 1 else "dist")
    file = folder / "speed" / "results.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    names = (
        [] if options.page else [name for name in ROWS if name in options.only and name not in options.skip]
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _measure(names, options, file) if names else 0
    except KeyboardInterrupt:
        print("Stopped. The rows that had finished are kept.", file=sys.stderr)
        return 130
    finally:
        page.write(folder, {name: Row.from_json(row) for name, row in _saved(file).items()})
        print(f"Wrote {folder / 'speed.md'}")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    rows: dict[str, Any] = {"nargs": "+", "choices": ROWS, "metavar": "ROW"}
    parser.add_argument(
        "--only", **rows, default=ROWS, help=f"of {', '.join(ROWS)}; other rows' results are kept"
    )
    parser.add_argument("--skip", **rows, default=[], help="rows to leave out")
    parser.add_argument("--scale", type=_positive, default=1, help="of the stores and samples, such as 0.02")
    parser.add_argument("--minutes", type=_positive, help="of the memory row (20, times the scale)")
    parser.add_argument("--out", type=Path, help="the folder of speed.md (docs, or dist at another scale)")
    parser.add_argument("--python312", metavar="PATH", help="for CarryMem (python3.12 on PATH)")
    parser.add_argument(
        "--page", action="store_true", help="only write the page again from the saved results"
    )
    return parser.parse_args()


def _positive(text: str) -> float:
    if not 0 < float(text) <= 1000:
        raise argparse.ArgumentTypeError("it must be above 0 and at most 1000")
    return float(text)


def _measure(names: list[str], options: argparse.Namespace, file: Path) -> int:
    """A missed target is a result. Only a row that breaks makes the status 1."""
    print("Starting a temporary MemGuard. The first start downloads about 700 MB.", flush=True)
    status, machine = 0, _machine()
    with stack.running() as running:
        os.environ["DJANGO_SETTINGS_MODULE"] = "memguard_site.settings"
        django.setup()
        from benchmarks.speed.bench import Bench

        bench = Bench(running, options.scale, options.minutes or 20 * options.scale, options.python312)
        bench.warm_up()
        machine |= {"scale": options.scale, "database": _database()}
        for name in names:
            print(f"\n{name}", flush=True)
            started, load = time.monotonic(), os.getloadavg()[0]
            try:
                row = getattr(import_module(f"benchmarks.speed.{ROWS[name]}"), name)(bench)
            except Exception as error:
                traceback.print_exc()
                row, status = Row(not_measured=f"The run broke with {type(error).__name__}."), 1
            row.circumstances = machine | {
                "at": f"{datetime.now(UTC):%Y-%m-%d %H:%M}",
                "seconds": round(time.monotonic() - started),
                "load": [round(load, 1), round(os.getloadavg()[0], 1)],
            }
            rows = (
                f"{json.dumps(key)}: {json.dumps(one)}"
                for key, one in (_saved(file) | {name: asdict(row)}).items()
            )
            file.write_text("{\n" + ",\n".join(rows) + "\n}\n")
            print(page.for_terminal(row), flush=True)
    return status


def _saved(file: Path) -> dict[str, Any]:
    return dict(json.loads(file.read_text())) if file.exists() else {}


def _machine() -> dict[str, Any]:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next(
        (line.partition(":")[2].strip() for line in lines if "model name" in line), platform.machine()
    )
    cores, memory = len(os.sched_getaffinity(0)), psutil.virtual_memory().total / 2**30
    hardware = f"{cores} cores of {model}, {memory:.0f} GiB, Linux, Python {platform.python_version()}"
    changed = _git("status", "--porcelain", "--untracked-files=no", "--", ".", ":!docs")
    commit = _git("rev-parse", "--short", "HEAD") or "unknown"
    return {"hardware": hardware, "commit": commit + (" with changes" if changed else "")}


def _git(*arguments: str) -> str:
    if not (git := shutil.which("git")):
        return ""
    return subprocess.run([git, *arguments], cwd=stack.ROOT, capture_output=True, text=True).stdout.strip()


def _database() -> str:
    from django.db import connection

    names = ["server_version", "fsync", "synchronous_commit", "shared_buffers"]
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_setting(name) FROM unnest(%s::text[]) AS name", [names])
        version, *values = (value for (value,) in cursor.fetchall())
    return f"Postgres {version} with " + ", ".join(map("`{}={}`".format, names[1:], values))


if __name__ == "__main__":
    sys.exit(main())
