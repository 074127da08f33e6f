"""The web half of a submission: check authority, take out the secrets, and commit it as pending."""

import base64
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Max

from guard.audit.actions import Action
from guard.audit.journal import audited
from guard.conversations.models import Watch
from guard.errors import Invalid, NotFound
from guard.memories import indexing
from guard.memories import records as memories
from guard.memories.locks import hold_off_erasure
from guard.outbox.delivery import Topic, send
from guard.screening import classes, classing
from guard.screening.classes import DataClass
from guard.screening.redaction import mask_contacts, remove_secrets
from guard.screening.skill import manifest, sensitive
from guard.screening.skill.bundle import MAIN, Bundle
from guard.screening.skill.remarks import Remark, Severity, capped
from guard.screening.values import find_values
from guard.screening.vocabulary import SourceClass
from guard.screening.write import require_opaque
from guard.skills import origins, records
from guard.skills.models import Parent, SkillStatus, Version
from guard.skills.serving import cleared_text
from guard.workspaces.access import Caller
from guard.workspaces.consents import has_consent

MAX_VALUE_HASHES = 1000
# Other kinds turn up by chance among the bytes of an image.
_UNMISTAKABLE = ("secret.token", "secret.private_key", "secret.password")


@dataclass(frozen=True)
class Submission:
    bundle: Bundle
    source_class: SourceClass = SourceClass.UNKNOWN
    source: str = ""
    subject: str = ""
    conversation: str = ""
    derived_from: Sequence[UUID] = ()
    classes: Collection[DataClass] = ()


@dataclass(frozen=True)
class Prepared:
    version: Version
    derived_from: Sequence[UUID]


def submit(caller: Caller, submission: Submission) -> UUID:
    return accept(caller, prepare(caller, submission))


def prepare(caller: Caller, submission: Submission) -> Prepared:
    """It is slow, and stores nothing: call it outside a transaction."""
    caller.require_source(submission.source_class)
    if submission.subject or caller.subjects:
        caller.require_subject(_subject(caller, submission))
    require_opaque("subject", submission.subject)
    require_opaque("conversation", submission.conversation)
    if any(cleared_text(path) != path for path in submission.bundle.files):
        raise Invalid("secret_in_id", "The name of a file holds a secret or a personal identifier.")
    cleared = {path: sensitive.clear(path, text) for path, text in submission.bundle.texts.items()}
    bundle = Bundle({path: one.text for path, one in cleared.items()}, submission.bundle.binaries)
    said = manifest.read(bundle)
    _require_nothing_concealed(bundle, said)
    labels, refusals = _classes(caller, submission, bundle)
    if refusals:
        bundle, said = Bundle({}), manifest.Manifest(said.name)
    values = [value for text in bundle.texts.values() for value in find_values(text)]
    removals = refusals or capped([remark for one in cleared.values() for remark in one.remarks])
    version = Version(
        workspace_id=caller.workspace_id,
        name=said.name,
        texts=bundle.texts,
        binaries={path: base64.b64encode(data).decode() for path, data in bundle.binaries.items()},
        content_hash=bundle.digest,
        description=said.description,
        trigger=said.trigger,
        value_hashes=list(dict.fromkeys(indexing.value_hashes(caller.workspace_id, values)))[
            :MAX_VALUE_HASHES
        ],
        removals=[remark.to_json() for remark in removals],
        classes=labels,
        credential_id=caller.key_id,
        author_id=caller.actor.id,
        author_name=caller.name,
        source_class=submission.source_class,
        source=mask_contacts(remove_secrets(submission.source).value),
        subject=_subject(caller, submission),
        conversation=submission.conversation,
    )
    return Prepared(version, list(dict.fromkeys(submission.derived_from)))


def accept(caller: Caller, prepared: Prepared) -> UUID:
    """Store the version with the promise to gate it. A repeat answers with the version that it repeats."""
    version = prepared.version
    with audited(caller.actor) as journal:
        hold_off_erasure(caller.workspace_id)
        records.lock(caller.workspace_id, version.name)
        parents = _declared_parents(caller, prepared)
        if not parents and (original := _original(version)):
            return original.id
        version.number = (records.siblings(version).aggregate(last=Max("number"))["last"] or 0) + 1
        version.save(force_insert=True)
        if Parent.objects.bulk_create(parents):
            version.inherited_trust = origins.inherited_trust(version) or ""
            version.save(update_fields=["inherited_trust"])
        if version.by_agent and version.conversation:
            Watch.objects.get_or_create(workspace_id=caller.workspace_id, conversation=version.conversation)
        send(caller.workspace_id, Topic.GATE, [version.id])
        journal.add(
            Action.SKILL_SUBMITTED, version.id, hash=version.content_hash, source_class=version.source_class
        )
    return version.id


def _require_nothing_concealed(bundle: Bundle, said: manifest.Manifest) -> None:
    """From these places a secret cannot be taken out."""
    parsed = "\n".join([said.description, said.trigger, said.trial, *(said.tools or ())])
    readings = {path: data.replace(b"\0", b"").decode("latin-1") for path, data in bundle.binaries.items()}
    for path, text in (readings | {MAIN: parsed}).items():
        if any(remark.code in _UNMISTAKABLE for remark in sensitive.clear(path, text).remarks):
            raise Invalid("concealed_secret", f"{path} holds a secret, in an escape or in what is not text.")


def _classes(caller: Caller, submission: Submission, bundle: Bundle) -> tuple[list[str], list[Remark]]:
    """The classes that limit its readers, and the reasons, if any, that none of it may be stored."""
    subject, found = _subject(caller, submission), set(submission.classes)
    found.update(*map(classes.of_document, bundle.texts.values()))
    refused = found & classes.NEVER_KEPT
    for rows in (memories.known(caller), records.visible(caller)):
        for owner, inherited in rows.filter(id__in=submission.derived_from).values_list("subject", "classes"):
            found |= classes.restricted(inherited)
            # One subject's consent does not cover a copy under another.
            refused |= classes.NEEDS_CONSENT.intersection(inherited if owner != subject else ())
    refused |= {
        one for one in found & classes.NEEDS_CONSENT if not has_consent(caller.workspace_id, subject, one)
    }
    hits = [classing.refusal(one).hit for one in sorted(refused)]
    return sorted(map(str, classes.restricted(found))), [
        Remark(hit.code, Severity.REJECT, hit.explanation) for hit in hits
    ]


def _subject(caller: Caller, submission: Submission) -> str:
    """What a scoped key sends always belongs to one of its subjects."""
    return submission.subject or min(caller.subjects, default="")


def _declared_parents(caller: Caller, prepared: Prepared) -> list[Parent]:
    ids, version = prepared.derived_from, prepared.version
    parents = [
        *(
            Parent(version=version, memory=one, declared=True)
            for one in memories.known(caller).filter(id__in=ids)
        ),
        *(
            Parent(version=version, skill=one, declared=True)
            for one in records.visible(caller).filter(id__in=ids)
        ),
    ]
    if len(parents) != len(ids):
        raise NotFound("memory or skill as one that derived_from names")
    return parents


def _original(version: Version) -> Version | None:
    same = records.siblings(version).filter(
        status__in=[SkillStatus.PENDING, SkillStatus.QUARANTINED, SkillStatus.ACTIVE],
        content_hash=version.content_hash,
        author_id=version.author_id,
        source_class=version.source_class,
        removals=version.removals,
        classes=version.classes,
    )
    return same.order_by("-number").first()
