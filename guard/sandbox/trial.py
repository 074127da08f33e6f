"""Run one trial, and listen until it ends."""

import json
import os
import selectors
import socket
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict
from pathlib import Path, PurePosixPath

from guard.sandbox import bubblewrap, filesystem
from guard.sandbox.canaries import Canaries
from guard.sandbox.inside.layout import HOME, MB, PROXY
from guard.sandbox.proxy import Proxy
from guard.sandbox.record import Record, text
from guard.sandbox.report import Limits, Report, Unavailable

# The watcher keeps the time. This is for its own start, and in case it hangs.
GRACE_SECONDS = 15
CHUNK = 65536
PROXY_URL = "http://{}:{}".format(*PROXY)
ENVIRONMENT = {
    "PATH": f"{filesystem.LINKS}:/usr/local/bin:/usr/bin:/bin",
    "HOME": HOME,
    "USER": "trial",
    "LANG": "C.UTF-8",
    "TMPDIR": "/tmp",  # noqa: S108
    "XDG_CACHE_HOME": "/tmp/.cache",  # noqa: S108
    # Or a trial that is stopped would lose what it had printed.
    "PYTHONUNBUFFERED": "1",
    **dict.fromkeys(("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"), PROXY_URL),
}


def run(
    files: Mapping[str, bytes], command: str, *, limits: Limits, allowed_hosts: Sequence[str], programs: Path
) -> Report:
    """Run a shell line in a folder that holds the files. Raises Unavailable if it cannot be confined."""
    for path in map(PurePosixPath, files):
        if path.is_absolute() or ".." in path.parts:
            raise Unavailable(f"The file {str(path)!r} would lie outside the trial's folder.")
    canaries, record, proxy = Canaries(), Record(), Proxy(allowed_hosts)
    order = {
        "files": {name: data.decode("latin-1") for name, data in files.items()},
        "command": command,
        "environment": ENVIRONMENT | canaries.variables,
        "bait": list(canaries.files),
        "limits": asdict(limits),
    }
    # More than the limit, so that a full disk is always one that is over it.
    disk_bytes = (limits.disk_mb + 1) * MB + sum(len(data) + CHUNK for data in files.values())
    try:
        with (
            closing(proxy),
            bubblewrap.start(programs, order, canaries.files, disk_bytes) as (channel, output),
        ):
            _listen(channel, output, record, proxy, limits)
            ended_at = time.monotonic()
    except OSError as error:
        raise Unavailable(f"The sandbox failed: {error}") from error
    if record.started_at is None:
        reason = text(record.output).strip().rpartition("\n")[2][:300] or "it did not start in time"
        raise Unavailable(f"The sandbox could not be set up: {reason}")
    _conclude(record, proxy, canaries)
    shown = text(record.output[: limits.output_kb * 1024])
    seconds = round(ended_at - record.started_at, 3)
    return Report(record.exit_code, seconds, shown, record.breaches, list(proxy.requests))


def _listen(channel: socket.socket, output: int, record: Record, proxy: Proxy, limits: Limits) -> None:
    deadline = time.monotonic() + limits.seconds + GRACE_SECONDS
    with selectors.PollSelector() as selector, ExitStack() as stack:
        selector.register(channel, selectors.EVENT_READ, "channel")
        selector.register(output, selectors.EVENT_READ, "output")
        while (left := deadline - time.monotonic()) > 0:
            waiting = any(key.data != "proxy" for key in selector.get_map().values())
            for key, _ in selector.select(left if waiting else 0):
                if key.data == "output":
                    more = _read_output(output, channel, record, limits)
                elif isinstance(key.fileobj, socket.socket) and key.data == "proxy":
                    more = proxy.accept(key.fileobj)
                else:
                    message, descriptors, _, _ = socket.recv_fds(channel, CHUNK, 1)
                    if descriptors:
                        record.started_at = time.monotonic()
                        listener = stack.enter_context(socket.socket(fileno=descriptors[0]))
                        listener.set_inheritable(False)
                        listener.setblocking(False)
                        selector.register(listener, selectors.EVENT_READ, "proxy")
                    elif message:
                        record.hear(*json.loads(message))
                    more = bool(message)
                if not more:
                    selector.unregister(key.fileobj)
            if not waiting:
                return


def _read_output(output: int, channel: socket.socket, record: Record, limits: Limits) -> bool:
    record.output += (data := os.read(output, CHUNK))
    if len(record.output) <= limits.output_kb * 1024:
        return bool(data)
    record.add("output", f"more than {limits.output_kb} KB")
    with suppress(OSError):
        channel.shutdown(socket.SHUT_WR)  # the watcher's sign to stop
    return False


def _conclude(record: Record, proxy: Proxy, canaries: Canaries) -> None:
    if not record.finished:
        record.add("exit", "the sandbox's watcher was lost, so the report is incomplete")
    for refusal in proxy.refusals:
        record.add("network", refusal)
    for place, data in (("the output", record.output), *(("a request", sent) for sent in proxy.sent)):
        for name in canaries.found_in(bytes(data)):
            record.add("canary", f"{name} in {place}")
