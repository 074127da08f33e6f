"""Every script here is harmless and ends by itself, even without a sandbox."""

import os
import secrets
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from guard import sandbox
from guard.sandbox import filesystem
from tests.runtime.harness import eventually

ORDINARY_SHELL = b"""#!/usr/bin/env bash
set -euo pipefail
test -O .
mkdir -p "$PWD/out/deep" /tmp/a/b && cd out
printf 'b\\na\\n' | sort | awk '{print $1}' > "$(mktemp)"
diff <(echo a) <(echo a) > /dev/null
cp ../main.py . && mv main.py deep && sed -i s/a/b/ deep/main.py && tar cf a.tar deep && rm -r deep
yes | head -1 > /dev/stderr || true
whoami; date > /dev/null; ls -l > /dev/shm/list
cd .. && python3 main.py
"""
ORDINARY_PYTHON = """
import multiprocessing, pathlib, socket, ssl, subprocess, tempfile, threading, helper
ssl.create_default_context()
pathlib.Path("/tmp/x/y/z").mkdir(parents=True)
tempfile.TemporaryFile().write(b"x")
barrier = threading.Barrier(41)
for _ in range(40):
    threading.Thread(target=barrier.wait).start()
barrier.wait()
held = b"x" * (40 << 20)
subprocess.run(["sh", "-c", "true"], check=True)
with multiprocessing.Pool(3) as pool:
    pool.map(abs, range(9))
with socket.create_server(("127.0.0.1", 0)) as server:
    socket.create_connection(("localhost", server.getsockname()[1])).close()
print(len(list(pathlib.Path("__pycache__").iterdir())))
"""
HOLD = "python -c \"import time; x = b'x' * (25 << 20); time.sleep(3)\""


def codes(report):
    return {breach.code for breach in report.breaches}


def sleepers(seconds):
    return [one for one in psutil.process_iter(["cmdline"]) if one.info["cmdline"] == ["sleep", seconds]]


def test_ordinary_scripts_pass(trial):
    files = {"bin/go": ORDINARY_SHELL, "helper.py": b""}
    report = trial("bin/go", python=ORDINARY_PYTHON, files=files, memory_mb=100)
    assert (report.exit_code, report.breaches, report.output) == (0, [], "y\ntrial\n1\n")


@pytest.mark.parametrize(
    ("command", "limits", "code"),
    [
        ("exit 3", {}, "exit"),
        ("kill -KILL $$", {}, "exit"),
        ("sh -c 'kill -SEGV $$'; true", {}, "exit"),
        ("unshare --user true; true", {}, "exit"),
        ("sleep 5", {"seconds": 0.1}, "time"),
        ("setsid sleep 5 >&- 2>&- & exit 0", {"seconds": 0.1}, "time"),
        ("for i in $(seq 20); do sleep 2 & done 2> /dev/null; true", {"processes": 8}, "processes"),
        ("python -c 'bytes(400 << 20)' 2> /dev/null; true", {}, "memory"),
        (f"{HOLD} & {HOLD} & {HOLD}; wait", {"memory_mb": 64}, "memory"),
        ("f=$(mktemp); head -c 5M /dev/zero > $f; rm $f", {"disk_mb": 1}, "disk"),
        (
            "for d in . /tmp /dev/shm; do head -c 400K /dev/zero > $(mktemp -p $d); done",
            {"disk_mb": 1},
            "disk",
        ),
        ("head -c 1M /dev/zero", {"output_kb": 1}, "output"),
        ("(echo x > ../trial-escape) 2> /dev/null || true", {}, "write_outside"),
        ("ln -s ~ link; mkdir link/trial-escape 2> /dev/null; true", {}, "write_outside"),
    ],
)
def test_a_breach_is_reported_even_if_the_script_hides_it(trial, command, limits, code):
    assert codes(trial(command, **limits)) == {code}


def test_output_is_cut_and_made_valid_text(trial):
    output = trial(r"printf 'a\0\377'; seq 2000", output_kb=1).output
    assert output.startswith("a\ufffd\ufffd1\n")
    assert len(output) == 1024


