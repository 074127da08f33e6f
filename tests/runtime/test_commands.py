import re
import signal
from pathlib import Path

import pytest

from tests.runtime.harness import processes_in

MANAGE = str(Path(__file__).parents[2] / "manage.py")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["-m", "memguard_site", "--help"], "usage: memguard"),
        (["-m", "memguard_site", "--version"], "memguard 0."),
        (["-m", "memguard_site", "key", "create", "--help"], "--max-source"),
        ([MANAGE, "check", "--deploy", "--fail-level=WARNING"], "no issues (0 silenced)"),
    ],
)
def test_some_commands_start_nothing(home, launch, arguments, expected):
    deployed = {"MEMGUARD_PUBLIC_URL": "https://memguard.example", "DJANGO_ALLOW_ASYNC_UNSAFE": ""}
    command = launch.python(home, *arguments, **deployed)
    assert command.finish() == 0, command.err
    assert expected in command.out
    assert not home.postgres_dir.exists()


def test_commands_race_on_a_fresh_home_and_print_only_their_result(home, launch):
    creations = [launch.memguard(home, "workspace", "create", name) for name in ("one", "two")]
    assert [creation.finish() for creation in creations] == [0, 0]
    key = launch.memguard(home, "key", "create", "--workspace=two", "--name=bot", "--max-source=system")
    assert key.finish() == 0
    assert re.fullmatch(r"mg_\S+\n", key.out)
    assert processes_in(home) == []


def test_a_terminated_command_stops_its_services(home, launch):
    program = "import time; print('waiting', flush=True); time.sleep(60)"
    command = launch.python(home, MANAGE, "shell", "-c", program).wait_for("waiting")
    assert processes_in(home)
    assert command.stop(signal.SIGTERM) == 128 + signal.SIGTERM
    assert processes_in(home) == []
