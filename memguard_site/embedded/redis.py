"""The embedded Redis. It carries only ids and wake-ups, so it keeps nothing on disk."""

import socket

import psutil

from memguard_site.embedded import processes, programs
from memguard_site.home import REDIS_SOCKET, Home


def start(home: Home) -> psutil.Process:
    settings = {
        "port": "0",
        "unixsocket": str(home.socket_dir / REDIS_SOCKET),
        "unixsocketperm": "700",
        "requirepass": home.secret("redis_password"),
        "save": "",
        "appendonly": "no",
        "set-proc-title": "no",  # a title would overwrite the process tag
    }
    configuration = "".join(f"{name} {_quoted(value)}\n" for name, value in settings.items())
    # From standard input, which keeps the password off the command line.
    command = [programs.path(home, "redis-server"), "-"]
    return processes.start(home, "redis", command, programs.environment(), configuration.encode())


def is_ready(home: Home) -> bool:
    with socket.socket(socket.AF_UNIX) as client:
        return client.connect_ex(str(home.socket_dir / REDIS_SOCKET)) == 0


def _quoted(value: str) -> str:
    return '"' + "".join(f"\\x{byte:02x}" for byte in value.encode()) + '"'
