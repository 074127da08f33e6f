"""Tell the admin what a restore does, and all that makes it differ from the workspace that was exported."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from guard.audit import anchors
from guard.exchange import exporting
from guard.exchange.formats.archive import Archive
from guard.exchange.restore_drafts import Arrival
from guard.exchange.restore_plan import Cause, Plan
from guard.memories.models import IN_AN_INCIDENT, Status
from guard.policy import versions

LINES_NAMED = 10


@dataclass(frozen=True)
class Summary:
    """Numbers, codes and fixed sentences, so it can be stored as it is: `dataclasses.asdict` gives JSON."""

    # Memories stored, and the same by status.
    restored: int
    statuses: dict[str, int]
    # Memories that this workspace has already, and which stay as they are.
    already_here: int
    # Memories that were not stored. `notes` say why.
    left_out: int
    # "this_server", "other_server" or "unsigned"
    signature: str
    # What the admin should know, with line numbers.
    notes: list[str]


def of(archive: Archive, plan: Plan, more_notes: Sequence[str]) -> Summary:
    displaced = {one.memory.id for one in plan.as_history}
    statuses = Counter(
        Status.SUPERSEDED.value if one.memory.id in displaced else one.record.status for one in plan.arrivals
    )
    is_ours = archive.signer == anchors.server_key_id()
    return Summary(
        restored=len(plan.arrivals),
        statuses=dict(statuses),
        already_here=len(archive.memories) - len(plan.arrivals) - len(plan.left_out),
        left_out=len(plan.left_out),
        signature="this_server" if is_ours else "other_server" if archive.signer else "unsigned",
        notes=[*_about_memories(plan), *more_notes, *_about_the_file(archive, plan, is_ours)],
    )


def _about_memories(plan: Plan) -> Iterator[str]:
    suspended = [one for one in plan.arrivals if one.record.status == Status.SUSPENDED]
    groups = {
        **{f"Left out as {cause}": [one for one, why in plan.left_out if why is cause] for cause in Cause},
        "Kept as history, since an active memory has the same key or text": plan.as_history,
        "Secrets are removed": [one for one in plan.arrivals if one.lost_secrets],
        "Suspended for good, since an export holds no incident that could release them": [
            one for one in suspended if IN_AN_INCIDENT in one.memory.reasons
        ],
    }
    return (f"{what}: {_lines(group)}." for what, group in groups.items() if group)


def _about_the_file(archive: Archive, plan: Plan, is_ours: bool) -> Iterator[str]:
    if not archive.signer:
        yield "The file is not signed, so nothing shows that it is unaltered."
    elif not is_ours:
        yield (
            f"Another installation signed the file, with the key {archive.signer}. "
            "It is unaltered if that is the key on that installation's Export page."
        )
    if archive.withheld:
        yield f"Not in the file, as their class of data was closed to whoever exported: {archive.withheld:,}."
    if not archive.settings or archive.workspace_id == plan.ids.ours:
        return
    if archive.settings["policy_digest"] not in (
        "",
        exporting.digest_of(versions.current(plan.ids.ours).policy),
    ):
        yield "The exported workspace had another policy. This one's applies, so recall may differ."
    if archive.settings["freezes"]:
        yield "Incidents had frozen keys or sources in the exported workspace. No freeze is carried over."


def _lines(group: Sequence[Arrival]) -> str:
    named = ", ".join(str(one.record.line) for one in group[:LINES_NAMED])
    rest = f" and {len(group) - LINES_NAMED:,} more" if len(group) > LINES_NAMED else ""
    return f"line{'s' * (len(group) > 1)} {named}{rest}"
