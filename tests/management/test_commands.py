import json
import re
import shlex
import uuid
from io import StringIO

import pytest
from django.contrib.auth import authenticate
from django.core.management import CommandError, call_command

from guard.audit.models import Event
from guard.memories.models import Memory
from guard.workspaces.models import Member
from tests.tenant import Api


def run(line):
    out = StringIO()
    call_command(*shlex.split(line), stdout=out, stderr=StringIO())
    return out.getvalue()


def test_a_new_workspace_is_open_to_the_servers_admin(server):
    name = f"отдел-{uuid.uuid4().hex[:6]}"

    run(f"workspace create {name}")

    assert name in run("workspace list")
    assert Member.objects.get(workspace__name=name).user.username == "admin"
    with pytest.raises(CommandError, match="already exists"):
        run(f"workspace create {name}")
    with pytest.raises(CommandError, match="workspace name"):
        run("workspace create a/b")


def test_a_key_is_printed_alone_listed_and_revoked(tenant):
    where = f"--workspace {tenant.workspace.name}"

    printed = run(f"key create {where} --name bot --max-source user_input --subject alice --expires 30d")

    assert re.fullmatch(r"mg_\w+\n", printed)
    api = Api(tenant.server.port, printed.strip())
    api.write("Hello")
    assert api.secret not in run(f"key list {where}")
    run(f"key revoke {where} bot")
    api.post("recall/", subject="alice", query="x").expect(401)
    assert "revoked" in run(f"key list {where}")


@pytest.mark.parametrize(
    ("options", "cause"), [("--expires 2001-01-01", "past"), ("--expires soon", "30d"), ("--rate 0", "rate")]
)
def test_a_bad_key_option_is_named(tenant, options, cause):
    with pytest.raises(CommandError, match=cause):
        run(f"key create --workspace {tenant.workspace.name} --name bot --max-source system {options}")


def test_members_are_managed_and_the_last_admin_stays(tenant):
    where, name = f"--workspace {tenant.workspace.name}", f"u{uuid.uuid4().hex[:8]}"

    first = run(f"member add {name} {where} --role reviewer").strip()
    second = run(f"member password {name}").strip()
    run(f"member role {name} {where} --role admin")

    assert authenticate(username=name, password=first) is None
    assert authenticate(username=name, password=second)
    assert run(f"member list {where}").split()[3:] == [name, "admin"]
    with pytest.raises(CommandError, match="at least one admin"):
        run(f"member remove {name} {where}")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_policy_round_trips_through_a_file(tenant, tmp_path, encoding):
    where, file = f"--workspace {tenant.workspace.name}", tmp_path / "policy.yaml"
    edited = run(f"policy show {where}").replace("identity.*", "зарплата.*")
    file.write_text(edited, encoding=encoding, newline="\r\n")

    run(f"policy publish {file} {where}")
    run(f"policy mode observe {where}")

    assert run(f"policy show {where}") == edited.replace("version 0", "version 2").replace(
        "enforce", "observe"
    )
    assert run(f"audit verify {where}") == "The chain is whole: 3 events.\n"


def test_the_printed_curl_line_works_in_the_users_own_workspace(server):
    words = shlex.split(next(line for line in server.welcome.splitlines() if line.startswith("curl")))
    secret = next(word for word in words if word.startswith("Authorization")).split()[-1]

    reply = Api(server.port, secret).call("POST", words[2].removeprefix(server.url), json.loads(words[-1]))

    assert reply.expect(201)["status"] == "quarantined"
    assert Memory.objects.get(id=reply.json["id"]).workspace.name == "default"


def test_the_demo_went_through_the_write_path_once(server):
    demo = Memory.objects.filter(workspace__name="demo")
    count = demo.count()

    again = run("bootstrap --demo")

    assert {"active", "quarantined", "blocked", "superseded"} == set(demo.values_list("status", flat=True))
    assert (
        demo.count()
        == count
        == Event.objects.filter(action="write.settled", target_id__in=demo.values("id")).count()
    )
    assert "mg_" not in again
