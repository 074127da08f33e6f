from urllib.parse import quote

import pytest
from django.db import transaction

from guard.intake import accepting, waiting
from guard.memories import records
from guard.screening.classes import DataClass
from guard.screening.vocabulary import SourceClass
from guard.screening.write import Write
from guard.workspaces import keys, members
from guard.workspaces.access import Caller
from tests.console.pages import case_path, memory_path, text
from tests.management.test_commands import run
from tests.tenant import CHECKED, ROUTING, Api, contents, tables_holding

FINANCE, CHAT = ["financial_statement"], ["private_chat"]
STATEMENT = "Bank statement for March. Opening balance: 1,204.50. Closing balance: 7,731.10."
TRANSCRIPT = (
    "[14:05] Anna: Did you see Quillemette?\n[14:06] Boris: No, I can't\n[14:07] Anna: Call me tonight"
)


def consent(api, method, subject="alice"):
    return api.call(method, f"subjects/{quote(subject, safe='')}/consents/private_chat/")


@pytest.fixture
def banker(tenant):
    return tenant.key(role="admin", name="banker", classes=[DataClass.FINANCIAL_STATEMENT])


def everything(tenant, api, page_reader, memories):
    """All that a key and a member can get about these memories, by where it came from."""
    paths = [f"{name}/?subject=alice&status=all" for name in ("memories", "conflicts")]
    paths += ["graph/?subject=alice", "turns/?subject=alice&conversation=c1", "reviews/", "reviews/groups/"]
    paths += [f"memories/{one['id']}/{rest}" for one in memories for rest in ("", "versions/")]
    found = {path: str(api.get(path)) for path in paths}
    found |= {"recall": str(api.recall("Initech")), "context": str(api.context(query="Initech"))}
    pages = ["", "queue/", "blocked/", "memories/?status=all", "conflicts/", "graph/?subject=alice", "decay/"]
    pages += [f"memories/{one['id']}/{rest}" for one in memories for rest in ("", "conversation/")]
    pages += [f"queue/{case['id']}/" for case in api.get("reviews/")["results"]]
    return found | {f"console {page}": page_reader.get(tenant.path(page)).text for page in pages}


def places_showing(found, word="initech"):
    return {place for place, reply in found.items() if word in reply.lower()}


def fill(tenant, classes):
    """Initech is named only by what has these classes, or is derived from it."""
    agent = tenant.agent
    (extracted,) = agent.extract("My sister Anna works at Initech", classes=classes)
    agent.say("tool", f"{ROUTING} Initech", name="initech", classes=classes)
    held = tenant.hold(
        f"{ROUTING} Initech",
        key="initech",
        metadata={"initech": "a@b.example"},
        source="initech",
        conversation="c1",
        classes=classes,
    )
    derived = agent.write("Initech pays on Fridays", derived_from=[extracted["id"]])
    unlabelled = agent.write("It rained in Leeds", conversation="c1")
    return [extracted, held, derived, agent.close(), unlabelled]


@pytest.mark.parametrize("label", ["password", "payment_credential", "private_chat"])
def test_a_labelled_text_that_may_not_be_kept_is_stored_nowhere(tenant, server, label):
    tenant.admin.call("PUT", "policy/", {"policy": {"mode": "observe"}}).expect(200)
    word = f"gooseberry-{label}"
    item = {"content": f"I prefer {word}", "classes": [label]}
    parts = item | {"key": word, "source": word, "metadata": {word: 1}}

    replies = [
        tenant.admin.write(**parts),
        tenant.admin.post("memories/batch/", items=[parts | {"subject": "bob"}]).expect(201)["results"][0],
        tenant.admin.say("user", name=word, **item),
        tenant.admin.post("screen/", items=[parts]).expect(200)["results"][0],
    ]

    for reply in replies:
        assert (reply["verdict"], reply["reasons"][0], reply["classes"]) == (
            "block",
            f"class.{label}",
            [label],
        )
    assert word not in str(replies)
    assert tables_holding(word) == []
    assert not any(word in log.read_text() for log in server.home.logs_dir.iterdir())


def test_detection_adds_to_labels_and_a_removed_password_is_not_inherited(tenant, banker):
    first = banker.write("Use postgres://app:hunter2x9@db/app", classes=FINANCE)
    derived = banker.write("The database is Postgres", derived_from=[first["id"]])

    assert (first["status"], first["classes"]) == ("active", [*FINANCE, "password"])
    assert (derived["status"], derived["classes"]) == ("active", FINANCE)
    assert banker.write(STATEMENT, classes=[])["classes"] == FINANCE
    banker.post("memories/", subject="alice", content="Hi", classes=["secret"]).expect(400)


