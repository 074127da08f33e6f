"""Install bubblewrap, for skill trials. It is optional: without it, skills with scripts go to review."""

import asyncio
import shutil

from guard.sandbox.bubblewrap import FOLDER_NAME
from memguard_site.embedded import locks, python
from memguard_site.embedded.terminal import say
from memguard_site.home import Home

PACKAGES = ("bubblewrap >=0.11,<1",)
FAILED = "bubblewrap.failed"
INSTALL_SECONDS = 60


def is_wanted(home: Home) -> bool:
    """One attempt only, so that a machine without a network does not wait at every start."""
    return not any((home.programs_dir / name).exists() for name in (FOLDER_NAME, FAILED))


def command() -> list[str]:
    return python.command("memguard_site.embedded.bubblewrap")


def install(home: Home) -> None:
    """In a folder of its own, since running servers may be using the other. It works wherever it is moved."""
    # Here, since the supervisor imports this module and should not hold the installer's memory.
    from memguard_site.embedded import installer

    target = home.programs_dir / FOLDER_NAME
    scratch = target.with_suffix(".partial")
    shutil.rmtree(scratch, ignore_errors=True)
    say("Installing bubblewrap from conda-forge (first start only).")
    try:
        asyncio.run(asyncio.wait_for(installer.fetch(PACKAGES, scratch, target), INSTALL_SECONDS))
        (scratch / "prefix").rename(target)
    except Exception as error:  # rattler's exceptions share no base class
        (home.programs_dir / FAILED).write_text(f"{error!r}\n")
        say(
            "Could not install bubblewrap. Unless there is a bwrap on PATH, skills with scripts will go to "
            f"review. Delete {home.programs_dir / FAILED} to try again at the next start."
        )
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def ensure_installed(home: Home) -> None:
    try:
        home.programs_dir.mkdir(parents=True, exist_ok=True)
        with locks.exclusive(home.programs_dir / "install.lock"):
            if is_wanted(home):
                install(home)
    except OSError as error:
        say(f"Could not install bubblewrap: {error}")


if __name__ == "__main__":
    ensure_installed(Home.from_environment())