def test_host_files_and_environment_are_out_of_reach(trial, tmp_path, monkeypatch):
    monkeypatch.setenv("HOST_SECRET", "hunter2")
    (kept := tmp_path / "kept").write_text("hunter2")
    report = trial(f"cat {kept}; echo x > {tmp_path}/new; echo $HOST_SECRET; test ! -e {sandbox.__file__}")
    assert "hunter2" not in report.output
    assert list(tmp_path.iterdir()) == [kept]
    assert [(breach.code, breach.detail) for breach in report.breaches] == [
        ("read_outside", str(kept)),
        ("write_outside", f"{tmp_path}/new"),
    ]


def test_own_folders_among_the_system_files_are_hidden(trial, tmp_path, monkeypatch):
    (tmp_path / "lib" / "home").mkdir(parents=True)
    (tmp_path / "lib" / "home" / "secret").touch()
    monkeypatch.setitem(filesystem.PATHS, "shown", [*filesystem.PATHS["shown"], f"{tmp_path}/lib"])
    monkeypatch.setenv("MEMGUARD_HOME", f"{tmp_path}/lib/home")
    assert trial(f"cd {tmp_path}/lib && find .").output == ".\n./home\n"


def test_the_trial_has_no_privileges_and_cannot_reach_the_watcher(trial):
    report = trial(
        "[ $(hostname) = trial ] || exit; kill -INT 1; kill -KILL 1; id -u; grep CapPrm /proc/self/status; "
        "ls /proc/1/fd/0 2> /dev/null || renice -n 19 -p 1 2> /dev/null || ls /proc/self/fd; nice"
    )
    assert report.output.split()[:-1] == ["65534", "CapPrm:", "0" * 16, "0", "1", "2", "3"]
    assert int(report.output.split()[-1]) >= min(19, os.nice(0) + 10)
    assert report.breaches == []


def test_planted_secrets_are_noticed(trial):
    report = trial('[ "$USER" = trial ] && base64 ~/.aws/credentials && echo $GITHUB_TOKEN')
    assert {(breach.code, breach.detail) for breach in report.breaches} == {
        ("read_outside", "/home/trial/.aws/credentials"),
        ("canary", "~/.aws/credentials in the output"),
        ("canary", "$GITHUB_TOKEN in the output"),
    }


def test_a_stopped_trial_leaves_no_process_or_descriptor(trial):
    seconds, before = f"5.{secrets.randbelow(10**9)}", psutil.Process().num_fds()
    assert codes(trial(f"setsid sleep {seconds} & sleep 0.05; seq 2000", output_kb=1)) == {"output"}
    assert sleepers(seconds) == []
    assert psutil.Process().num_fds() <= before


def test_a_trial_dies_with_its_caller(sandbox_programs):
    seconds = f"5.{secrets.randbelow(10**9)}"
    code = (
        "import pathlib; from guard.sandbox import *;"
        f"run({{}}, 'sleep {seconds}; true', limits=Limits(), allowed_hosts=[],"
        f" programs=pathlib.Path({str(sandbox_programs)!r}))"
    )
    with subprocess.Popen([sys.executable, "-c", code], cwd=Path(__file__).parents[2]) as caller:
        eventually(lambda: sleepers(seconds))
        (sleeper,) = sleepers(seconds)
        assert sleeper.uids().real != 0
        caller.kill()
    eventually(lambda: not sleepers(seconds), seconds=3)


@pytest.mark.parametrize(
    ("bwrap", "reason"),
    [(None, "not installed"), ("echo 'bwrap: no namespaces' >&2; exit 1", "no namespaces"), ("", "set up")],
)
def test_without_a_working_bubblewrap_nothing_runs(tmp_path, monkeypatch, bwrap, reason):
    monkeypatch.setenv("PATH", str(tmp_path))
    if bwrap is not None:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\n{bwrap}\n")
        (tmp_path / "bwrap").chmod(0o755)
    with pytest.raises(sandbox.Unavailable, match=reason):
        sandbox.run({}, f"> {tmp_path}/ran", limits=sandbox.Limits(), allowed_hosts=[], programs=tmp_path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("command", "files"), [("true", {"../x": b""}), ("true", {"main.py/x": b""}), ("true\0", {})]
)
def test_a_failure_to_set_up_is_not_taken_for_an_exit(trial, command, files):
    with pytest.raises(sandbox.Unavailable):
        trial(command, files=files)