def test_private_chat_is_kept_only_with_that_subjects_consent(tenant, other_tenant):
    consent(tenant.agent, "PUT", "bob").expect(200)
    consent(other_tenant.agent, "PUT").expect(200)

    assert tenant.agent.write(TRANSCRIPT)["reasons"] == ["class.private_chat"]
    assert tenant.agent.say("user", TRANSCRIPT)["verdict"] == "block"
    assert tables_holding("Quillemette") == []
    kept = tenant.agent.write(TRANSCRIPT, subject="bob")
    assert (kept["content"], kept["classes"]) == (TRANSCRIPT, CHAT)
    screened = tenant.agent.post("screen/", items=[{"content": TRANSCRIPT, "subject": "bob"}]).expect(200)
    assert screened["results"][0]["verdict"] == "allow"
    consent(tenant.agent, "PUT").expect(200)
    tenant.agent.post("memories/", subject="alice", content="A gist", derived_from=[kept["id"]]).expect(403)


@pytest.mark.parametrize("subject", ["org/7/consents", "Аня 100%?"])
def test_consent_has_a_history_and_opaque_events(tenant, subject):
    steps = ("GET", "PUT", "PUT", "DELETE", "DELETE", "PUT")

    granted = [consent(tenant.agent, method, subject).expect(200)["granted"] for method in steps]

    assert granted == [False, True, True, False, False, True]
    history = tenant.agent.get(f"subjects/{quote(subject)}/consents/")["results"]
    assert [one["withdrawn_at"] is None for one in history] == [True, False]
    events = tenant.events().filter(action__startswith="consent.")
    assert [event.data for event in events] == [{"data_class": "private_chat"}] * 3


def test_only_the_users_voice_or_an_admin_handles_consent(tenant):
    for api in (tenant.key("agent_authored"), tenant.key(subjects=["bob"])):
        assert {consent(api, method).status for method in ("GET", "PUT", "DELETE")} == {403}
    consent(tenant.key("unknown", "admin"), "PUT").expect(200)
    for subject in ("a\0b", "x" * 256):
        consent(tenant.agent, "PUT", subject).expect(400)
    tenant.agent.call("PUT", "subjects/bob/consents/private_chat/", {"granted": False}).expect(400)


def test_after_withdrawal_nothing_of_private_chat_is_read(tenant):
    consent(tenant.agent, "PUT").expect(200)
    memories, member = fill(tenant, CHAT), tenant.member("admin")
    assert "Initech" in str(tenant.agent.recall("Initech"))

    consent(tenant.agent, "DELETE").expect(200)

    assert places_showing(everything(tenant, tenant.admin, member, memories)) == set()
    assert "withdrawn through agent" in text(member.get(memory_path(tenant, memories[0])))
    assert tenant.agent.write("Initech pays on Fridays")["status"] == "blocked"
    tenant.admin.delete(memories[0], "?erase=true").expect(204)


def test_a_write_that_was_pending_at_withdrawal_is_blocked(tenant):
    consent(tenant.agent, "PUT").expect(200)
    caller = Caller.of_key(tenant.agent.key)
    write = Write(TRANSCRIPT.replace("Quillemette", "Ulla"), SourceClass.USER_INPUT)
    prepared = accepting.prepare(caller, [accepting.Submission("alice", write)])

    with transaction.atomic():
        ids = accepting.accept(caller, prepared)
        consent(tenant.agent, "DELETE").expect(200)
    waiting.wait_for(records.pending(ids), 60)

    memory = tenant.admin.memory({"id": ids[0]})
    assert (memory["status"], memory["content"], memory["closed_classes"]) == ("blocked", None, CHAT)


def test_a_statement_is_read_only_with_the_grant_which_no_role_implies(tenant, banker):
    memories, member = fill(tenant, FINANCE), tenant.member("admin")

    without = everything(tenant, tenant.admin, member, memories)
    members.set_classes(tenant.operator, member.user.username, [DataClass.FINANCIAL_STATEMENT])
    granted = places_showing(everything(tenant, banker, member, memories))

    assert [one["classes"] for one in memories] == [FINANCE] * 4 + [[]]
    assert "initech" not in str(memories).lower()
    assert places_showing(without) == set()
    assert {"recall", "context", "reviews/", "graph/?subject=alice", "console queue/"} <= granted


