"""One JSON object a line. Exceptions' messages and libraries' arguments can quote anything, and stay out."""

import json
import logging
import sys
import threading
import traceback
from collections.abc import Iterator, Mapping
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from itertools import islice
from pathlib import PurePath
from typing import Any

logger = logging.getLogger(__name__)

request_id: ContextVar[str] = ContextVar("request_id", default="")

OURS = ("guard.", "classifier.", "memguard_site.")
# Their plain messages are about processes and connections, never about what a request or task holds.
PLAIN_SPOKEN = ("_granian", "celery.worker", "celery.beat", "celery.apps")
WITHHELD = "…"
MAX_CAUSES, MAX_FRAMES = 5, 30


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        is_ours = record.name.startswith(OURS)
        line: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "pid": record.process,
            "message": _message(record, is_ours=is_ours),
        }
        # Django logs a reply of 500 after the last middleware has returned.
        if id_ := request_id.get() or getattr(getattr(record, "request", None), "id", ""):
            line["request_id"] = id_
        line |= getattr(record, "fields", {}) if is_ours else {"at": _place(record.pathname, record.lineno)}
        if record.exc_info:
            line["errors"] = list(map(_described, islice(_chain(record.exc_info[1]), MAX_CAUSES)))
        return json.dumps(line, default=str)


def capture_the_rest() -> None:
    """Python would print warnings and uncaught exceptions as they are, messages included."""
    logging.captureWarnings(True)
    threading.excepthook = lambda caught: logger.error("A thread failed", exc_info=caught.exc_value)
    sys.unraisablehook = lambda caught: logger.error("A clean-up failed", exc_info=caught.exc_value)
    sys.excepthook = lambda _type, error, _frames: logger.critical("The process failed", exc_info=error)


def _message(record: logging.LogRecord, *, is_ours: bool) -> str:
    if not isinstance(record.msg, str):
        return type(record.msg).__name__
    if not record.args:
        # Further lines are a traceback.
        is_safe = is_ours or record.name.startswith(PLAIN_SPOKEN)
        return record.msg.partition("\n")[0] if is_safe else WITHHELD
    shown: object
    if isinstance(record.args, Mapping):
        shown = {name: _shown(value, is_ours=is_ours) for name, value in record.args.items()}
    else:
        shown = tuple(_shown(value, is_ours=is_ours) for value in record.args)
    with suppress(TypeError, ValueError, KeyError):
        return record.msg % shown
    return record.msg


def _shown(value: object, *, is_ours: bool) -> object:
    if isinstance(value, BaseException):
        return type(value).__name__
    return value if is_ours or isinstance(value, int | float) else WITHHELD


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def _described(error: BaseException) -> dict[str, Any]:
    frames = [
        f"{_place(frame.f_code.co_filename, line)} in {frame.f_code.co_name}"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    codes = {name: code for name in ("errno", "sqlstate") if (code := getattr(error, name, None))}
    return {
        "type": f"{type(error).__module__}.{type(error).__qualname__}",
        **codes,
        "frames": frames[-MAX_FRAMES:],
    }


def _place(file: str, line: int) -> str:
    return f"{'/'.join(PurePath(file).parts[-3:])}:{line}"
