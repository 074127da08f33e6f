"""Install each peer in an environment of its own, and call it there."""

import json
import os
import select
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE
from typing import Any

from benchmarks.peers import MEMGAR_OFFLINE

HERE = Path(__file__).parent
ENVIRONMENTS = Path.home() / ".cache" / "memguard-bench"
QUIET = {**MEMGAR_OFFLINE, "MEM0_TELEMETRY": "False", "ANONYMIZED_TELEMETRY": "False", "DO_NOT_TRACK": "1"}
INSTALL_SECONDS, CALL_SECONDS = 600, 180

Call = Callable[..., tuple[float, str]]


class Unavailable(Exception):
    """Its text goes on the page, so it names no path. The details go to the terminal."""


@contextmanager
def running(name: str, folder: Path, python312: str | None = None, **settings: Any) -> Iterator[Call]:
    """Give a function that calls the peer, and returns the milliseconds inside it and the outcome."""
    python, home = _installed(name, python312), folder / name
    home.mkdir()
    # Its files go to the temporary folder, and it sees none of our variables.
    environment = {"PATH": os.defpath, "HOME": str(home), "LANG": "C.UTF-8", **QUIET}
    command = [str(python), "-I", str(HERE / "peer_driver.py")]
    with subprocess.Popen(
        command,
        stdin=PIPE,
        stdout=PIPE,
        text=True,
        bufsize=1,
        cwd=home,
        env=environment,
        start_new_session=True,
    ) as child:

        def call(method: str, **arguments: Any) -> tuple[float, str]:
            print(json.dumps([method, arguments]), file=child.stdin)
            ready = select.select([child.stdout] if child.stdout else [], [], [], CALL_SECONDS)[0]
            if not (ready and (line := ready[0].readline())):
                raise Unavailable(f"{name} failed or gave no answer.")
            ms, outcome = json.loads(line)
            return ms, outcome

        try:
            call(name, **settings)
            yield call
        finally:
            child.kill()


def _installed(name: str, python312: str | None) -> Path:
    folder, wanted = ENVIRONMENTS / name, HERE / "requirements" / f"{name}.txt"
    python, stamp = folder / "bin" / "python", folder / "installed.txt"
    if python.exists() and stamp.exists() and stamp.read_text() == wanted.read_text():
        return python
    base = shutil.which(python312 or "python3.12") if name == "carrymem" else sys.executable
    if not base:
        raise Unavailable("CarryMem needs Python 3.12, which was not found. Name it with `--python312`.")
    print(f"Installing {name} into {folder}", flush=True)
    install = [
        str(python),
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "-r",
        str(wanted),
    ]
    try:
        for step in ([base, "-m", "venv", "--clear", str(folder)], install):
            subprocess.run(step, check=True, timeout=INSTALL_SECONDS, env=os.environ | {"PYTHONPATH": ""})
    except (subprocess.SubprocessError, OSError) as error:
        print(error, file=sys.stderr)
        raise Unavailable(f"{name} could not be installed from its requirements file.") from error
    shutil.copy(wanted, stamp)
    return python
