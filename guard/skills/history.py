"""The registry's history as a git bundle: a commit for each time that a live version changed."""

import io
from collections.abc import Iterator

from dulwich.index import commit_tree
from dulwich.object_store import MemoryObjectStore
from dulwich.objects import Blob, Commit, ObjectID
from dulwich.pack import write_pack_objects

from guard.audit.actions import Action
from guard.audit.journal import record
from guard.errors import Conflict
from guard.skills import records, serving
from guard.skills.models import RESTORABLE, Act, Entry, SkillStatus, Version
from guard.workspaces import clearance
from guard.workspaces.access import Caller

MEDIA_TYPE = "application/x-git-bundle"
HEADERS = {"Content-Type": MEDIA_TYPE, "Content-Disposition": 'attachment; filename="skills.bundle"'}
_FILE, _PROGRAM = 0o100644, 0o100755
_SUBJECTS = {Act.WENT_LIVE: "Publish", Act.ROLLED_BACK: "Roll back to", Act.LEFT: "Take out of use"}


def export(caller: Caller) -> bytes:
    """What is held or revoked today is left out of every commit. The same history gives the same commits."""
    caller.require_every_subject()
    store = MemoryObjectStore()
    commits = list(_commits(caller, store))
    if not commits:
        raise Conflict("no_history", "No skill has gone live yet, so there is no history to export.")
    file = io.BytesIO()
    file.write(b"# v2 git bundle\n%b HEAD\n%b refs/heads/main\n\n" % (commits[-1], commits[-1]))
    write_pack_objects(file, [store[id_] for id_ in store], store.object_format)
    record(caller.actor, Action.SKILLS_EXPORTED, commits=len(commits))
    return file.getvalue()


def _commits(caller: Caller, store: MemoryObjectStore) -> Iterator[ObjectID]:
    versions = (
        records.visible(caller)
        .filter(clearance.open_to(caller), status__in=[SkillStatus.ACTIVE, *RESTORABLE])
        .in_bulk()
    )
    # Each skill's folder, as a path, an object and a mode for each file.
    folders: dict[str, list[tuple[bytes, ObjectID, int]]] = {}
    parents: list[ObjectID] = []
    for entry in Entry.objects.filter(version__in=versions, act__in=_SUBJECTS):
        version = versions[entry.version_id]
        folders[version.name] = [] if entry.act == Act.LEFT else _folder(version, store)
        commit = Commit()
        commit.tree = commit_tree(store, [file for folder in folders.values() for file in folder])
        commit.parents = parents
        commit.author, commit.committer = _identity(version.author_name), _identity(entry.actor_name)
        commit.author_time = int(version.created_at.timestamp())
        commit.commit_time = int(entry.created_at.timestamp())
        commit.author_timezone = commit.commit_timezone = 0
        commit.message = _message(entry, version).encode()
        store.add_object(commit)
        parents = [commit.id]
        yield commit.id


def _folder(version: Version, store: MemoryObjectStore) -> list[tuple[bytes, ObjectID, int]]:
    folder = []
    for path, data in serving.cleared(version).files.items():
        store.add_object(blob := Blob.from_string(data))
        folder.append((f"{version.name}/{path}".encode(), blob.id, _PROGRAM if data[:2] == b"#!" else _FILE))
    return folder


def _identity(name: str) -> bytes:
    return f"{name.translate({ord('<'): '(', ord('>'): ')'}).strip()} <skills@memguard.invalid>".encode()


def _message(entry: Entry, version: Version) -> str:
    signers = version.entries.filter(act=Act.APPROVED, id__lt=entry.id).values_list("actor_name", flat=True)
    trailers = [
        f"Version-Id: {version.id}",
        f"Content-Hash: {version.content_hash}",
        f"Source-Class: {version.source_class}",
        *(f"Approved-By: {name}" for name in signers),
    ]
    return "\n".join([f"{_SUBJECTS[Act(entry.act)]} {version.title}", "", *trailers, ""])
