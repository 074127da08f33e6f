"""The `memguard` command without its two seconds of imports.

`serve` loads the product once and forks for each command. `call` hands it the arguments, folder, environment
and standard streams, and exits as the command did. Run as a script, so that `call` imports next to nothing.
"""

import json
import os
import socket
import sys

# These name a server to call. Every other variable of ours is read when the settings load.
_READ_LATE = {"MEMGUARD_URL", "MEMGUARD_KEY", "MEMGUARD_ADMIN_KEY", "MEMGUARD_WORKSPACE"}
_UNFIT = b"unfit"


def call(address, arguments):
    with socket.socket(socket.AF_UNIX) as link:
        link.connect(address)
        socket.send_fds(link, [b"."], [0, 1, 2])
        link.sendall(json.dumps([arguments, os.path.realpath("."), dict(os.environ)]).encode())
        link.shutdown(socket.SHUT_WR)
        answer = link.recv(16)
    if answer == _UNFIT:
        os.execv(sys.executable, [sys.executable, "-P", "-m", "memguard_site", *arguments])
    sys.exit(int(answer or 1))


def serve(address):
    import signal

    main = _load()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        print("listening", flush=True)
        while True:
            with listener.accept()[0] as link:
                if os.fork() == 0:
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    try:
                        link.sendall(_answer(link, main))
                    finally:
                        os._exit(0)


def _load():
    import pkgutil
    from importlib import import_module

    import django

    from memguard_site.cli import main
    from memguard_site.embedded import python

    with python.loading():
        django.setup()
        from django.db.migrations.loader import MigrationLoader

        from guard.management import commands

        MigrationLoader(None)
        import_module("memguard_site.embedded.connections")
        for module in pkgutil.iter_modules(commands.__path__):
            import_module(f"{commands.__name__}.{module.name}")
    return main


def _answer(link, main):
    import traceback

    streams = socket.recv_fds(link, 1, 3)[1]
    arguments, folder, environment = json.load(link.makefile())
    if _settings(environment) != _settings(os.environ):
        return _UNFIT
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["memguard", *arguments]
    try:
        status = main()
    except SystemExit as end:
        status = end.code or 0
    except Exception:
        status = traceback.format_exc()
    if not isinstance(status, int):
        print(status, file=sys.stderr)
        status = 1
    sys.stdout.flush()
    sys.stderr.flush()
    return str(status).encode()


def _settings(environment):
    ours = ("MEMGUARD_", "DATABASE_URL", "REDIS_URL")
    return {
        name: value for name, value in environment.items() if name.startswith(ours) and name not in _READ_LATE
    }


if __name__ == "__main__":
    if sys.argv[1] == "serve":
        serve(sys.argv[2])
    else:
        call(sys.argv[2], sys.argv[3:])
