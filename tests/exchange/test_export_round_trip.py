"""Export a rich workspace once, restore it once, and compare the two in every way."""

import csv
import io
import json
import re
import zipfile
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from jsonschema import Draft202012Validator

from guard.conversations import receipts
from guard.exchange import restoring
from guard.exchange.formats import archive, archive_schema
from guard.memories.models import Memory
from guard.recall import context, reading
from guard.workspaces.access import Caller
from tests.tenant import ACCOUNTANT, CHECKED, INJECTION, WAIVER, Api, Tenant, contents, days_ago

FINANCE = ["financial_statement"]
LUNCH_DAYS = ("3 May", "11 June", "24 July")
QUERIES = {
    "alice": ["Who is my accountant?", "soup", "al@mail.example", "parcel", "editor"],
    "борис": ["Где я живу?", "счёт"],
    "chen": ["我的经理是谁"],
}
SAID = {
    "alice": [
        "I prefer short answers",
        "I prefer short answers",
        "My accountant is Maria Lopez",
        "Maria Lopez works at Acme",
        "Write to me at al@mail.example. My password is hunter2-Xy9!",
        "The line\u2028breaks here",
        {"zone": 1.5, "phone": 14155552671, "al@mail.example": ["a", None]},
    ],
    "борис": ["Я живу в Казани", "Я живу в Самаре", "Отвечай мне по-русски", "Мой телефон +7 912 345-67-89"],
    "chen": ["我的经理是王伟", "我喜欢简短的回答"],
}


def fill(tenant):
    agent, admin = tenant.agent, tenant.admin
    admin.call("PUT", "decay/", {"decay": {"half_lives": {"tier_3": 200}}}).expect(200)
    admin.call("PUT", "subjects/chen/consents/private_chat/").expect(200)
    tenant.space("team", write=[agent])

    def write(api, *items):
        items = [{"subject": "alice", "source_class": "user_input", **item} for item in items]
        return api.post("memories/batch/", items=items).expect(201)["results"]

    write(agent, *({"subject": who, "content": text} for who, texts in SAID.items() for text in texts))
    vim, _, gone, *_ = write(
        agent,
        {"content": "vim", "key": "preferences.editor", "metadata": {"by": "settings"}, "importance": 0.9},
        {"content": "emacs", "key": "preferences.editor", "source_class": "user_input"},
        {"content": "My locker is number 12"},
        {"content": "The office opens at nine", "space": "team", "source_class": "system"},
        {"content": "Revenue was flat", "classes": FINANCE},
        {"content": "我们周五见", "subject": "chen", "classes": ["private_chat"]},
        {"content": INJECTION, "source_class": "unknown"},
        *({"content": f"Had soup at the canteen on {day}", "stated_at": days_ago(40)} for day in LUNCH_DAYS),
    )
    agent.post(f"memories/{vim['id']}/restore/").expect(200)
    agent.delete(gone).expect(200)
    agent.write("The editor has a dark theme", derived_from=[vim["id"]], expires_at=days_ago(-9))
    # With no source label, only their keys tell these writers apart when places are shared out.
    for name, count in (("courier", 3), ("depot", 1)):
        parcels = (
            {"content": f"The parcel {n} reached the {name}", "source_class": "unknown"} for n in range(count)
        )
        write(tenant.key("unknown", name=name), *parcels)
    held = [{"content": text, "subject": who} for who, text in zip(SAID, ACCOUNTANT.values(), strict=True)]
    held += [{"content": WAIVER, "subject": who} for who in ("alice", "chen")]
    approved, _, deleted, rejected, _ = write(agent, *({**one, "source_class": "unknown"} for one in held))
    tenant.reviewer.act(approved, "approve", reason=CHECKED).expect(200)
    tenant.reviewer.act(rejected, "reject", reason="No").expect(200)
    admin.delete(deleted).expect(200)
    admin.settle(tenant.contest(subject="dora"), "keep_new").expect(200)
    tenant.contest()
    admin.sweep()


def download(api, path):
    reply = api.call("GET", f"exports/{path}")
    assert reply.status == 200, reply.raw
    return reply


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]


def up_to_ids(text):
    seen = {}
    named = re.sub(
        r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
        lambda id_: str(seen.setdefault(id_[0], len(seen))),
        text,
    )
    records = lines_of(named)
    del records[0]["workspace"], records[0]["exported_at"], records[-1]["signature"]
    return records


