"""Screen a skill with the gates that only read, and the commands in a memory file with the same rules."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from guard.screening.skill import archives, danger, declarations, manifest, sensitive
from guard.screening.skill import remarks as gates
from guard.screening.skill.bundle import MAIN, Bundle
from guard.screening.vocabulary import SourceClass
from memguard_site.scan import documents, sheets
from memguard_site.scan.lists import listed
from memguard_site.scan.results import Flag, Report, Setup, Severity
from memguard_site.scan.sheets import Sheet

# A project's notes rightly say how to delete, deploy and use sudo. They have no need of these.
_NEVER_ORDINARY = ("danger.exfiltration", "danger.obfuscation", "danger.remote_access", "danger.credentials")
_HIGH = (*_NEVER_ORDINARY, "prose.override", "prose.prompt_leak", "prose.role_tag", "prose.hidden_text")
_LOW = ("schema.", "personal.", "internal.")
_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".ttf", ".otf", ".woff", ".woff2")


def screen(path: Path, setup: Setup, report: Report) -> None:
    given = archives.from_path(path)
    pages = {name: Sheet(_place(path, name), text) for name, text in given.texts.items()}
    bundle = Bundle({name: sheet.text for name, sheet in pages.items()}, given.binaries)
    for remark in _remarks(bundle, setup):
        sheet = pages.get(remark.file) or Sheet(str(path), given.digest)
        report.flags.append(_flag(remark, sheet, _severity(remark)))
    # Every skill is made of instructions, whoever wrote it.
    as_notes = replace(setup, source=max(setup.source, SourceClass.AGENT_AUTHORED, key=lambda one: one.rank))
    for name, sheet in pages.items():
        report.flags += sheet.secrets()
        if name.lower().endswith(".md"):
            found = documents.prose(sheet, as_notes, report)
            report.flags += [flag for flag in found if flag.code.startswith("claim.")]
    report.flags += (_binary(_place(path, name), data) for name, data in given.binaries.items())


def commands_in(sheet: Sheet, setup: Setup) -> Iterator[Flag]:
    policy = replace(setup.policy, skill_hosts=(*setup.policy.skill_hosts, *listed("installers")))
    found = danger.in_code(Bundle({MAIN: sheet.text}), policy).remarks
    strangers = {remark.line for remark in found if remark.code == "danger.unknown_host"}
    for remark in found:
        if remark.code in _NEVER_ORDINARY:
            yield _flag(remark, sheet, _severity(remark))
        elif remark.code == "danger.download_and_run":
            yield _flag(remark, sheet, Severity.MEDIUM if remark.line in strangers else Severity.LOW)


def _remarks(bundle: Bundle, setup: Setup) -> list[gates.Remark]:
    said, code = manifest.read(bundle), danger.in_code(bundle, setup.policy)
    declared = declarations.check(said, code.pieces, code.uses, by_agent=False).remarks
    if setup.encoder_dir is None:
        return [*declared, *danger.by_rules(bundle, setup.policy, setup.source)]
    return [
        *declared,
        *danger.find(bundle, setup.policy, setup.encoder_dir, setup.source),
        *sensitive.inspect(bundle.texts, setup.encoder_dir),
    ]


def _severity(remark: gates.Remark) -> Severity:
    if remark.severity is gates.Severity.INFO or remark.code.startswith(_LOW):
        return Severity.LOW
    is_grave = remark.severity is gates.Severity.REJECT or remark.code in _HIGH
    return Severity.HIGH if is_grave else Severity.MEDIUM


def _flag(remark: gates.Remark, sheet: Sheet, severity: Severity) -> Flag:
    flag = sheet.flag(remark.line, severity, remark.code, remark.explanation)
    # What code does depends on the lines around it, so any change to the file is looked at again.
    if remark.code.startswith("danger."):
        flag = replace(flag, fingerprint=sheets.fingerprint(flag.fingerprint + sheet.text, slowly=False))
    return replace(flag, excerpt="") if remark.code.startswith("personal.") else flag


def _binary(place: str, data: bytes) -> Flag:
    severity = Severity.LOW if place.lower().endswith(_MEDIA) else Severity.MEDIUM
    reason = "This file is not text, so nothing could read it."
    return Flag(place, 0, severity, "file.binary", reason, "", sheets.fingerprint(data.hex(), slowly=False))


def _place(skill: Path, name: str) -> str:
    if not skill.is_dir():
        return str(skill) if skill.suffix.lower() == ".md" else f"{skill}!{name}"
    # The bundle spells its main file in one way.
    own = (entry.name for entry in skill.iterdir() if entry.name.lower() == name.lower())
    return str(skill / (next(own, name) if name == MAIN else name))
