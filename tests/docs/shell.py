"""Run a page's `sh` blocks in one shell.

A comment such as `# "status": "active"` shows members of the JSON that the command before it prints.
"""

import os
import re
import shlex
import signal
import subprocess
from contextlib import suppress
from threading import Timer

from tests.docs import shown

SECONDS = 180

_RESULT = re.compile(r'(?:^|\s)# ("\w+": .*)$', re.MULTILINE)


class Shell:
    def __init__(self, scratch):
        self.scratch = scratch
        # The stand-in for curl writes here, since `$(...)` and `|| true` would hide its exit status.
        self.http_errors = scratch / "http-errors"
        self.process = subprocess.Popen(
            ["bash", "--norc", "-e", "-o", "pipefail"],
            env=os.environ | {"HTTP_ERRORS": str(self.http_errors)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def run(self, block):
        """Return what the block printed."""
        *pairs, rest = _RESULT.split(block.text)
        printed = ""
        for script, members in zip(pairs[::2], pairs[1::2], strict=True):
            out, err = self._source(block, script)
            printed += out + err
            if not shown.has_members(out, members):
                raise block.fault(f"The page shows {members}, and the reply was: {out}")
        return printed + "".join(self._source(block, rest))

    def exported(self):
        pairs = (self.scratch / "env").read_text().split("\0")[:-1]
        return dict(pair.split("=", 1) for pair in pairs)

    def _source(self, block, script):
        (self.scratch / "script").write_text(script + "\n")
        path, out, err, env = (
            shlex.quote(str(self.scratch / name)) for name in ("script", "out", "err", "env")
        )
        self.process.stdin.write(f". {path} </dev/null >{out} 2>{err}\nenv -0 >{env}\necho done\n")
        self.process.stdin.flush()
        timer = Timer(SECONDS, self._kill)
        timer.start()
        try:
            succeeded = self.process.stdout.readline()
        finally:
            timer.cancel()
        printed = [(self.scratch / name).read_text() for name in ("out", "err")]
        if self.http_errors.exists():
            raise block.fault(f"A request failed: {self.http_errors.read_text()}{''.join(printed)}")
        if not succeeded:
            raise block.fault(f"A command failed, or took {SECONDS} s:\n{script}\n{''.join(printed)}")
        return printed

    def _kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)

    def close(self):
        """With whatever the page left running in the background."""
        if self.process.returncode is None:
            self._kill()
        self.process.communicate()
