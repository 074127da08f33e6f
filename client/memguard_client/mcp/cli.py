"""The `memguard-mcp` command. Each action imports what it needs, so that a hook starts fast."""

import argparse
import json
import os
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

from memguard_client import MemGuardError
from memguard_client.link import DEFAULT_URL
from memguard_client.mcp.files import SetupError
from memguard_client.mcp.profile import Access, Profile
from memguard_client.mcp.sessions import Sessions

HOSTS = ("claude-code", "cursor", "other")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    try:
        options = _parser().parse_args(arguments)
    except SystemExit as stop:
        # To Claude Code, a hook's status 2 means "block the prompt".
        if stop.code and arguments[:1] == ["hook"]:
            return 1
        raise
    try:
        return int(options.run(options))
    except (SetupError, OSError, MemGuardError) as error:
        print(f"memguard-mcp: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def serve(options: argparse.Namespace) -> int:
    """Run the MCP server, on stdio or streamable HTTP."""
    _require_sdk()
    import asyncio

    from memguard_client.mcp import transports

    if options.with_hooks and (options.http or not options.profile):
        raise SetupError("--with-hooks needs --profile, and works only on stdio.")
    access = _access(options)
    if options.http:
        token = os.environ.get("MEMGUARD_MCP_TOKEN") or access.key
        asyncio.run(transports.serve_http(access, options.bind, options.port, options.allow_host, token))
    else:
        asyncio.run(transports.serve_stdio(access, Sessions(options.profile) if options.with_hooks else None))
    return 0


def hook(options: argparse.Namespace) -> int:
    """Handle one Claude Code hook event, given as JSON on standard input."""
    from memguard_client.mcp import hooks

    raw = sys.stdin.buffer.read(hooks.MAX_PAYLOAD_BYTES)
    # The host must be able to finish writing.
    while sys.stdin.buffer.read(2**20):
        pass
    host = int(options.host_pid) if options.host_pid.isdecimal() else os.getppid()
    if reply := hooks.answer(Profile(options.profile), raw, host):
        print(json.dumps(reply))
    return 0


def setup(options: argparse.Namespace) -> int:
    """Write a project's MCP and hooks configuration, and test both."""
    _require_sdk()
    from memguard_client.mcp import installing

    options.host = list(dict.fromkeys(options.host or HOSTS[:1]))
    wishes = installing.Wishes(
        options.host,
        options.url,
        options.subject,
        options.workspace,
        {"server": options.server_key.strip(), "hooks": options.hooks_key.strip()},
    )
    installing.install(options.project, wishes)
    status = 0 if options.no_test else test(options)
    if status == 0:
        print("Start the host again in this project, and approve the memguard server when it asks.")
    return status


def test(options: argparse.Namespace) -> int:
    """Run a project's configured server and hooks against MemGuard, and report."""
    _require_sdk()
    from memguard_client.mcp import hosts, trial

    Profile.of(options.project).load("server")
    chosen = options.host or [
        one for one in hosts.SERVER_FILES if hosts.installed_server(options.project, one)
    ]
    outcomes = [trial.passes(options.project, host) for host in chosen or ["other"]]
    return 0 if all(outcomes) else 1


def remove(options: argparse.Namespace) -> int:
    """Take out what setup wrote, and revoke the keys that it made. Memories stay."""
    from memguard_client.mcp import installing

    installing.remove(options.project, list(dict.fromkeys(options.host or HOSTS)))
    return 0


def _access(options: argparse.Namespace) -> Access:
    if options.profile:
        return Profile(options.profile).load("server")
    if not (key := os.environ.get("MEMGUARD_MCP_KEY") or os.environ.get("MEMGUARD_KEY")):
        raise SetupError("Give --profile, or set MEMGUARD_MCP_KEY to a key with an agent_authored ceiling.")
    return Access(options.url or DEFAULT_URL, options.subject, key.strip())


def _require_sdk() -> None:
    if find_spec("mcp") is None:
        raise SetupError("The MCP SDK is missing. Install memguard-client with its `mcp` extra.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "memguard-mcp", description="MemGuard for Claude Code and other MCP hosts."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(run: Callable[[argparse.Namespace], int]) -> argparse.ArgumentParser:
        added = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        added.set_defaults(run=run)
        return added

    setting, testing, removing, serving, hooking = map(command, (setup, test, remove, serve, hook))
    for one, default in ((setting, "claude-code"), (testing, "those set up"), (removing, "all")):
        one.add_argument("--project", type=_folder, default=".", metavar="DIR", help="default: this folder")
        one.add_argument(
            "--host", action="append", choices=HOSTS, help=f"may be repeated; default: {default}"
        )
    for one in (setting, serving):
        _option(one, "--url", "MEMGUARD_URL", f"MemGuard's address, {DEFAULT_URL} unless set")
        _option(one, "--subject", "MEMGUARD_SUBJECT", "whose memory this is")
    _option(setting, "--workspace", "MEMGUARD_WORKSPACE", "make the keys there, with `memguard key create`")
    _option(setting, "--server-key", "MEMGUARD_MCP_KEY", "use this agent_authored key for the MCP server")
    _option(setting, "--hooks-key", "MEMGUARD_HOOKS_KEY", "use this user_input key for the hooks")
    setting.add_argument("--no-test", action="store_true", help="only write the configuration")
    for one in (serving, hooking):
        one.add_argument(
            "--profile",
            type=Path,
            required=one is hooking,
            metavar="DIR",
            help="the folder in which setup keeps the address, subject and keys",
        )
    serving.add_argument("--with-hooks", action="store_true", help="join the conversations of the hooks")
    serving.add_argument(
        "--http", action="store_true", help="callers send $MEMGUARD_MCP_TOKEN, or else the key, as Bearer"
    )
    serving.add_argument("--bind", default="127.0.0.1", metavar="ADDRESS", help="default: 127.0.0.1")
    serving.add_argument("--port", type=_port, default=8765, help="default: 8765; 0 takes a free one")
    serving.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="accept this Host and Origin too"
    )
    hooking.add_argument("--host-pid", default="", metavar="PID", help="default: the parent process")
    return parser


def _option(parser: argparse.ArgumentParser, name: str, variable: str, summary: str) -> None:
    parser.add_argument(name, default=os.environ.get(variable, ""), help=f"{summary} (${variable})")


def _folder(text: str) -> Path:
    if not (path := Path(text).resolve()).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return path


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 65535):
        raise argparse.ArgumentTypeError("must be a number from 0 to 65535")
    return int(text)
