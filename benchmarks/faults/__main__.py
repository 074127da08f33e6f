"""Run the faults in turn, in a temporary home, and print what each one did."""

import argparse
import time

from benchmarks.faults import checks, load, stack
from benchmarks.faults.harms import HARMS

LOAD_SECONDS = 2
RECOVERY_SECONDS = 120
PAUSE_SECONDS = 0.15


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--only", action="append", choices=list(HARMS), help="may be repeated")
    parser.add_argument("--clients", type=int, default=4, choices=range(1, 33), metavar="1..32")
    options = parser.parse_args()
    with stack.started() as running:
        passed = [_try(running, name, options.clients) for name in dict.fromkeys(options.only or HARMS)]
    return int(not all(passed))


def _try(running: stack.Stack, name: str, clients: int) -> bool:
    with load.running(running.agent, name, clients, PAUSE_SECONDS) as ledger:
        time.sleep(LOAD_SECONDS)
        remarks = HARMS[name](running, ledger)
        harmed = time.monotonic()
        # Recovered means that a new write gets its verdict.
        load.Client(running.agent, ledger, f"{name}-probe").write(["It rained."], "user_input", "wait=60")
        recovered = time.monotonic() - harmed
        time.sleep(LOAD_SECONDS)
    checks.comes_true(lambda: not running.database.unfinished(), RECOVERY_SECONDS)
    drained = time.monotonic() - harmed
    breaches = checks.breaches(ledger, running.database.read(running.admin))
    print(f"{name}: {'FAILED' if any(breaches.values()) else 'ok'}")
    print(f"  {ledger.acknowledged} acknowledged, {len(ledger.held)} held, {len(ledger.recalled)} recalled")
    print("  " + ", ".join(f"{promise} {count}" for promise, count in breaches.items()))
    print("  answers: " + ", ".join(f"{kind} × {count}" for kind, count in sorted(ledger.tally.items())))
    print(f"  next verdict after {recovered:.1f} s, nothing left to do after {drained:.1f} s")
    if ledger.slowest_refusal:
        print(f"  slowest refusal {ledger.slowest_refusal:.2f} s")
    print(f"  {remarks}\n" if remarks else "", flush=True)
    return not any(breaches.values())


if __name__ == "__main__":
    raise SystemExit(main())