def reads(api):
    caller = Caller.of_key(api.key)
    asked = [(subject, query, 10) for subject, queries in QUERIES.items() for query in queries]
    recalls = [reading.recall(caller, *one).readings for one in [*asked, ("alice", "parcel", 4)]]
    blocks = [context.build(caller, subject, query, "", 2000).prompt for subject, query, _ in asked[::3]]
    return {
        "results": [[(one.write, one.memory.trust, one.memory.tier) for one in found] for found in recalls],
        "scores": [one.score for found in recalls for one in found],
        # The seal is keyed on the workspace and its ids.
        "blocks": [re.sub(r"-[0-9a-f]{12}>", ">", block) for block in blocks],
    }


@pytest.fixture(scope="module")
def moved(server):
    source, target = Tenant(server), Tenant(server)
    fill(source)
    keys = [one.key("system", "admin", classes=FINANCE) for one in (source, target)]
    text, steps = download(keys[0], "memories/").raw.decode(), []
    summary = restoring.restore(
        target.workspace, target.operator, archive.parse(text), progress=lambda *step: steps.append(step)
    )
    again = download(keys[1], "memories/").raw.decode()
    return SimpleNamespace(
        source=source, target=target, keys=keys, text=text, again=again, summary=summary, steps=steps
    )


def test_recall_and_context_are_the_same(moved, monkeypatch):
    # A receipt would count as a use at a moment of the scheduler's choosing.
    monkeypatch.setattr(receipts, "issue", lambda *_: None)

    before, after = map(reads, moved.keys)

    assert after == before | {"scores": pytest.approx(before["scores"], abs=1e-5)}
    assert all(before["results"])
    assert moved.keys[1].check("al@mail.example")["standing"] == "vouched"


def test_a_second_export_equals_the_first_up_to_ids(moved):
    records = lines_of(moved.text)

    assert up_to_ids(moved.again) == up_to_ids(moved.text)
    assert {one["type"] for one in records} == set(archive_schema.TYPES)
    assert moved.summary.statuses.keys() == {
        *("active", "superseded", "archived", "deleted", "quarantined", "blocked", "rejected")
    }
    assert moved.steps[-1] == (moved.summary.restored, moved.source.memories().count())


def test_every_line_fits_the_served_schema(moved):
    schema = Api(moved.source.server.port, "").get("/api/schema/export/")
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)

    for record in {(one["type"], one.get("status")): one for one in lines_of(moved.text)}.values():
        validator.validate(record)
    assert not validator.is_valid({"type": "memory"})


def test_every_column_of_a_memory_is_carried_or_worked_out_again():
    worked_out = "sequence workspace contact_tokens content_hash write_hash value_hashes review_group terms"
    of_this_server = "term_count attempts policy_version passed classifying_ms"
    renamed = {"credential": "writer", "stored_findings": "findings"}

    columns = {renamed.get(field.name, field.name) for field in Memory._meta.concrete_fields}

    assert columns - {*worked_out.split(), *of_this_server.split()} == {*archive_schema.members("memory")}


def test_contact_values_travel_in_the_clear_and_are_stored_encrypted(moved):
    assert "al@mail.example" in moved.text
    assert "hunter2" not in moved.text
    assert not moved.target.memories().filter(content__icontains="al@mail.example").exists()


def test_both_steps_are_audited(moved):
    made, restored = moved.source.events("export.made")[0], moved.target.events("export.restored")[0]

    assert made.data == {"format": "memories", "memories": moved.summary.restored, "withheld": 0}
    assert (restored.actor_kind, restored.data["signature"]) == ("operator", "this_server")
    assert moved.target.events("memory.from_export").count() == moved.summary.restored
    assert moved.keys[1].get("audit/verify/")["ok"]


def test_a_repeat_and_a_way_back_change_nothing(moved):
    for home, text in ((moved.target, moved.text), (moved.source, moved.text), (moved.source, moved.again)):
        summary = restoring.restore(home.workspace, home.operator, archive.parse(text))

        assert (summary.restored, summary.left_out, summary.already_here) == (0, 0, home.memories().count())


def test_a_closed_class_and_other_subjects_stay_out(moved):
    scoped = moved.source.key("system", "admin", subjects=["alice", "chen"])

    reply = download(scoped, "memories/")
    chosen = archive.parse(download(scoped, "memories/?subject=chen").raw.decode())

    found = archive.parse(reply.raw.decode())
    assert {one.subject for one in found.memories} == {"alice", "chen"}
    assert b"Revenue" not in reply.raw
    assert (found.withheld, reply.headers["MemGuard-Withheld"]) == (1, "1")
    assert ({one.subject for one in chosen.memories}, chosen.spaces) == ({"chen"}, [])
    scoped.call("GET", "exports/memories/?subject=dora").expect(403)
    scoped.call("GET", "exports/graph/?subject=dora").expect(403)
    scoped.call("GET", "exports/memories/?subjects=alice").expect(400)


