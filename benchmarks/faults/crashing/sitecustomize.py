"""On the fault run's PYTHONPATH: a worker process that screens the fatal text dies, as of a segfault."""

import os
import signal
import sys
from typing import Any


def _arm() -> None:
    settling: Any = sys.modules.get("guard.intake.settling")
    if settling is None or "worker" not in sys.argv:
        return
    detect = settling.detect

    def fatal(write: Any, policy: Any) -> Any:
        if write.content == os.environ["FAULTS_FATAL_TEXT"]:
            os.kill(os.getpid(), signal.SIGKILL)
        return detect(write, policy)

    settling.detect = fatal


os.register_at_fork(after_in_child=_arm)
