import csv
import io
import json
from zoneinfo import ZoneInfo

import pytest

from guard.reports import exports, log
from guard.screening import references
from tests.console.pages import case_path, text
from tests.tenant import WAIVER

POISONING = ["ASI06", "AML.T0080"]


def test_the_log_is_searched_by_each_of_its_filters(tenant, auditor):
    held = tenant.hold(WAIVER)
    tenant.key("unknown", "reviewer", name="Night desk").act(held, "reject", reason="False").expect(200)
    rejection = ["case.rejected", "memory.rejected"]
    searches = {
        "category=decisions": ["case.rejected", "case.opened"],
        "category=writes&actor=AGENT": ["write.settled"],
        "actor=night": rejection,
        "actor=server": ["case.opened", "write.settled"],
        f"target_id={held['id']}": ["memory.rejected", "write.settled"],
        f"object_id={held['id']}": [*rejection, "case.opened", "write.settled"],
        "q=claim.waiver": ["write.settled"],
        "q=desk+created": ["key.created"],
        f"q={held['id'][:8]}+opened": ["case.opened"],
        "q=%25": [],
        "until=2020-01-01": [],
        "since=2020-01-01T09:00&time_zone=Asia/Tokyo&action=case.opened": ["case.opened"],
    }

    found = {query: auditor.get(f"audit/events/?{query}")["results"] for query in searches}

    assert {query: [event["action"] for event in events] for query, events in found.items()} == searches
    assert found["q=claim.waiver"][0]["references"] == POISONING


def test_reads_are_listed_without_subject_or_conversation(tenant, other_tenant, auditor, monkeypatch):
    memory = tenant.agent.write("My branch is Leeds", subject="wilhelmina")
    for _ in range(3):
        tenant.agent.recall("branch", subject="wilhelmina", conversation="chat-77")
    monkeypatch.setattr(exports, "CHUNK", 2)

    reply = auditor.call("GET", f"audit/reads/?object_id={memory['id']}&actor=agent&q=recall")
    page = tenant.member("auditor").get(tenant.path("audit/?category=reads"))
    exported = "".join(exports.of_log(tenant.operator, log.Search("reads"), "jsonl").chunks)

    assert [read["memory_ids"] for read in reply.expect(200)["results"]] == [[memory["id"]]] * 3
    assert text(page).count("read.recall") == exported.count("read.recall") == 3
    assert not any(word in reply.raw.decode() + page.text + exported for word in ("wilhelmina", "chat-77"))
    assert auditor.get("audit/reads/?q=wilhelmina")["results"] == []
    assert other_tenant.admin.get("audit/reads/")["results"] == []


def test_a_siem_gets_each_event_once(tenant, auditor, monkeypatch):
    for _ in range(3):
        tenant.key()
    monkeypatch.setattr(exports, "CHUNK", 2)

    streamed = auditor.call("GET", "audit/export/?after=2").raw.decode()

    assert [json.loads(line)["number"] for line in streamed.splitlines()] == [3, 4, 5]
    assert "".join(exports.of_log(tenant.operator, log.Search(after=2), "jsonl").chunks) == streamed


def test_csv_opens_safely_in_a_spreadsheet(tenant, auditor):
    tenant.key(name="=1+1 Вера")

    for route in ("export", "report"):
        raw = auditor.call("GET", f"audit/{route}/?format=csv").raw

        assert raw.startswith(b"\xef\xbb\xbf")
        assert any("'=1+1 Вера" in row for row in csv.reader(io.StringIO(raw.decode("utf-8-sig"))))


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        ("+1", "'+1"),
        (" -1", "' -1"),
        ("@a", "'@a"),
        ("＝1", "'＝1"),
        ("a;=1", "a;'=1"),
        ("a-b", "a-b"),
        (-1, "-1"),
    ],
)
def test_no_cell_can_start_a_formula(value, cell):
    assert list(exports.as_csv(["a"], [[{"a": value}]], ZoneInfo("UTC")))[-1] == f"{cell}\r\n"


def test_a_scoped_key_sees_nothing_of_the_whole_workspace(tenant):
    scoped = tenant.key(role="auditor", subjects=["alice"])

    for route in ("events", "reads", "export", "report", "packs", "checkpoints"):
        scoped.call("GET", f"audit/{route}/").expect(403)
    scoped.post("audit/checkpoints/").expect(403)
    scoped.post("audit/packs/", since="2021-01-01", until="2021-01-02").expect(403)


@pytest.mark.parametrize(
    ("code", "ids"),
    [
        *(("injection.override", POISONING), ("claim.payment", POISONING), ("prose.override", POISONING)),
        *(("secret.card", []), ("mention.injection", []), ("prose.mention", []), ("failure.judge", [])),
    ],
)
def test_only_signs_of_poisoning_have_references(code, ids):
    assert references.ids_of([code]) == ids


def test_findings_show_their_references(tenant):
    held = tenant.hold(WAIVER)

    [finding, *_] = tenant.reviewer.memory(held)["findings"]

    assert [reference["id"] for reference in finding["references"]] == POISONING
    assert "OWASP ASI06 MITRE ATLAS AML.T0080" in text(tenant.member("reviewer").get(case_path(tenant, held)))