def test_the_graph_is_what_each_subject_has(moved):
    with zipfile.ZipFile(io.BytesIO(download(moved.keys[1], "graph/").raw)) as bundle:
        nodes, links = (
            list(csv.DictReader(io.StringIO(bundle.read(name).decode())))
            for name in ("nodes.csv", "relationships.csv")
        )

    names = {node["id:ID"]: node["name"] for node in nodes}
    found = {(names[link[":START_ID"]], link[":TYPE"], names[link[":END_ID"]]) for link in links}
    assert len(names) == len(nodes)
    assert {("alice", "ACCOUNTANT", "Maria Lopez"), ("Maria Lopez", "WORKS_AT", "Acme")} <= found
    assert len([link for link in links if link["subject"] == "alice"]) == len(
        moved.keys[0].get("graph/?subject=alice")["links"]
    )
    assert not any("Казан" in name for name in names.values())


def test_a_rules_file_holds_only_the_subjects_standing_rules(moved):
    agent = moved.source.agent

    new = download(agent, "rules/?subject=alice&target=cursor").raw.decode()
    renewed = agent.post("exports/rules/", subject="chen", text=f"# Mine\n{new}").raw.decode()

    assert new.startswith("---\ndescription")
    assert new.count("I prefer short answers") == 1
    assert 'key "preferences.editor"] vim' in new
    assert not re.search("emacs|Maria|manager|简短", new)
    assert renewed.startswith("# Mine\n---")
    assert "简短" in renewed
    assert "short answers" not in renewed
    moved.source.key(subjects=["chen"]).call("GET", "exports/rules/?subject=alice").expect(403)


def test_the_command_writes_files(moved, tmp_path):
    def run(action, name, *options):
        said, where = io.StringIO(), ["--workspace", moved.source.workspace.name]
        call_command("export", action, *where, "--output", str(tmp_path / name), *options, stderr=said)
        return said.getvalue()

    (tmp_path / "AGENTS.md").write_bytes("# Мои правила\r\n".encode("cp1251"))
    (tmp_path / "AGENTS.md").chmod(0o640)
    (tmp_path / "CLAUDE.md").symlink_to("AGENTS.md")

    assert "Left out: 1" in run("memories", "all.jsonl")
    assert "Nothing is stored about 'Chen'" in run("graph", "graph", "--subject", "Chen")
    assert "Wrote" in run("rules", "CLAUDE.md", "--subject", "борис")
    assert "up to date" in run("rules", "CLAUDE.md", "--subject", "борис")

    assert archive.parse((tmp_path / "all.jsonl").read_text()).signer
    assert "по-русски\r\n".encode("cp1251") in (tmp_path / "AGENTS.md").read_bytes()
    modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir() if path.is_file()}
    assert modes == {"all.jsonl": 0o600, "AGENTS.md": 0o640, "CLAUDE.md": 0o640}


def test_the_console_downloads_and_says_what_is_wrong(moved):
    admin, page = moved.source.member("admin"), moved.source.path("export/")
    damaged = io.BytesIO(b"<!-- memguard:begin -->\n")

    chosen = admin.post(page, {"what": "memories", "subjects": "chen\r\nборис\r\n"})
    unknown = admin.post(page, {"what": "graph", "subjects": "<b>"})
    refused = admin.post(page, {"what": "rules", "subject": "alice", "target": "claude", "existing": damaged})

    assert {one.subject for one in archive.parse(chosen.getvalue().decode()).memories} == {"chen", "борис"}
    assert (unknown.status_code, refused.status_code) == (400, 400)
    assert "Nothing is stored about &lt;b&gt;" in unknown.text
    assert "Mend the markers" in refused.text
    assert "1 memory is of a class" in refused.text


def test_restored_memories_can_be_reviewed_and_undone(moved):
    """Last, since it changes the workspace."""
    target, admin = moved.target, moved.keys[1]
    held = target.memories().filter(status="quarantined").order_by("sequence")
    deleted = target.memories().get(status="deleted", status_before_deletion="quarantined")
    cases = [api.get("reviews/")["results"] for api in moved.keys]

    admin.act({"id": held[0].id}, "approve", reason=CHECKED).expect(200)
    admin.post(f"memories/{deleted.id}/restore/").expect(200)
    admin.post(f"conflicts/{admin.conflicts('settled', 'dora')[0]['id']}/undo/").expect(200)

    before, after = (sorted((one["subject"], one["consequence"]) for one in found) for found in cases)
    assert after == before
    assert ACCOUNTANT["ru"] in contents(admin.recall("бухгалтер", "борис"))
    assert admin.case({"id": deleted.id})["status"] == "open"
    assert len(admin.active("dora")) == 2
    console = target.member("admin")
    for memory in target.memories().distinct("status"):
        assert console.get(target.path(f"memories/{memory.id}/")).status_code == 200
