"""A server for the examples: the one that the environment names, or else one that lasts for a single run."""

import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from subprocess import PIPE, STDOUT

# Shared with the test suite, so that nothing is downloaded twice.
DOWNLOADS = Path.home() / ".cache" / "memguard-tests"
MEMGUARD = [sys.executable, "-m", "memguard_site"]


@contextmanager
def server() -> Iterator[tuple[str | None, str]]:
    """Give its address and a key that may speak for the user."""
    if key := os.environ.get("MEMGUARD_KEY"):
        yield os.environ.get("MEMGUARD_URL"), key
        return
    if not find_spec("memguard_site"):
        sys.exit("Set MEMGUARD_URL and MEMGUARD_KEY, or run `make example`.")
    print("Starting a temporary MemGuard. The first start downloads about 700 MB.", flush=True)
    with tempfile.TemporaryDirectory(prefix="memguard-example-") as folder:
        environment = _environment(Path(folder))
        port = _free_port()
        up = [*MEMGUARD, "up", f"--port={port}"]
        with subprocess.Popen(up, env=environment, stdout=PIPE, stderr=STDOUT, text=True) as process:
            try:
                _wait_until_ready(process.stdout or ())
                yield f"http://127.0.0.1:{port}", _new_key(environment)
            finally:
                process.terminate()
                process.communicate()


def _wait_until_ready(output: Iterable[str]) -> None:
    said = ""
    for line in output:
        if line.startswith("Logs are in"):
            return
        said += line
    sys.exit(f"{said}MemGuard did not start.")


def _environment(folder: Path) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
    return {
        "MEMGUARD_PROGRAMS_DIR": str(DOWNLOADS / "programs"),
        "MEMGUARD_ENCODER_DIR": str(DOWNLOADS / "encoder"),
        **kept,
        "MEMGUARD_HOME": str(folder / "home"),
    }


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def _new_key(environment: dict[str, str]) -> str:
    subprocess.check_output([*MEMGUARD, "workspace", "create", "example"], env=environment)
    options = ["--workspace=example", "--name=agent", "--max-source=user_input"]
    return subprocess.check_output([*MEMGUARD, "key", "create", *options], env=environment, text=True).strip()
