"""Which tables hold a subject's data. This is the one place to name a table that needs more than deleting.

A model with `workspace` and `subject` columns is erased without being named here, and so is one with a
required, cascading foreign key to such a model. Any other model with a text or JSON column belongs in
`SCRUBBED` or `FREE`, or a test fails.
"""

from collections.abc import Callable, Sequence
from typing import Any
from uuid import UUID

from django.apps import apps
from django.db.models import Model, QuerySet

from guard.erasure import imports, incidents, traces
from guard.intake import idempotency

Hook = Callable[[UUID, Sequence[Any]], None]

# Called with the workspace's id and the primary keys of rows that are about to go, in their transaction.
BEFORE_DELETING: dict[str, list[Hook]] = {
    "memories.Memory": [
        idempotency.forget_results,
        traces.keep_taint,
        traces.forget_reports,
        incidents.forget_targets,
        imports.forget_files_of_memories,
    ],
    "exchange.ImportRow": [imports.forget_files],
    "alerts.Report": [idempotency.forget_results],
    "memories.ConflictCase": [idempotency.forget_results],
    "conversations.Turn": [idempotency.forget_results, incidents.forget_targets],
    "conversations.Conversation": [idempotency.forget_results],
    "conversations.Receipt": [traces.unlink_outcomes],
    "review.Case": [idempotency.forget_results, traces.blank_decision_notes],
}

# Their rows are not simply deleted with the subject. Each names the code that clears it.
SCRUBBED = {
    "conversations.Watch": "traces.forget_conversations",
    "erasure.Erasure": "subjects.step",
    "exchange.Import": "imports.forget_files",
    "incidents.Incident": "incidents.forget_targets",
    "intake.IdempotencyRecord": "idempotency.forget_results",
    "policy.JudgeAnswer": "traces.forget_replies",
    "review.Decision": "traces.blank_decision_notes",
    "sessions.Session": "traces.forget_replies",
    "skills.Entry": "skills.erase",
    "skills.GateResult": "skills.erase",
    "skills.Outcome": "traces.unlink_outcomes",
    "skills.Version": "skills.erase",
    "workspaces.ApiKey": "traces.unscope_keys",
}

# These hold ids, codes, or what staff wrote about the workspace itself.
FREE = {
    "account.EmailAddress",
    "account.EmailConfirmation",
    "alerts.Alert",
    "alerts.Channel",
    "alerts.Delivery",
    "alerts.Lookout",
    "audit.ChainHead",
    "audit.Checkpoint",
    "audit.Event",
    "audit.Pack",
    "auth.Group",
    "auth.Permission",
    "contenttypes.ContentType",
    "incidents.Item",
    "incidents.Repair",
    "learning.Change",
    "learning.RegressionCase",
    "learning.Run",
    "memories.Freeze",
    "outbox.Message",
    "policy.EngineSettings",
    "policy.Judge",
    "policy.PolicyVersion",
    "workspaces.Invitation",
    "workspaces.Member",
    "workspaces.Space",
    "workspaces.Throttle",
    "workspaces.User",
    "workspaces.Workspace",
}

# In the order of erasing: memories and turns need their contact values until they are gone.
_NAMES = {
    "memories.Memory": "memories",
    "conversations.Turn": "turns",
    "conversations.Conversation": "conversations",
    "conversations.Receipt": "receipts",
    "review.Case": "cases",
    "memories.ConflictCase": "conflicts",
    "memories.Contact": "contact_values",
    "workspaces.Consent": "consents",
    "alerts.Report": "reports",
    "review.Signature": "signatures",
}


def of_subjects() -> list[type[Model]]:
    """Every model whose rows are deleted with their subject."""
    found = {
        model._meta.label: model
        for model in apps.get_models()
        if {"workspace_id", "subject"} <= {field.column for field in model._meta.concrete_fields}
    }
    return [found[label] for label in dict.fromkeys([*_NAMES, *sorted(found)]) if label not in SCRUBBED]


def name_of(model: type[Model]) -> str:
    return _NAMES.get(model._meta.label) or model._meta.db_table


def rows(model: type[Model], workspace_id: UUID, subject: str) -> QuerySet[Any]:
    return model._base_manager.filter(workspace_id=workspace_id, subject=subject)


def delete(model: type[Model], workspace_id: UUID, ids: Sequence[Any]) -> int:
    """Return how many of this model's rows went."""
    if not ids:
        return 0
    for hook in BEFORE_DELETING.get(model._meta.label, []):
        hook(workspace_id, ids)
    return model._base_manager.filter(pk__in=ids).only("pk").delete()[1].get(model._meta.label, 0)
