"""Checks of the machine, and of what the first start installs on it."""

import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib.metadata import version

from memguard_site.doctor.patient import Patient
from memguard_site.doctor.results import Result, failed, ok, skipped, warning
from memguard_site.embedded import StartError, account, bubblewrap, programs

GB = 10**9
# Below the first, Postgres is close to stopping. The second is about what a first start downloads and builds.
LEAST_FREE, ROOMY = GB // 4, 2 * GB
LOW_PERCENT = 5
PROGRAM_SECONDS = 5


def python(home: Patient) -> Iterator[Result]:
    system = f"{platform.system()} {platform.release()} ({platform.machine()})"
    found = f"MemGuard {version('memguard')} on Python {platform.python_version()}, {system}."
    if not sys.platform.startswith("linux"):
        yield warning("platform", f"{found} Only Linux is tested.", "Run it in a Linux container.")
    else:
        yield ok("platform", found)


def disk(home: Patient) -> Iterator[Result]:
    nearest = next(folder for folder in (home.path, *home.path.parents) if os.access(folder, os.F_OK))
    usage = shutil.disk_usage(nearest)
    percent = 100 * usage.free // max(usage.used + usage.free, 1)
    found = f"{usage.free / GB:,.1f} GB ({percent}%) is free at {nearest}."
    fix = "Free some space, or move the home to a larger disk and set MEMGUARD_HOME."
    if usage.free < LEAST_FREE:
        yield failed("disk", f"Only {found} Postgres stops when the disk is full.", fix)
    elif usage.free < ROOMY or percent < LOW_PERCENT:
        yield warning("disk", f"Only {found}", fix)
    else:
        yield ok("disk", found)


def installed_programs(home: Patient) -> Iterator[Result]:
    wanted = {"postgres": home.embeds_postgres, "redis-server": home.embeds_redis}
    if not any(wanted.values()):
        yield ok("programs", "None is needed, as DATABASE_URL and REDIS_URL are set.")
        return
    if not programs.is_installed(home):
        found = f"Postgres and Redis are not installed in {home.programs_dir}, or were moved there."
        yield failed("programs", found, "Run `memguard up`, which downloads them from conda-forge.")
        return
    needed = [name for name, is_wanted in wanted.items() if is_wanted]
    if broken := [name for name in needed if not _runs(programs.path(home, name))]:
        fix = f"Stop MemGuard, delete {programs.prefix(home)} and run `memguard up`."
        yield failed("programs", f"Cannot run {' or '.join(broken)}.", fix)
        return
    try:
        if home.embeds_postgres:
            account.choose(home)
    except StartError as error:
        yield failed("programs", home.quote(error), "See docs/running.md, under Running as root.")
        return
    yield ok("programs", f"Installed in {programs.prefix(home)}.")


def encoder(home: Patient) -> Iterator[Result]:
    from classifier.encoder import EncoderUnavailable, folder

    if not folder.is_prepared(home.encoder_dir):
        found = f"It is not prepared in {home.encoder_dir}, or is incomplete."
        fix = "Run `memguard up`. Without a network, set MEMGUARD_ENCODER_SOURCE to the model's files."
        yield failed("encoder", found, fix)
        return
    try:
        folder.check(home.encoder_dir)
    except EncoderUnavailable:
        fix = f"Stop MemGuard, delete {home.encoder_dir} and run `memguard up`."
        yield failed("encoder", "A file differs from what was prepared.", fix)
        return
    yield ok("encoder", f"Prepared in {home.encoder_dir}.")


def sandbox(home: Patient) -> Iterator[Result]:
    from guard.sandbox import Limits, Unavailable, run

    if bubblewrap.is_wanted(home) and not shutil.which("bwrap"):
        yield skipped("sandbox", "bubblewrap is not installed yet", "Run `memguard up`, which installs it.")
        return
    marker = home.programs_dir / bubblewrap.FAILED
    fix = (
        f"Delete {marker} and restart, or install bubblewrap with the system's packages."
        if marker.exists()
        else "Allow user namespaces, as docs/sandbox.md describes."
    )
    try:
        report = run({}, "true", limits=Limits(), allowed_hosts=(), programs=home.programs_dir)
        problem = "" if report.exit_code == 0 else "An empty trial failed"
    except Unavailable as error:
        problem = home.quote(error)
    if problem:
        yield warning("sandbox", f"{problem}. Skills with scripts go to review untried.", fix)
    else:
        yield ok("sandbox", "An empty trial ran.")


def _runs(program: str) -> bool:
    try:
        subprocess.run(
            [program, "--version"],
            env=programs.environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=PROGRAM_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return False
    return True
