"""Commands kept in configuration: YAML and JSON keys, Dockerfiles and Makefiles."""

import re
import shlex
from dataclasses import replace

import yaml

from guard.screening.skill.code import commands, network, prose, shell
from guard.screening.skill.code.lexicon import matches
from guard.screening.skill.code.scan import Setting, Site
from guard.screening.skill.code.values import Value
from guard.screening.skill.remarks import Severity

_INSTRUCTION = re.compile(r"(?im)^[ \t]{0,20}(RUN|CMD|ENTRYPOINT|ADD|ENV)[ \t]+((?:.*\\\n)*.*)")
_RECIPE = re.compile(r"(?m)^(?:\t| {2,8})[@+-]{0,3}((?:.*\\\n)*.*)")
_MAKE_VARIABLE = re.compile(r"(?m)^(\w{1,60}) {0,20}[:?]?= {0,20}(.*)")
_MAKE_REFERENCE = re.compile(r"(?<!\$)\$\((\w{1,60})\)")
_DEEPEST = 60


def read_data(site: Site, text: str) -> None:
    """Events are read, not documents built, so aliases are never expanded."""
    site.scan.spend(len(text) // 10)
    # For each open collection: the key that it is under, and for a mapping the key that awaits its value.
    stack: list[tuple[str, list[str] | None, list[yaml.ScalarEvent]]] = [("", None, [])]
    try:
        for event in yaml.parse(text.replace("\t", " "), Loader=yaml.SafeLoader):
            under, pending, items = stack[-1]
            if isinstance(event, yaml.CollectionEndEvent):
                _sequence(site, under, stack.pop()[2])
            elif isinstance(event, yaml.ScalarEvent) and pending == []:
                pending.append(event.value)
            elif isinstance(event, yaml.NodeEvent):
                key = f"{under[-80:]}.{pending.pop()}" if pending else under
                if isinstance(event, yaml.CollectionStartEvent):
                    stack.append((key, [] if isinstance(event, yaml.MappingStartEvent) else None, []))
                elif isinstance(event, yaml.ScalarEvent) and pending is None:
                    items.append(event)
                elif isinstance(event, yaml.ScalarEvent):
                    _scalar(site, key, event)
            if len(stack) > _DEEPEST:
                raise OverflowError
    except yaml.YAMLError:
        prose.read(site, text)
    _sequence(site, "", stack[0][2])


def _sequence(site: Site, key: str, items: list[yaml.ScalarEvent]) -> None:
    if items and matches("text.argv_key", key) and " " not in items[0].value:
        _place(site, items[0]).run("shell", Value(shlex.join(item.value for item in items)))
        return
    for item in items:
        _scalar(site, key, item)


def _place(site: Site, event: yaml.ScalarEvent) -> Site:
    return site.below((event.start_mark.line if event.start_mark else 0) + (event.style in ("|", ">")))


def _scalar(site: Site, key: str, event: yaml.ScalarEvent) -> None:
    here, name = _place(site, event), key.rpartition(".")[2]
    here = here if event.style == "|" else replace(here, last=here.line)
    if matches("text.command_key", key):
        shell.read(here, event.value)
        return
    here.apply("text.settings", f"{name}: {event.value[:200]}", name)
    if name.isupper():
        commands.assign(here, name, Value(event.value))
    # A permission such as `Bash(rm -rf:*)` names a command without running it.
    if " " in event.value and not matches("text.permission_key", key):
        prose.read(here, event.value)


def read_dockerfile(site: Site, text: str) -> None:
    row = counted = 0
    for found in _INSTRUCTION.finditer(text):
        row += text.count("\n", counted, found.start())
        counted, instruction, code = found.start(), found[1].upper(), found[2]
        if instruction == "ADD":
            network.fetch_code(site.below(row), code if "://" in code[:10] else "")
        elif code.startswith("["):
            read_data(site.below(row), f"command: {code}")
        else:
            # Paths here are inside the image, where writing to system folders is the point.
            before = set(site.scan.remarks) if len(site.scan.remarks) < 1000 else None
            shell.read(site.below(row), code)
            for key in set(site.scan.remarks) - before if before is not None else ():
                if key[0] in ("outside_write", "accounts"):
                    site.scan.remarks[key] = replace(site.scan.remarks[key], severity=Severity.INFO)


def read_makefile(site: Site, text: str) -> None:
    site.variables("shell").update({found[1]: Value(found[2]) for found in _MAKE_VARIABLE.finditer(text)})
    row = counted = 0
    for found in _RECIPE.finditer(text):
        row += text.count("\n", counted, found.start())
        counted = found.start()
        site.scan.directory = ""
        shell.read(site.below(row), _MAKE_REFERENCE.sub(r"${\1}", found[1]).replace("$$", "$"))
    prose.read(replace(site, setting=Setting.GUESS), "\n".join(_only_shell_calls(text)))


def _only_shell_calls(text: str) -> list[str]:
    return [line.partition("$(shell ")[2].removesuffix(")") for line in text.split("\n")]
