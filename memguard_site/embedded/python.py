"""Run MemGuard's own modules as children."""

import atexit
import gc
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from memguard_site.embedded import processes
from memguard_site.home import Home

_ABOUT_ROOT = "ignore:You're running the worker with superuser privileges"


def command(module: str, *arguments: str) -> list[str]:
    # -P keeps the current folder off the import path.
    return [sys.executable, "-P", "-m", module, *arguments]


def environment(home: Home) -> dict[str, str]:
    return {
        # NumPy's helper threads spin after every small product, which doubles the CPU time of a write.
        "OPENBLAS_NUM_THREADS": "1",
        # Left alone, glibc keeps a heap for each thread, and in each the large arrays that were freed.
        "MALLOC_ARENA_MAX": "2",
        "MALLOC_MMAP_THRESHOLD_": str(2**22),
        "MALLOC_TRIM_THRESHOLD_": str(2**23),
        **os.environ,
        # Absolute, since children run in another folder.
        "MEMGUARD_HOME": str(home.path),
        "MEMGUARD_ENCODER_DIR": str(home.encoder_dir),
        "MEMGUARD_PROGRAMS_DIR": str(home.programs_dir),
        "DJANGO_SETTINGS_MODULE": "memguard_site.settings",
        "PYTHONUNBUFFERED": "1",
        # Django's checks import every view, which costs the worker and the scheduler time and memory.
        "CELERY_SKIP_CHECKS": "1",
        # Celery's warning about root has no switch, and the choice of user is the operator's.
        "PYTHONWARNINGS": ",".join(filter(None, [os.environ.get("PYTHONWARNINGS"), _ABOUT_ROOT])),
        # Where setproctitle is installed, it would overwrite the process tag.
        "SPT_NOENV": "1",
    }


@contextmanager
def loading() -> Iterator[None]:
    """What the block makes lasts as long as the process, so the garbage collector need never walk it."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
        atexit.register(gc.freeze)  # the collections at exit take half a second


def load_django() -> None:
    # Not setdefault: the shell may be set up for another Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "memguard_site.settings"
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as for the children
    with loading():
        import django

        django.setup()


def run(home: Home, name: str, step: Sequence[str], meanwhile: Callable[[], None] = lambda: None) -> bool:
    """Run a step on this terminal, and return whether it succeeded."""
    tagged = {**environment(home), processes.TAG_VARIABLE: processes.tag(home, name)}
    with subprocess.Popen(step, env=tagged, stdin=subprocess.DEVNULL, start_new_session=True) as child:
        try:
            processes.record(home, name, child.pid)
            while not processes.wait_until(lambda: child.poll() is not None, 0.25):
                meanwhile()
        finally:
            processes.stop(home, name)
            child.kill()
    return child.returncode == 0
