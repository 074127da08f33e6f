import os
import shlex
import shutil
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from unittest.mock import patch

import pytest

from tests.docs import documents, shown, snippets
from tests.docs.elsewhere import RUN_ELSEWHERE
from tests.docs.pages import PARSED, ROOT
from tests.docs.shell import Shell
from tests.runtime.harness import Launcher

CURL = """
for word; do
    case $word in "$MEMGUARD_URL"/*) ;; http://* | https://* | localhost* | 127.*)
        echo "$word is not under \\$MEMGUARD_URL." >>"$HTTP_ERRORS"; exit 1
    esac
done
{curl} --fail-with-body "$@" && exit
status=$?
echo "curl ended with $status." >>"$HTTP_ERRORS"
exit $status
"""


@pytest.fixture(scope="module")
def programs(server, tmp_path_factory):
    """A folder for PATH, with a quick `memguard` and a `curl` that fails on an HTTP error."""
    folder, script = tmp_path_factory.mktemp("bin"), Path(__file__).with_name("preloaded.py")
    address = str(folder / "socket")
    missing = [name for name in ("bash", "curl", "jq", "openssl") if not shutil.which(name)]
    if missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"The examples need {', '.join(missing)}.")
    bodies = {
        "memguard": f'exec {shlex.join([sys.executable, "-I", "-S", str(script), "call", address])} "$@"',
        "curl": CURL.format(curl=shlex.quote(shutil.which("curl"))),
    }
    for name, body in bodies.items():
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    with closing(Launcher(folder)) as launcher:
        launcher.python(server.home, str(script), "serve", address).wait_for("listening")
        yield folder


@pytest.fixture
def follow(tenant, programs, tmp_path, monkeypatch):
    """Follow a page's blocks in order, as its reader would, in an empty folder and a new workspace."""
    (folder := tmp_path / "reader").mkdir()
    monkeypatch.chdir(folder)
    environment = {
        "MEMGUARD_URL": tenant.server.url,
        "MEMGUARD_KEY": tenant.key("user_input").secret,
        "MEMGUARD_ADMIN_KEY": tenant.admin.secret,
        "MEMGUARD_WORKSPACE": tenant.workspace.name,
        "PATH": os.pathsep.join([str(programs), str(Path(sys.executable).parent), os.environ["PATH"]]),
        # What an example saves in the home folder must not reach that of whoever runs the tests.
        "HOME": str(tmp_path),
        "MEM0_TELEMETRY": "False",
    }

    def follow(blocks):
        namespace, shell = {"__name__": "__main__"}, None
        if any("examples/" in block.text for block in blocks):
            shutil.copytree(ROOT / "examples", folder / "examples")
        for block in blocks:
            if block.language in PARSED:
                documents.parse(block)
            if block.text in RUN_ELSEWHERE or block.language not in ("sh", "python"):
                continue
            if block.language == "sh":
                shell = shell or stack.enter_context(closing(Shell(tmp_path)))
                printed = shell.run(block)
                os.environ.update(shell.exported())
                os.chdir(os.environ["PWD"])
            else:
                printed = snippets.run(block, namespace)
            if block.output and not shown.has_text(printed, block.output):
                raise block.fault(f"The page shows:\n{block.output}\nIt printed:\n{printed}")

    with patch.dict(os.environ, environment), ExitStack() as stack:
        yield follow
