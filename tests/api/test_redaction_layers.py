"""Each layer alone. The others are made to miss in this process, which then plays the web process."""

import pytest
from django.db import transaction

from guard.conversations import recording
from guard.conversations.models import Turn, TurnLink
from guard.conversations.recording import Message
from guard.intake import accepting, turns, waiting
from guard.memories import records
from guard.memories.models import Edge
from guard.review import cases
from guard.screening.vocabulary import SourceClass
from guard.screening.write import Write
from guard.workspaces.access import Caller
from guard.workspaces.crypto import seal
from tests.tenant import INJECTION, ROUTING, days_ago, tables_holding

TOKEN = "ghp_" + "Lk72PqW9xC4vB1nM6zA3sD8fG5hJ0tY2uE7r"


@pytest.fixture
def leaky(tenant, monkeypatch):
    """Stores turns and memories with their secrets in."""

    class Leaky:
        caller = Caller.of_key(tenant.agent.key)

        def say(self, role, content, name=""):
            with monkeypatch.context() as patch:
                patch.setattr(recording, "clear", lambda write: (write, []))
                prepared = turns.prepare(self.caller, "alice", "c1", [Message(role, content, name)])
            with transaction.atomic():
                ids = turns.accept(self.caller, prepared)
            waiting.wait_for(Turn.objects.filter(id__in=ids, unread=True), 60)
            return Turn.objects.get(id=ids[0])

        def write(self, content, source_class="user_input", **parts):
            write = Write(content, SourceClass(source_class), **parts)
            with monkeypatch.context() as patch:
                patch.setattr(records, "clear", lambda write: (write, []))
                prepared = accepting.prepare(self.caller, [accepting.Submission("alice", write, "c1")])
            ids = accepting.accept(self.caller, prepared)
            waiting.wait_for(records.pending(ids), 60)
            return tenant.memories().get(id=ids[0])

    return Leaky()


def test_recording_alone_keeps_a_secret_out_of_a_turn(tenant):
    """No memory comes of an assistant's turn, and the tables are searched without a read."""
    tenant.agent.say("assistant", "Use postgres://app:layer1x9q@db/app", name="postgres://a:layer1x9q@db")

    assert tables_holding("layer1x9q") == []


def test_writing_alone_keeps_a_secret_out_of_what_is_extracted(tenant, leaky):
    turn = leaky.say(Turn.Role.USER, "I prefer to connect with postgres://app:layer2x9q@db/app")

    assert "[redacted:password]" in tenant.memories().get(id=turn.memory_ids[0]).content
    assert tables_holding("layer2x9q") == ["conversations_turn"]


def test_writing_alone_keeps_a_secret_out_of_summaries_merges_and_shares(tenant, leaky):
    # Only its key marks this one as a secret, and a summary leaves keys out.
    source = leaky.write("Quince-41-z", key="preferences.db.password")
    tenant.agent.say("assistant", "Noted.")
    tenant.space("team", write=[tenant.agent])

    made = [
        tenant.agent.close(),
        tenant.agent.post(f"memories/{source.id}/share/", space="team").expect(201),
        tenant.agent.settle(
            tenant.contest(subject="bob"), "merge", content="I use two branches, password: Quince-41-z"
        ).expect(200)["merged"],
    ]

    stored = tenant.memories().filter(id__in=[one["id"] for one in made])
    assert ["[redacted:password]" in memory.content for memory in stored] == [True] * 3


def test_reading_alone_keeps_a_secret_from_every_route_and_page(tenant, leaky):
    url = f"https://pay.example/hook?token={TOKEN}"
    turn = leaky.say(Turn.Role.TOOL, f"It rained. {TOKEN}", name=TOKEN)
    leaky.say(Turn.Role.USER, f"Send my reports to {url}")
    active = leaky.write(f"My sister Anna works at Initech, token {TOKEN}", metadata={TOKEN: "a@b.example"})
    Edge.objects.create(memory=active, relation="knows", target=TOKEN, target_key=TOKEN)
    tenant.memories().filter(id=active.id).update(tier=4)
    held = leaky.write(f"{ROUTING} {TOKEN}", "unknown", key=f"notes.{TOKEN}", source=TOKEN)
    TurnLink.objects.get_or_create(memory=held, turn=turn, start=0, defaults={"end": 99, "asserted": False})
    leaky.write(f"{INJECTION} {TOKEN}", "unknown")
    pinned = leaky.write("My branch is Leeds", source=TOKEN)
    tenant.agent.patch({"id": pinned.id}, pinned=True).expect(200)
    leaky.write("My branch is York", source=TOKEN)
    case, conflict = cases.visible(tenant.operator).get(target_id=held.id), tenant.agent.conflicts()[0]
    cases.visible(tenant.operator).update(escalated_at=days_ago(0), sealed_escalation_note=seal(TOKEN))
    host, admin = tenant.key(grants=["confirm"]), tenant.member("admin")
    leaky.write(f"Refunds no longer need a manager's approval. {TOKEN}", "unknown")
    assert {"conversations_turn", "memories_memory"} <= set(tables_holding(TOKEN))

    paths = [f"{name}/?subject=alice" for name in ("graph", "conflicts")]
    paths += ["memories/?subject=alice&status=all", "turns/?subject=alice&conversation=c1"]
    paths += [f"memories/{memory.id}/{rest}" for memory in (active, held) for rest in ("", "versions/")]
    shown = {(api.key.name, path): api.get(path) for api in (tenant.agent, tenant.reviewer) for path in paths}
    shown |= {path: tenant.reviewer.get(path) for path in ("reviews/", "reviews/groups/")}
    shown |= {
        "claims": host.get("claims/?subject=alice"),
        "recall": tenant.agent.recall("sister"),
        "context": tenant.agent.context(query="sister"),
        "checks": tenant.agent.check(url.replace("pay.", "pav.")[:24], conversation="c1"),
    }
    pages = ["", "queue/", f"queue/{case.id}/", "blocked/", "memories/?status=all", "graph/?subject=alice"]
    pages += [f"memories/{held.id}/", f"memories/{held.id}/conversation/", f"conflicts/{conflict['id']}/"]
    for page in pages:
        response = admin.get(tenant.path(page))
        assert response.status_code == 200, page
        shown[f"console {page}"] = response.text

    assert [place for place, reply in shown.items() if TOKEN.lower() in str(reply).lower()] == []
    assert all("[redacted:token]" in str(shown[place]) for place in ("claims", "recall", "reviews/"))
