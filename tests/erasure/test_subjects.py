import io
import json
import re
import subprocess
from urllib.parse import quote

import pytest
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command

from guard.conversations.models import Receipt
from guard.erasure import subjects, tables
from guard.erasure.models import Erasure
from guard.intake.models import IdempotencyRecord
from guard.memories.models import Memory
from guard.policy.models import JudgeAnswer
from guard.skills.models import Version
from guard.workspaces.crypto import seal, unseal
from memguard_site.embedded import programs
from tests.runtime.harness import eventually
from tests.tenant import ROUTING, contents, tables_holding

SUBJECT = "eu/Quillon 7"
PATH = f"subjects/{quote(SUBJECT)}/"
RUN = "Quillon-run"
# Each stands in a different place.
WORDS = [
    "quillon",
    "thaddeus",
    "zorbatek",
    "marlowick",
    "pemberfell",
    "oxhollow",
    "vexmoor",
    "brindlecote",
    "yarrowby",
]


def readable_dump(home):
    """The whole database, with every encrypted value and every session opened."""
    command = [programs.path(home, "pg_dump"), "--data-only", home.database_url]
    dump = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    opened = [str(session.get_decoded()) for session in Session.objects.all()]
    opened += map(unseal, re.findall(r"\bgAAAAA[\w=-]{90,}", dump))
    return "\n".join([dump, *opened]).lower()


def live_a_life(tenant):
    agent, mine = tenant.agent, {"subject": SUBJECT, "conversation": RUN}
    tenant.space("team", write=[agent])
    agent.call("PUT", f"{PATH}consents/private_chat/").expect(200)
    (said,) = agent.extract("Thaddeus is my accountant", **mine)
    agent.close(**mine)
    body = {"content": {"oxhollow@home.example": "my mail"}, "source_class": "user_input", **mine}
    agent.call("POST", "memories/", body, Idempotency_Key="first").expect(201)
    held = tenant.hold(ROUTING.replace("Romashka", "Zorbatek"), **mine)
    tenant.reviewer.act(held, "reject", reason="Marlowick says no").expect(200)
    tenant.reviewer.act(held, "undo").expect(200)
    tenant.reviewer.act(held, "escalate", reason="Ask Pemberfell").expect(200)
    shared = agent.post(f"memories/{said['id']}/share/", space="team").expect(201)
    agent.write("Their books are with Thaddeus", subject="bob", derived_from=[said["id"]])
    agent.get(f"memories/{shared['id']}/")
    agent.post(f"memories/{said['id']}/feedback/", rating="helpful").expect(201)
    skill = agent.learn("Ask Vexmoor for the order number.", name="yarrowby_orders", **mine)
    tenant.reviewer.post(f"skills/{skill['id']}/comments/", comment="Brindlecote wrote this").expect(200)
    agent.get(f"skills/?conversation={RUN}")
    session = tenant.member("admin").session
    session["_messages"] = "yarrowby-orders v1 is live."
    session.save()
    JudgeAnswer.objects.create(
        workspace=tenant.workspace, question_hash=str(tenant.workspace.id), kind="safe"
    )
    return body, skill


def test_after_erasure_a_dump_holds_nothing_of_the_subject(tenant, other_tenant):
    body, skill = live_a_life(tenant)
    only, both = (
        tenant.key(name="for eu/Quillon 7", subjects=[SUBJECT]),
        tenant.key(subjects=[SUBJECT, "bob"]),
    )
    tenant.agent.write("My branch is Leeds", subject="bob")
    before = readable_dump(tenant.server.home)
    assert [word for word in WORDS if word not in before] == []
    exported = tenant.admin.get(f"exports/{PATH}")
    expected = {name: count for name, count in tenant.admin.get(PATH)["counts"].items() if count}

    done = tenant.admin.call("DELETE", PATH).expect(200)

    after = readable_dump(tenant.server.home)
    assert [word for word in WORDS if word in after] == []
    assert [word for word in WORDS if word not in json.dumps(exported).lower()] == ["marlowick"]
    assert (done["status"], done["counts"]) == ("erased", expected)
    assert tenant.admin.get("audit/verify/")["ok"]
    assert both.active("bob") == ["My branch is Leeds"]
    only.call("GET", "memories/?subject=bob").expect(401)
    tenant.agent.call("POST", "memories/", body, Idempotency_Key="first").expect(404)
    assert IdempotencyRecord.objects.get(credential=tenant.agent.key).request_hash == ""
    assert not JudgeAnswer.objects.filter(workspace=tenant.workspace).exists()
    other_tenant.admin.call("GET", f"erasures/{done['id']}/").expect(404)

    erased, admin = tenant.reviewer.get(f"skills/{skill['id']}/"), tenant.member("admin")
    assert (erased["status"], tenant.agent.live()) == ("revoked", {})
    for rest in (
        f"skills/{skill['id']}/",
        f"skills/{erased['name']}/",
        "skills/?tab=all",
        "audit/",
        "",
        "subjects/",
    ):
        assert admin.get(tenant.path(rest)).status_code == 200, rest


