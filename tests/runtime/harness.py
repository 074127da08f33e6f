"""Run MemGuard's commands as real processes, and look at what they leave behind."""

import http.client
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import psycopg

from memguard_site.embedded import services

HOLD_SERVICES = """
import signal, sys
from memguard_site.embedded import services
from memguard_site.home import Home
signal.signal(signal.SIGINT, signal.default_int_handler)
with services(Home.from_environment()):
    print("holding", flush=True)
    signal.pause()
"""


class Command:
    def __init__(self, home, arguments, environment, folder, number):
        self.home = home
        self._out, self._err = folder / f"{number}.out", folder / f"{number}.err"
        with self._out.open("w") as out, self._err.open("w") as err:
            self.process = subprocess.Popen(
                [sys.executable, "-P", *arguments],
                env={**os.environ, "MEMGUARD_HOME": str(home.path), **environment},
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
            )

    @property
    def out(self):
        return self._out.read_text()

    @property
    def err(self):
        return self._err.read_text()

    def wait_for(self, text):
        # Generous, since the first test of a run may download the programs and the encoder.
        eventually(lambda: text in self.out + self.err or self.process.poll() is not None, seconds=900)
        assert text in self.out + self.err, self.err
        return self

    def finish(self):
        return self.process.wait(timeout=300)

    def stop(self, number=signal.SIGINT):
        os.killpg(self.process.pid, number)
        return self.finish()


class Launcher:
    def __init__(self, folder):
        self.folder = folder
        self.commands = []

    def python(self, home, *arguments, **environment):
        self.commands.append(Command(home, arguments, environment, self.folder, len(self.commands)))
        return self.commands[-1]

    def memguard(self, home, *arguments, **environment):
        return self.python(home, "-m", "memguard_site", *arguments, **environment)

    def up(self, home, port, **environment):
        return self.memguard(home, "up", f"--port={port}", **environment).wait_for("Logs are in")

    def holder(self, home, **environment):
        return self.python(home, "-c", HOLD_SERVICES, **environment)

    def close(self):
        for command in self.commands:
            if command.process.poll() is None:
                command.stop()
        for home in {command.home for command in self.commands}:
            if processes_in(home):
                with services(home):  # ends the orphans of a failed test
                    pass


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)


def processes_in(home):
    """Told by the working folder, and so independently of how the product finds them."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.cwd().startswith(f"{home.path}/"):
                found.append(process)
    return found


def running(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def kill_all(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    eventually(lambda: not running(processes))


def pid_of(home, name):
    with suppress(FileNotFoundError):
        return int((home.run_dir / f"{name}.pid").read_text())
    return None


def sql(home, statement):
    with psycopg.connect(home.database_url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchone() if cursor.description else None


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def status(port, path, key=None):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=15)) as connection:
        try:
            connection.request("GET", path, headers={"Authorization": f"Bearer {key}"} if key else {})
            return connection.getresponse().status
        except OSError:
            return None
