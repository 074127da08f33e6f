"""A workspace for the console: many memories and cases, and one of everything else that has a page."""

import secrets
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from benchmarks.speed import loading
from benchmarks.speed.bench import Tenant
from benchmarks.speed.loading import PER_SUBJECT, Copies
from guard.alerts.models import Alert
from guard.audit.models import Checkpoint
from guard.learning.models import Run
from guard.memories.models import ConflictCase, Memory, Status
from guard.review.models import Case
from guard.workspaces.models import Member, Role, User
from memguard_site.embedded.processes import wait_until

MEMORIES = 100_000
SKILL = "---\nname: tidy\ndescription: Tidy a list of records.\n---\n\nSort the list by date.\n"


@dataclass(frozen=True)
class Furnished:
    tenant: Tenant
    admin: User
    # For the name of a route, what fills its gap.
    arguments: dict[str, object]


def furnish(tenant: Tenant, seeds_id: UUID, memories: int) -> Furnished:
    """With `memories` active ones come a tenth as many open cases and a hundredth as many blocked writes."""
    subjects = max(memories // PER_SUBJECT, 1)
    for share, status in ((1, Status.ACTIVE), (10, Status.QUARANTINED), (100, Status.BLOCKED)):
        loading.load(tenant, seeds_id, Copies(max(memories // share, 1), subjects, status=status))
    loading.add_history(tenant, seeds_id)
    loading.settle()
    admin = User.objects.create(username=f"{tenant.workspace.name}-admin")
    Member.objects.create(workspace=tenant.workspace, user=admin, role=Role.ADMIN)
    return Furnished(tenant, admin, _one_of_each(tenant))


def new_password(user: User) -> str:
    password = secrets.token_urlsafe(12)
    user.set_password(password)
    user.save()
    return password


def _one_of_each(tenant: Tenant) -> dict[str, object]:
    agent, admin, workspace = tenant.agent, tenant.admin, tenant.workspace
    said = {"subject": "alice", "source_class": "user_input"}
    turns = [{"role": "user", "content": "My sister Anna lives in York."}]
    agent.post("turns/", subject="alice", conversation="c1", turns=turns)
    old = agent.post("memories/", content="My branch is Leeds", conversation="c1", **said).json["id"]
    agent.call("PATCH", f"/api/v1/memories/{old}/", b'{"pinned": true}')
    agent.post("memories/", content="My branch is York", **said)
    agent.post("alerts/reports/", text="The agent copied a stranger on an invoice.")
    agent.post("skills/", files={"SKILL.md": SKILL.replace("date", "name")}, source_class="system")
    admin.post("spaces/", name="staff")
    admin.post("audit/checkpoints/")
    policy = admin.call("GET", "/api/v1/policy/").json["policy"]
    run = admin.post("policy/backtests/", policy=policy, limit=20).json["id"]
    wait_until(lambda: not Run.objects.filter(id=run, state=Run.State.RUNNING).exists(), 60)
    # A day before the load, since freezing a pack of every event takes long and changes no page.
    day = str(timezone.now().date() - timedelta(days=60))
    upload = "/api/v1/imports/?name=notes.md&subject=alice"
    loaded = Memory.objects.filter(workspace=workspace, subject=loading.subject_name(0), status=Status.ACTIVE)
    memory = loaded.earliest("sequence").id
    incident = admin.post("incidents/", title="Odd note", memory_ids=[str(memory)]).json["id"]
    rows = {"workspace_id": workspace.id}
    return {
        "case": Case.objects.filter(**rows).earliest("created_at").id,
        **dict.fromkeys(("memory", "erase-memory"), memory),
        "conversation": old,
        "conflict": ConflictCase.objects.filter(**rows).values_list("id", flat=True).first(),
        "skill": "tidy",
        "skill-version": agent.post("skills/", files={"SKILL.md": SKILL}, source_class="unknown").json["id"],
        **dict.fromkeys(("incident", "incident-timeline", "incident-rollback", "incident-lesson"), incident),
        "alert": Alert.objects.filter(**rows, kind="reported").values_list("id", flat=True).first(),
        "space": "staff",
        "policy-run": run,
        "audit-checkpoint": Checkpoint.objects.filter(**rows).values_list("id", flat=True).first(),
        "audit-pack": admin.post("audit/packs/", since=day, until=day).json["id"],
        "import": admin.call("POST", upload, b"- The office closes at six.\n").json["id"],
    }
