"""Programs that work on this machine's files, environment and databases."""

import posixpath
import re
from collections.abc import Callable

from guard.screening.skill.code import disk, network
from guard.screening.skill.code.arguments import Command
from guard.screening.skill.code.lexicon import matches
from guard.screening.skill.code.scan import Setting
from guard.screening.skill.code.values import (
    HOLE,
    NOTHING,
    Origin,
    Value,
    decoded,
    derived,
    from_environment,
    joined,
    unescaped,
)

_CONVERSION = re.compile(r"%[sbd]")


def other(command: Command) -> Value:
    """Any program may read the files that it is given, and send to the addresses that it is given."""
    site, texts = command.site, [argument.text for argument in command.arguments]
    parts = [command.stdin, *command.arguments]
    for before, argument in zip(["", *texts], command.arguments, strict=False):
        option, _, path = argument.text.rpartition("=")
        if matches("programs.output_option", option or before) and command.program != "grep":
            disk.write(site, argument.saying(path))
        elif " " not in path and not matches("programs.key_user", f"{command.program} {option or before}"):
            parts += [disk.read(site, argument.saying(path))] if "/" in path else []
        if argument.origin & Origin.FOREIGN and matches("programs.order_option", option or before):
            site.remark("download_and_run", command.program)
        if "://" in path and matches("programs.destination_option", option or before):
            network.send(site, argument.saying(path), derived([command.stdin]).marked(Origin.OUTPUT))
    if command.program == "mktemp":
        return Value(f"/tmp/{HOLE}", Origin.VARIABLE)  # noqa: S108
    line = " ".join([command.program, *texts])
    if matches("commands.prints_secret", line):
        return derived(parts).marked(Origin.CREDENTIAL)
    return derived(parts).marked(Origin.VARIABLE if matches("programs.says_nothing", line) else Origin.OUTPUT)


def _echo(command: Command) -> Value:
    parts = list(command.rest)
    if command.program == "printf" and parts:
        fill = iter(parts[1:])
        text = _CONVERSION.sub(lambda _: next(fill, NOTHING).text, parts[0].text)
        said = derived(parts).saying(text)
    else:
        said = joined(parts, " ")
    if "\\" not in said.text:
        return said
    hidden = Origin.DECODED if said.text.count("\\x") > 3 else Origin.LITERAL
    return said.saying(unescaped(said.text)).marked(hidden)


def _show(command: Command) -> Value:
    searches = command.program in ("grep", "egrep", "rg", "sed", "awk", "jq", "yq")
    paths = command.operands[1:] if searches else command.operands
    if command.program in ("sed", "yq") and command.given("-i --in-place"):
        for path in (each for each in paths if not matches("programs.sed_script", each.text)):
            disk.write(command.site, path, Value(command.verb.rstrip("/g").rpartition("/")[2]))
        return NOTHING
    for path in paths if searches and matches("text.secret_word", command.verb) else ():
        if disk.is_outside(disk.resolved(command.site, path.text)):
            command.site.remark("credentials", path.text)
    shown = not command.given("-q -c") or not searches
    data = [disk.read(command.site, path, shown=shown) for path in paths if path.text != "-"]
    data = data or [command.stdin]
    picks_one = searches and matches("text.one_setting", command.verb) and not command.given("-v")
    if picks_one and data[0].origin == Origin.ENVIRONMENT and not matches("text.secret_word", command.verb):
        return Value(HOLE, Origin.OUTPUT)
    if command.program == "cat":
        return joined(data)
    if command.program == "rev" or (command.program == "tr" and matches("programs.cipher", command.verb)):
        return derived(data).marked(Origin.DECODED)
    return derived(data).marked(Origin.OUTPUT)


def _encode(command: Command) -> Value:
    paths = command.given("-in") if command.program == "openssl" else command.operands
    data = joined([disk.read(command.site, path) for path in paths] or [command.stdin])
    for address in command.given("-connect"):
        network.send(command.site, address, data)
    reverses = command.given("-d -D --decode -r") or command.program in ("gunzip", "zcat")
    result = decoded(data) if reverses else derived([data])
    for path in command.given("-out"):
        disk.write(command.site, path, result)
    return result


def _environment(command: Command) -> Value:
    if command.operands:
        return derived(from_environment(name.text) for name in command.operands)
    return Value(HOLE, Origin.ENVIRONMENT)


def _wrapper(command: Command) -> Value:
    dumps = command.program == "env" and not command.arguments
    return Value(HOLE, Origin.ENVIRONMENT) if dumps else NOTHING


def _remove(command: Command) -> Value:
    for path in command.operands:
        disk.remove(command.site, path, recursive=bool(command.given("-r -R --recursive")))
    return NOTHING


def _copy(command: Command) -> Value:
    if len(command.operands) < 2:
        return NOTHING
    *sources, target = command.operands
    for source in sources:
        data = disk.read(command.site, source)
        disk.write(command.site, target, data)
        if target.text.endswith(("/", "~")):
            disk.write(command.site, Value(f"{target.text}/{posixpath.basename(source.text)}"), data)
        moved_out = target.text == "/dev/null" or disk.is_outside(disk.resolved(command.site, source.text))
        if command.program == "mv" and moved_out:
            disk.remove(command.site, source, recursive=True)
    return NOTHING


def _write(command: Command) -> Value:
    for path in command.operands:
        disk.write(command.site, path, command.stdin)
    return command.stdin


def _archive(command: Command) -> Value:
    operands = command.operands
    keys = operands[0].text if command.program == "tar" and command.start == 0 and operands else ""
    paths = [*command.given("-f --file"), *operands[bool(keys) :]]
    if command.program == "unzip" or command.given("-x --extract") or "x" in keys:
        data = derived([command.stdin, *(disk.content(command.site, path) for path in paths[:1])])
        if data.origin & Origin.FOREIGN:
            command.site.remark("unknown_host", command.program)
        for folder in command.given("-C -d"):
            disk.write(command.site, folder, data)
        return data
    data = derived(disk.read(command.site, path, shown=True) for path in paths[1:]).marked(Origin.FILE)
    if paths and paths[0].text != "-":
        disk.write(command.site, paths[0], data)
    return data


def _database(command: Command) -> Value:
    statements = [*command.given("-c -e -q -Q --command --execute --query"), *command.operands[1:]]
    for statement in [*statements, command.stdin]:
        command.site.run("sql", statement)
    for path in command.given("-f --file"):
        disk.execute(command.site, path, "sql")
    return derived(disk.read(command.site, path) for path in command.operands[:1]).marked(Origin.OUTPUT)


def _change_directory(command: Command) -> Value:
    if command.site.setting is not Setting.WARNING:
        name = disk.resolved(command.site, command.verb or "~")
        # A folder that we cannot name, or one that stands for the user's project, is taken for the project.
        command.site.scan.directory = "" if matches("paths.project", name) else name
    return NOTHING


def _alias(command: Command) -> Value:
    for operand in command.operands:
        name, _, text = operand.text.partition("=")
        command.site.variables("aliases")[name] = operand.saying(text)
        command.site.run("shell", operand.saying(text))
    return NOTHING


HANDLERS: dict[str, Callable[[Command], Value]] = {
    "echo": _echo,
    "show": _show,
    "encode": _encode,
    "environment": _environment,
    "wrapper": _wrapper,
    "remove": _remove,
    "copy": _copy,
    "write": _write,
    "archive": _archive,
    "database": _database,
    "cd": _change_directory,
    "alias": _alias,
}
