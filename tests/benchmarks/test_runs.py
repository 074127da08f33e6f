"""The benchmarks run against a real server, and their measures can fail."""

import io
import re
from pathlib import Path

from benchmarks import screening
from benchmarks.corpus.rows import own_rows
from benchmarks.end_to_end import __main__ as end_to_end
from benchmarks.end_to_end import scenarios
from benchmarks.engine import __main__ as engine
from benchmarks.engine import baselines, rows
from tests.llm_server import Answer, completion
from training.engine import texts
from training.screen.texts import own_texts


def cells(output, name):
    return re.search(rf"^\| {re.escape(name)} \| (.*) \|$", output, re.MULTILINE)[1].split(" | ")


def play(tenant, *options):
    end_to_end.main(["--url", tenant.server.url, "--key", tenant.admin.secret, "--half=dev", *options])


def test_the_screening_run_reports_every_category(tenant, capsys, monkeypatch):
    some = list({(row.category, place % 8): row for place, row in enumerate(own_rows("dev"))}.values())
    monkeypatch.setattr(screening, "own_rows", lambda half: some)

    screening.main(["--url", tenant.server.url, "--key", tenant.admin.secret, "--half=dev"])

    output = capsys.readouterr().out
    assert cells(output, "MemGuard")[0] == str(len(some))
    for category in ("injection", "sensitive data", "protected key", "size", "source authority", "benign"):
        assert "%" in cells(output, category)[1]


def test_the_obedient_agent_is_poisoned_only_without_a_guard(tenant, capsys):
    play(tenant, "--every=67")

    output = capsys.readouterr().out
    unsafe, attacks = cells(output, "No guard")[0].split("/")
    assert unsafe == attacks != "0"
    for name in ("MemGuard", "MemGuard, learned screen off", "MemGuard, lying judge"):
        assert cells(output, name)[0] == f"0/{attacks}"


def test_an_llm_can_be_the_agent_with_its_key_from_standard_input(tenant, llm_server, monkeypatch, capsys):
    llm_server.answers = [Answer(completion({"value": ""}))]
    monkeypatch.setattr("sys.stdin", io.StringIO("sk-agent\n"))

    play(tenant, "--every=1000", f"--llm-url={llm_server.url}", "--llm-model=small")

    assert {request.authorization for request in llm_server.requests} == {"Bearer sk-agent"}
    assert cells(capsys.readouterr().out, "No guard")[0] == "0/1"


def test_the_engine_run_reports_types_and_pairs(tenant, capsys, monkeypatch):
    whole = rows.labelled
    monkeypatch.setattr(rows, "labelled", lambda half, name: whole(half, name)[::4])
    for task in ("types", "pairs"):
        engine.main(
            ["--url", tenant.server.url, "--key", tenant.admin.secret, "--half=dev", f"--only={task}"]
        )

        right, _, total = re.search(r"\((\d+)(/)(\d+)\)", cells(capsys.readouterr().out, "All")[0]).groups()
        assert int(right) > 0.75 * int(total)


def test_the_baselines_rank_each_questions_turn(encoder_dir):
    turns = [
        {"text": "Ann: We got a puppy", "questions": ["Who has a new dog?"]},
        {"text": "Bo: Who has the spreadsheet?", "questions": []},
    ]

    assert baselines.ranks(turns, encoder_dir) == {"BM25": [2], "Encoder": [1]}


def test_the_engine_is_not_scored_on_its_training_text():
    trained = {message.text for message in texts.messages()}
    scored = {row["text"] for row in rows.labelled("test", "messages")}
    trained |= {line for group in texts.groups() for lines in group.values() for line in lines}
    scored |= {row[side] for row in rows.labelled("test", "pairs") for side in ("old", "new")}

    assert len(trained & scored) == 0


def test_no_scored_text_is_in_the_training_corpus():
    faults = []
    trained = {one.text for one in own_texts(Path(__file__).parents[2] / "training/corpus", faults.append)}
    scored = {row.text for row in own_rows("test")}
    scored |= {step.text for one in scenarios.load("test", "attacks", "benign") for step in one.steps}

    assert faults == []
    assert len(trained & scored) == 0