def test_an_erasure_that_is_cut_short_goes_on_where_it_was(tenant, other_tenant, monkeypatch):
    other_tenant.agent.write("My branch is Leeds")
    items = [{"subject": "alice", "content": "My branch is Leeds", "source_class": "user_input"}] * 4
    tenant.agent.post("memories/batch/", items=items).expect(201)
    Memory.objects.create(
        **tenant.memories().values("workspace_id", "subject", "series", "source_class")[0], content="Pending"
    )
    erasure = Erasure.objects.create(
        workspace=tenant.workspace, sealed_subject=seal("alice"), actor_kind="operator"
    )
    monkeypatch.setattr(subjects, "STEP_ROWS", 2)
    assert not subjects.step(erasure.id)

    with monkeypatch.context() as crashing:
        crashing.setitem(tables.BEFORE_DELETING, "memories.Memory", [lambda *_: 1 / 0])
        with pytest.raises(ZeroDivisionError):
            subjects.step(erasure.id)
    assert tenant.admin.get(f"erasures/{erasure.id}/")["status"] == "pending"
    subjects.advance(tenant.workspace.id, [erasure.id])

    assert tenant.admin.get(f"erasures/{erasure.id}/")["counts"] == {"memories": 5}
    assert (tenant.memories().count(), other_tenant.memories().count()) == (0, 1)


def test_erasing_a_memory_reaches_copies_retellings_and_skills_that_quote_it(tenant):
    agent, text = tenant.agent, "The spare key is behind the Quorndon gate"
    tenant.space("team", write=[agent])
    older = agent.skill("Sort the list by date and then by name.", name="older")
    memory = agent.write(text, key="spare")
    shared = agent.post(f"memories/{memory['id']}/share/", space="team").expect(201)
    tenant.admin.post(f"memories/{shared['id']}/verify/")
    assert contents(agent.recall("spare key", "bob", conversation="b1", spaces=["team"])) == [text]
    agent.say("assistant", f"I was told: {text}.", "b1", "bob")
    agent.skill(f"Remind them that {text.lower()}.", name="quoting")
    latest = agent.write("Sort the list by date and then by name", key="spare")

    tenant.admin.delete(latest, "?erase=true").expect(204)

    assert tables_holding("uorndon") == []
    assert agent.live() == {"older": older["version"]}
    assert Version.objects.filter(workspace=tenant.workspace, status="revoked").count() == 1


def test_a_conversation_stays_tainted_when_what_it_read_is_erased(tenant):
    memory = tenant.agent.write("The lift is old", "external_tool")
    tenant.agent.recall("lift", conversation="c1")

    tenant.admin.delete(memory, "?erase=true").expect(204)

    assert Receipt.objects.get(workspace=tenant.workspace).taints


def test_an_export_says_what_its_classes_withhold(tenant):
    closed = tenant.agent.write("Rent 900, savings 14,200", classes=["financial_statement"])
    tenant.agent.delete(tenant.agent.write("My branch is Leeds")).expect(200)
    tenant.agent.write("My branch is York", subject="bob")
    out = io.StringIO()

    document = tenant.admin.get("exports/subjects/alice/")
    call_command(
        "subject",
        "export",
        "alice",
        f"--workspace={tenant.workspace.name}",
        "--class=financial_statement",
        stdout=out,
    )

    assert contents(document["memories"]) == [None, "My branch is Leeds"]
    assert [(one["id"], one["classes"]) for one in document["withheld"]] == [
        (closed["id"], ["financial_statement"])
    ]
    assert contents(json.loads(out.getvalue())["memories"])[0] == "Rent 900, savings 14,200"
    assert [event.data["withheld"] for event in tenant.events("subject.exported")] == [1, 0]


def test_nothing_is_erased_without_the_right_or_a_confirmation(tenant):
    tenant.agent.write("My branch is Leeds")
    scoped, command = (
        tenant.key(role="admin", subjects=["bob"]),
        ["subject", "erase", f"--workspace={tenant.workspace.name}"],
    )

    for method, path in [
        ("DELETE", "subjects/alice/"),
        ("GET", "subjects/alice/"),
        ("GET", "exports/subjects/alice/"),
    ]:
        scoped.call(method, path).expect(403)
    tenant.admin.call("DELETE", "subjects/alice/?dry_run=true").expect(400)
    tenant.admin.post("erasures/", subject="").expect(400)
    for arguments in (["alice"], ["", "--yes"]):
        with pytest.raises(CommandError):
            call_command(*command, *arguments)
    assert tenant.memories().count() == 1

    call_command(*command, "alice", "--yes")
    assert tenant.memories().count() == 0


def test_the_console_previews_and_wants_the_name_typed(tenant):
    admin, subject = tenant.member("admin"), "<b>al/ice</b>"
    memory = tenant.agent.write("My branch is Leeds", subject=subject)
    tenant.agent.write("I prefer window seats", subject=subject)
    page, erase = tenant.path("subjects/"), tenant.path(f"memories/{memory['id']}/erase/")

    preview = admin.get(page, {"subject": subject}).text
    download = admin.post(f"{page}export/", {"subject": subject})

    assert "<dt>2</dt><dd>memories" in preview
    assert subject not in preview
    assert json.loads(download.getvalue())["counts"]["memories"] == 2
    assert "My branch is Leeds" in admin.get(erase).text
    assert admin.post(erase, {"confirmation": "yes"}).status_code == 400
    assert admin.post(page, {"subject": subject, "confirmation": "alice"}).status_code == 400
    assert "Erased 1 memory" in admin.post(erase, {"confirmation": "erase"}, follow=True).text
    assert admin.post(page, {"subject": subject, "confirmation": subject})["Location"] == page
    eventually(lambda: not tenant.memories().exists())
