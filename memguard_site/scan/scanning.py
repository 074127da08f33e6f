"""Run `memguard scan`."""

import argparse
import os
import re
from collections import deque
from dataclasses import replace
from pathlib import Path

from classifier import encoder
from guard.errors import Invalid, Refusal
from guard.exchange.formats import charsets
from guard.exchange.formats.reading import SUFFIXES, Format, Options
from guard.management.progress import Work, working
from guard.screening.detection import use_encoder
from guard.screening.policy import MAX_YAML_LENGTH, Mode, Policy, PolicyError
from guard.screening.vocabulary import SourceClass
from memguard_site import display
from memguard_site.embedded import encoder as preparation
from memguard_site.home import Home
from memguard_site.scan import baselines, documents, skills
from memguard_site.scan import report as reporting
from memguard_site.scan.results import Gap, Report, Setup, gravest
from memguard_site.scan.sheets import Sheet
from memguard_site.scan.walking import Kind, Search, Target

MB = 2**20
MAX_PROSE_BYTES, MAX_EXPORT_BYTES = 2 * MB, 64 * MB
# How a memory file brings in another: @docs/style.md
_INCLUDED = re.compile(r"(?<!\S)@([\w./-]{1,200}\w)")


def run(options: argparse.Namespace) -> int:
    report = Report()
    try:
        _fill(report, options)
    except Refusal as refusal:
        report.gaps.append(Gap("", refusal.detail))
    report.gaps = list(dict.fromkeys(report.gaps))
    if options.json:
        display.print_json(reporting.as_json(report, options.fail_on))
    else:
        reporting.print_text(report, options.fail_on)
    return reporting.exit_code(report, options.fail_on)


def _fill(report: Report, options: argparse.Namespace) -> None:
    policy = _policy(options.policy)
    known = baselines.read(options.baseline) if options.baseline else set()
    targets = _targets(report, options)
    if wanted := [one for one in targets if options.all or one.kind is not Kind.OTHER]:
        folder = _encoder(report, wanted=policy.learned_screening and not options.no_model)
        reading = Options(encoding=options.encoding, content_column=options.content_column)
        policy = replace(policy, learned_screening=folder is not None)
        _scan_all(wanted, targets, Setup(policy, SourceClass(options.source_class), reading, folder), report)
    elif not report.gaps:
        report.gaps.append(Gap("", "Found no memory file, export or skill. Name the files, or pass --all."))
    others = (str(one.path) for one in targets if one.kind is Kind.OTHER)
    report.passed_over = [] if options.all else [path for path in others if path not in report.scanned]
    report.flags = gravest(report.flags)
    if options.write_baseline and report.gaps:
        report.notes.append("No baseline was written, as the scan is incomplete.")
    elif options.write_baseline:
        baselines.accept(
            report, baselines.write(options.write_baseline, report.flags), options.write_baseline
        )
        report.notes.append(f"Wrote {options.write_baseline}. Pass it to --baseline.")
    if options.baseline:
        baselines.accept(report, known, options.baseline)


def _policy(file: Path | None) -> Policy:
    if file is None:
        return Policy.default()
    try:
        with file.open("rb") as opened:
            # A policy in observe mode would pass everything.
            return replace(Policy.from_yaml(opened.read(MAX_YAML_LENGTH + 1)), mode=Mode.ENFORCE)
    except OSError as error:
        raise Invalid("policy", f"Cannot read the policy {file}: {error.strerror}.") from None
    except PolicyError as error:
        raise Invalid("policy", f"{file}: {str(error).splitlines()[0]}") from None


def _targets(report: Report, options: argparse.Namespace) -> list[Target]:
    with working("Looking for files"):
        found = [one for root in options.paths for one in Search(root, options.exclude).targets()]
    report.gaps += [one for one in found if isinstance(one, Gap)]
    return [one for one in found if isinstance(one, Target)]


def _encoder(report: Report, *, wanted: bool) -> Path | None:
    if not wanted:
        report.notes.append("Only the rules ran, without the learned model.")
        return None
    try:
        home = Home.from_environment()
        if not encoder.is_prepared(home.encoder_dir):
            if home.encoder_dir.is_relative_to(home.path):
                home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            with working("Preparing the encoder"):
                preparation.main()
        encoder.load(home.encoder_dir)
    except (encoder.EncoderUnavailable, OSError, RuntimeError) as error:
        report.gaps.append(Gap("", f"{error} Only the rules ran. Pass --no-model if that is enough."))
        return None
    use_encoder(home.encoder_dir)
    return home.encoder_dir


def _scan_all(wanted: list[Target], targets: list[Target], setup: Setup, report: Report) -> None:
    # Only what the search found can be included, so that no file can send the scan out of its folder.
    by_place = {os.path.realpath(one.path): one for one in targets}
    waiting, done = deque(wanted), set()
    with working("Scanning") as work:
        while waiting:
            target = waiting.popleft()
            if (place := os.path.realpath(target.path)) not in done:
                done.add(place)
                included = (
                    os.path.realpath(target.path.parent / name) for name in _scan(target, setup, report, work)
                )
                waiting += [by_place[place] for place in included if place in by_place]


def _scan(target: Target, setup: Setup, report: Report, work: Work) -> list[str]:
    """Return the names of the files that it includes."""
    path = str(target.path)
    work.begin(display.plain(path))
    try:
        if target.kind is Kind.SKILL:
            skills.screen(target.path, setup, report)
            report.scanned[path] = "skill"
            return []
        text = _text(target.path, setup)
        sheet = Sheet(path, text)
        format_ = documents.screen(sheet, text, setup, report, work)
        report.scanned[path] = format_ or "text"
        if format_ is Format.MARKDOWN:
            report.flags += skills.commands_in(sheet, setup)
            return _INCLUDED.findall(text)
    except Refusal as refusal:
        report.gaps.append(Gap(path, refusal.detail))
    except OSError as error:
        report.gaps.append(Gap(path, f"Cannot read it: {error.strerror}."))
    except Exception as error:
        # Its message could quote the file, and Python's own exit code would mean findings.
        report.gaps.append(Gap(path, f"A detector failed with {type(error).__name__}."))
    return []


def _text(file: Path, setup: Setup) -> str:
    is_export = SUFFIXES.get(file.suffix.lower(), Format.MARKDOWN) is not Format.MARKDOWN
    limit = MAX_EXPORT_BYTES if is_export else MAX_PROSE_BYTES
    with file.open("rb") as opened:
        data = opened.read(limit + 1)
    if len(data) > limit:
        raise Invalid("too_large", f"It is over {limit // MB} MB. Split it, or exclude it.")
    return charsets.decode(data, setup.reading.encoding)[0]
