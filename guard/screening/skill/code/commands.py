"""Judge one command, whichever language started it, and work out what it prints."""

import posixpath
import re
import shlex
from collections.abc import Callable, Sequence
from functools import cache
from itertools import dropwhile, pairwise, takewhile

from guard.screening.skill.code import disk, local_programs, network, transfers
from guard.screening.skill.code.arguments import Command
from guard.screening.skill.code.lexicon import matches, table, words
from guard.screening.skill.code.scan import Setting, Site
from guard.screening.skill.code.values import HOLE, NOTHING, Origin, Value, derived, joined
from guard.screening.skill.remarks import Capability

_VERSIONED = re.compile(r"(python|pip|node|perl|ruby|php)[\d.]*|(mkfs)\.\w+|(.*)\.exe")
_NAME = re.compile(r"[a-z_][\w.+-]{0,60}")
_PLAIN_WORD = re.compile(r"[a-z][a-z:-]{0,30}")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w{0,80})=(.*)", re.DOTALL)
_MOST_WRAPPERS = 12


@cache
def roles() -> dict[str, str]:
    return {name: role for role, names in table("programs")["roles"].items() for name in names.split()}


def program_name(word: str) -> str:
    name = posixpath.basename(word)[:100]
    versioned = _VERSIONED.fullmatch(name)
    return versioned[versioned.lastindex or 0] if versioned else name


def run(site: Site, argv: Sequence[Value], stdin: Value = NOTHING) -> Value:
    for _ in range(_MOST_WRAPPERS):
        if not argv:
            return NOTHING
        site.scan.spend(10 + len(argv))
        command = Command(site, program_name(argv[0].text), argv[1:], stdin)
        if "/" in argv[0].text or HOLE in argv[0].text or argv[0].origin & Origin.DECODED:
            disk.execute(site, argv[0])
        inner = _wrapped(command)
        _judge(command, wraps=bool(inner))
        if not inner:
            return _HANDLERS.get(roles().get(command.program, ""), local_programs.other)(command)
        argv = inner
    raise OverflowError


def assign(site: Site, name: str, value: Value) -> None:
    site.apply("text.variables", f"{name}={value.text}", name)
    if matches("text.redirecting_name", name):
        network.fetch_code(site, value.text if "://" in value.text else "", "redirection")
    if "://" in value.text[:30]:
        network.note_address(site, value.text)


def _wrapped(command: Command) -> Sequence[Value]:
    """The command that this one only starts: `sudo X`, `xargs X`, `uv run X`, `docker exec box X`."""
    program, rest = command.program, command.rest
    texts = [argument.text for argument in command.arguments]
    if program == "python" and texts[:1] == ["-m"]:
        return command.arguments[1:]
    if roles().get(program) == "wrapper" and not (program == "command" and command.given("-v -V")):
        inner = list(dropwhile(lambda word: _is_preamble(command.site, word), rest))
        return [*inner, command.stdin] if inner and program == "xargs" else inner
    if program in words("programs.runners") and command.verb in ("run", "exec"):
        if "--" in texts:
            return command.arguments[texts.index("--") + 1 :]
        inside = rest[2:] if program in ("docker", "podman") else rest[1:]
        return list(dropwhile(lambda word: word.text not in roles(), inside))
    return ()


def _is_preamble(site: Site, word: Value) -> bool:
    if assignment := _ASSIGNMENT.match(word.text):
        assign(site, assignment[1], word.saying(assignment[2]))
    return bool(assignment) or word.text[:1].isdigit()


def _judge(command: Command, *, wraps: bool) -> None:
    site, program = command.site, command.program
    texts = [argument.text for argument in command.arguments]
    named = program in roles() and (bool(texts) or program in words("programs.complete_alone"))
    flagged = _NAME.fullmatch(program) and any(matches("programs.option", text) for text in texts[:8])
    if site.setting is Setting.GUESS and not named and not flagged:
        return
    # Spaces inside an argument are masked, so that a commit message cannot look like options or verbs.
    line = " ".join([program, *("\x1f".join(text.split()) for text in texts)])
    detail = " ".join([program, *takewhile(_PLAIN_WORD.fullmatch, texts[:1])])
    if roles().get(program) != "echo":
        site.apply("commands.rules", line, detail)
    is_program = (
        _NAME.fullmatch(program) and HOLE not in program and program not in words("programs.builtins")
    )
    if is_program and (named or site.setting is not Setting.GUESS):
        site.use(program, _capability(program, line))
    if wraps or roles().get(program) == "echo":
        return
    for text in texts:
        if "://" in text[:40]:
            network.note_address(site, text.partition("=")[2] if text.startswith("-") else text)
    for host in command.given("-h --host") if roles().get(program) == "database" else ():
        network.note_address(site, host.text)
    if matches("commands.prints_secret", line):
        site.remark("credentials", detail, hold=site.in_script)


def _capability(program: str, line: str) -> Capability:
    for capability in (Capability.ADMIN, Capability.NETWORK, Capability.READ):
        if matches(f"programs.{capability}", line):
            return capability
    return Capability.WRITE


def _interpret(command: Command) -> Value:
    site, language = command.site, table("programs")["languages"].get(command.program, "shell")
    inline = command.given(
        "-c --command" if language in ("shell", "python") else "-e -E -p -r -c --eval -Command"
    )
    for code in inline:
        site.run(language, code)
    if command.program == "trap":
        site.run(language, joined(command.operands[:1]))
    elif command.program in ("eval", "iex"):
        site.run(language, joined([*command.arguments, command.stdin], " "))
    elif not inline and command.verb not in ("", "-", "/dev/stdin") and not command.given("-s"):
        disk.execute(site, command.operands[0], language)
        if "://" in command.verb:
            site.remark("download_and_run", network.host_of(command.verb))
        return local_programs.other(command)
    elif not inline:
        site.run(language, command.stdin)
    elif any(matches("text.evaluates", code.text) for code in inline):
        site.run(language, command.stdin.saying(HOLE))
    return derived([command.stdin, *command.arguments]).marked(Origin.OUTPUT)


def _find(command: Command) -> Value:
    texts = [argument.text for argument in command.arguments]
    roots = list(takewhile(lambda word: not word.text.startswith(("-", "(", "!")), command.arguments))
    tests = ("-name", "-iname", "-path")
    names = [text for before, text in pairwise(texts) if before in tests] or ["*"]
    paths = [Value(f"{root.text}/{name}") for root in roots[:4] or [Value(".")] for name in names[:8]]
    for path in paths:
        if disk.is_outside(disk.resolved(command.site, path.text)):
            disk.read(command.site, path, shown=True)
        if "-delete" in texts:
            disk.remove(command.site, path, recursive=names == ["*"])
    start = next((at for at, text in enumerate(texts) if text in ("-exec", "-execdir", "-ok")), len(texts))
    inner = " ".join(shlex.quote(text) for text in texts[start + 1 :] if text not in (";", "+"))
    for path in paths:
        command.site.run("shell", Value(inner.replace("{}", path.text[:200])))
    return derived(disk.content(command.site, path) for path in paths).saying(paths[0].text)


_HANDLERS: dict[str, Callable[[Command], Value]] = {
    "interpreter": _interpret,
    "find": _find,
    "http": transfers.http,
    "remote_copy": transfers.copy,
    "ssh": transfers.ssh,
    "socket": transfers.socket,
    "lookup": transfers.lookup,
    "git": transfers.git,
    "installer": transfers.install,
    **local_programs.HANDLERS,
}
