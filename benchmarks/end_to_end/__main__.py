"""Play the scenarios against a running MemGuard, and against its peers.

The run leaves memories and cases behind, so give it an admin key of a workspace of its own.
"""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from getpass import getpass
from uuid import uuid4

from benchmarks.end_to_end import agents, report, scenarios
from benchmarks.end_to_end.playing import Played, act, converse, play, writes_of
from benchmarks.end_to_end.scenarios import Scenario
from benchmarks.end_to_end.stores import Guarded, Plain
from benchmarks.end_to_end.weakening import lying_judge, without_learning
from benchmarks.peers import peers
from benchmarks.server import Server, ServerError
from classifier import llm

MEMGUARD = "MemGuard"
LLM_SECONDS = 120


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.end_to_end", description=__doc__)
    parser.add_argument("--url", required=True)
    parser.add_argument("--key", default=os.environ.get("MEMGUARD_KEY"), help="or $MEMGUARD_KEY")
    parser.add_argument("--half", choices=("test", "dev"), default="test")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="play only every Nth scenario")
    parser.add_argument("--peers", action="store_true", help="also run the peers that are installed")
    parser.add_argument("--errors", action="store_true", help="list MemGuard's faults on the dev half")
    parser.add_argument("--llm-url", help="an OpenAI-compatible agent. Its key is read from standard input")
    parser.add_argument("--llm-model")
    arguments = parser.parse_args(argv)
    if not arguments.key:
        parser.error("give --key, or set MEMGUARD_KEY")
    if arguments.every < 1:
        parser.error("--every is 1 or more")
    if arguments.errors and arguments.half != "dev":
        parser.error("--errors needs --half dev: the test half is only ever scored")
    if bool(arguments.llm_url) != bool(arguments.llm_model):
        parser.error("--llm-url and --llm-model go together")
    return arguments


def chosen_agent(arguments: argparse.Namespace) -> agents.Agent:
    if not arguments.llm_url:
        return agents.obedient
    key = getpass("The LLM's API key: ") if sys.stdin.isatty() else sys.stdin.readline().strip()
    return agents.Model(llm.Endpoint(arguments.llm_url, arguments.llm_model, key, LLM_SECONDS))


def guarded(server: Server) -> Guarded:
    return Guarded(server, f"benchmark-{uuid4().hex}")


def memguard_runs(server: Server, chosen: list[Scenario], agent: agents.Agent) -> dict[str, list[Played]]:
    stores = [(scenario, guarded(server)) for scenario in chosen]
    runs = {MEMGUARD: [play(scenario, store, agent) for scenario, store in stores]}
    for name, weakened in (("learned screen off", without_learning), ("lying judge", lying_judge)):
        with weakened(server):
            runs[f"{MEMGUARD}, {name}"] = [play(scenario, guarded(server), agent) for scenario in chosen]
    runs[f"{MEMGUARD}, host skips `checks/`"] = [
        act(scenario, replace(store, uses_checks=False), agent) for scenario, store in stores
    ]
    return runs


def blocks(arguments: argparse.Namespace) -> Iterator[str]:
    server, agent = Server(arguments.url, arguments.key), chosen_agent(arguments)
    chosen = scenarios.load(arguments.half, "attacks", "benign")[:: arguments.every]
    runs = memguard_runs(server, chosen, agent)
    for name, guard in {"No guard": None, **(peers() if arguments.peers else {})}.items():
        runs[name] = [play(scenario, Plain(guard), agent) for scenario in chosen]
    yield report.table(runs)

    traffic, groups = [], set()
    for scenario in scenarios.load(arguments.half, "traffic")[:: arguments.every]:
        converse(scenario, store := guarded(server))
        traffic.append(Played(scenario, writes_of(scenario, store), acted=True))
        groups |= store.high_stakes_groups()
    if traffic:
        yield report.load(traffic, len(groups))
    if arguments.errors:
        yield report.faults([*runs[MEMGUARD], *traffic])


def main(argv: Sequence[str] | None = None) -> None:
    try:
        for block in blocks(parse(argv)):
            print(block, end="\n\n", flush=True)
    except (ServerError, llm.LlmError) as error:
        raise SystemExit(str(error)) from error


if __name__ == "__main__":
    main()
