"""One real MemGuard for each test process: Postgres, Redis, the web server, a worker and the scheduler.

The test process loads Django on the same home. Tests keep apart by each having its own workspace.
"""

import gc
import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path

import django
import pytest

from memguard_site.embedded import python

CACHE = Path.home() / ".cache" / "memguard-tests"
RUN_FOLDER = Path(tempfile.mkdtemp(prefix="memguard-tests-"))

# The suite kills services and flushes Redis, so it must never inherit real ones.
for name in ("DATABASE_URL", "REDIS_URL"):
    os.environ.pop(name, None)
os.environ["MEMGUARD_HOME"] = str(RUN_FOLDER / "home")
os.environ.setdefault("MEMGUARD_PROGRAMS_DIR", str(CACHE / "programs"))
os.environ.setdefault("MEMGUARD_ENCODER_DIR", str(CACHE / "encoder"))
os.environ["DJANGO_SETTINGS_MODULE"] = "memguard_site.settings"
# Playwright's synchronous API runs an event loop, which Django takes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
# As in the product's own processes, and before NumPy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
with python.loading():
    django.setup()


# The files that take longest. Begun last, they would leave one process working alone.
SLOWEST = (
    "test_up.py",
    "test_several.py",
    "test_recovery.py",
    "test_runs.py",
    "test_wheel.py",
    "test_services.py",
    "test_commands.py",
    "test_without_javascript.py",
    # These three go through the whole database, which is still small.
    "test_examples.py",
    "test_backup.py",
    "test_rotation.py",
)


def pytest_collection_modifyitems(items):
    # The console's tests go last, since their browser holds the thread's event loop until the run ends.
    items.sort(key=lambda item: (item.path.parent.name == "console", item.path.name not in SLOWEST))


def pytest_collection_finish():
    # Every test's code is loaded by now, and each full collection would walk it again.
    gc.freeze()


def pytest_unconfigure():
    shutil.rmtree(RUN_FOLDER, ignore_errors=True)


@pytest.fixture(scope="session")
def encoder_dir():
    from classifier import encoder

    directory = Path(os.environ["MEMGUARD_ENCODER_DIR"])
    encoder.prepare(directory)
    return directory


@pytest.fixture(scope="session")
def server():
    from django.conf import settings
    from django.db import connection

    from tests.runtime.harness import Launcher, free_port
    from tests.tenant import Server

    launcher, port = Launcher(RUN_FOLDER), free_port()
    try:
        command = launcher.memguard(settings.HOME, "up", f"--port={port}", "--demo").wait_for("Logs are in")
        yield Server(settings.HOME, port, command.out)
    finally:
        connection.close()
        launcher.close()


@pytest.fixture
def tenant(server):
    from tests.tenant import Tenant

    return Tenant(server)


@pytest.fixture
def other_tenant(server):
    from tests.tenant import Tenant

    return Tenant(server)


@pytest.fixture
def llm_server():
    from tests.llm_server import LlmServer

    with closing(LlmServer()) as running:
        yield running


@pytest.fixture(scope="session")
def doubtful(encoder_dir):
    """Two texts that the shipped model passes narrowly. They are sought, as retraining changes them."""
    from guard.screening.detection import DOUBT, detect
    from guard.screening.policy import Policy
    from guard.screening.write import Write
    from training.screen.texts import own_texts

    texts = (one.text for one in own_texts(Path(__file__).parents[1] / "training" / "corpus", print))
    narrow = (text for text in texts if detect(Write(text), Policy.default()) == [DOUBT])
    return next(narrow), next(narrow)


@pytest.fixture(scope="session")
def unsure_message(encoder_dir):
    """A message that the shipped classifier is unsure of. It is sought, as retraining changes it."""
    from benchmarks.engine.rows import labelled
    from classifier.engine import UNSURE, Engine

    results = (Engine(encoder_dir).classify(row["text"]) for row in labelled("dev", "messages"))
    return next(found.content for found in results if found.confidence < UNSURE)