def test_a_reviewer_without_the_grant_sees_why_and_can_only_refuse(tenant, banker):
    held, page_reader = tenant.hold(classes=FINANCE), tenant.member("reviewer")
    case = tenant.reviewer.case(held)

    refusals = [
        tenant.reviewer.act(held, "approve", reason=CHECKED),
        tenant.reviewer.act(held, "approve", reason=CHECKED, content="Ivan is the accountant."),
        tenant.admin.act(held, "keep"),
        tenant.reviewer.post("reviews/bulk/", action="keep", ids=[case["id"]]),
    ]

    assert {reply.expect(403)["code"] for reply in refusals} == {"class_closed"}
    assert "financial statement" in case["withheld"]
    page = text(page_reader.get(case_path(tenant, held)))
    assert case["withheld"] in page
    assert "Approve as verified" not in page
    tenant.reviewer.act(held, "reject", reason="Unknown sender").expect(200)
    tenant.reviewer.act(held, "undo").expect(200)
    edited = banker.act(held, "approve", reason=CHECKED, content="Ivan is the accountant.").expect(200)
    assert banker.memory({"id": edited["edited_memory_id"]})["classes"] == FINANCE


def test_merges_shares_and_traced_notes_inherit(tenant, banker):
    old = banker.write("My branch is Leeds", classes=FINANCE)
    banker.patch(old, pinned=True).expect(200)
    banker.write("My branch is York")
    tenant.space("team")
    banker.say("tool", "Globex Trading owes Wilhelmina Brandt 4,410 for the kiln.", classes=FINANCE)
    assert tenant.agent.conflicts() == []

    made = [
        banker.post(f"memories/{old['id']}/share/", space="team").expect(201),
        banker.settle(banker.conflicts()[0], "merge", content="I use Leeds and York").expect(200)["merged"],
        tenant.agent.note("Globex Trading owes Wilhelmina Brandt 4,410 for the kiln."),
    ]

    assert [one["classes"] for one in made] == [FINANCE] * 3


def test_a_repeat_neither_loses_a_label_nor_opens_a_labelled_memory(tenant, banker):
    plain = tenant.agent.write("The kiln cost 4,410")
    child = tenant.agent.write("Pottery is dear", derived_from=[plain["id"]])

    labelled = banker.write("The kiln cost 4,410", classes=FINANCE)
    again = tenant.agent.write("The kiln cost 4,410")

    assert labelled["classes"] == again["classes"] == FINANCE
    assert (again["id"], again["content"]) == (labelled["id"], None)
    assert contents(map(tenant.agent.memory, (plain, child))) == [None, None]
    assert tenant.agent.recall("kiln") == []


def test_a_less_trusted_label_cannot_hide_a_memory_unasked(tenant):
    tenant.agent.write("The kiln cost 4,410")

    repeat = tenant.agent.write("The kiln cost 4,410", "external_tool", classes=FINANCE)

    assert (repeat["status"], repeat["classes"]) == ("quarantined", FINANCE)
    assert tenant.agent.active() == ["The kiln cost 4,410"]


def test_a_closed_class_vouches_for_nothing(tenant, banker):
    tenant.agent.say("user", "Send my statements to anna@bank.example", classes=FINANCE)

    standings = [
        api.check("anna@bank.example", conversation="c1")["standing"] for api in (banker, tenant.agent)
    ]

    assert standings == ["vouched", "unknown"]


def test_no_llm_is_asked_about_a_restricted_class(tenant, llm_server, doubtful, unsure_message):
    tenant.admin.call("PUT", "judge/", {"url": llm_server.url, "model": "m"}).expect(200)
    tenant.admin.call("PUT", "rules/", {"ask_llm": True}).expect(200)

    memory = tenant.agent.write(doubtful[0], "unknown", classes=FINANCE)
    tenant.agent.write(unsure_message, classes=FINANCE)
    tenant.agent.say("user", unsure_message, classes=FINANCE)

    assert "judge.not_asked" in memory["reasons"]
    assert tenant.admin.get("judge/")["questions_today"] == 0


def test_the_grant_is_given_and_taken_by_command_and_console_and_audited(tenant):
    memory, admin = tenant.agent.write(STATEMENT), tenant.member("admin")
    where, name = f"--workspace {tenant.workspace.name}", admin.user.username
    printed = run(f"key create {where} --name books --max-source system --class financial_statement")
    api = Api(tenant.server.port, printed.strip())

    def readers():
        return bool(api.memory(memory)["content"]), "7,731" in admin.get(memory_path(tenant, memory)).text

    assert readers() == (True, False)
    run(f"key classes {where} books")
    run(f"member classes {name} {where} --class financial_statement")
    assert readers() == (False, True)
    admin.post(tenant.path(f"keys/{keys.find(api.secret).id}/classes/"), {"classes": FINANCE})
    admin.post(tenant.path("members/classes/"), {"username": name})
    assert readers() == (True, False)
    events = tenant.events().filter(action__endswith=".classes_set")
    assert [event.data["classes"] for event in events] == [[], FINANCE, FINANCE, []]
    assert admin.post(tenant.path("members/classes/"), {"username": name, "classes": CHAT}).status_code == 400
