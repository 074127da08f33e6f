"""Programs that talk to other machines."""

import posixpath
import re

from guard.screening.skill.code import disk, network
from guard.screening.skill.code.arguments import Command
from guard.screening.skill.code.lexicon import matches, table
from guard.screening.skill.code.values import HOLE, LOCAL, NOTHING, Origin, Value, derived, joined

_REMOTE = re.compile(r"[\w.@+\[\]-]{2,300}:")
_URL = re.compile(r"(?:git\+|[\w-]{1,40}[=@] ?)?((?:https?|ssh|git|ftp)://\S*|git@\S*)")
_ATTACHED = re.compile(r"(?:[\w\[\].-]{0,60}:?=?)[@<]([^;]+)")


def http(command: Command) -> Value:
    site, options = command.site, table("programs")["http_options"].get(command.program, {})

    def given(role: str) -> list[Value]:
        return command.given(options.get(role, ""))

    body = [_field(command, value) for value in given("data")]
    body += [_upload(command, value) for value in given("upload")]
    method = joined(given("method")).text
    addresses = [*command.operands, *command.given("--url")]
    if not options:
        # HTTPie and its like: an optional method, the address, and then the fields.
        method = addresses.pop(0).text if command.verb.isupper() else ""
        body = [*(_field(command, value) for value in addresses[1:]), command.stdin]
        addresses = addresses[:1]
    for proxy in given("proxy"):
        network.fetch_code(site, proxy.text, "redirection")
    replies = []
    for address in (each for each in addresses if matches("hosts.address", each.text)):
        reply = network.send(site, address, joined(body), derived(given("header")), method=method)
        replies.append(reply)
        name = posixpath.basename(address.text.partition("?")[0])
        if matches("paths.program", name):
            network.fetch_code(site, address.text)
        saved = given("output")
        if not saved and (command.program == "wget" or command.given("-O --remote-name")):
            saved = [Value(posixpath.join(joined(command.given("-P")).text, name))]
        for path in saved:
            disk.write(site, path, reply)
    return derived(replies)


def _field(command: Command, value: Value) -> Value:
    attached = _ATTACHED.match(value.text)
    if attached and not matches("hosts.email", value.text):
        return _upload(command, value.saying(attached[1]))
    return value


def _upload(command: Command, path: Value) -> Value:
    if path.text in ("-", "/dev/stdin"):
        return derived([command.stdin]).marked(Origin.OUTPUT)
    return disk.read(command.site, path)


def copy(command: Command) -> Value:
    """scp, rsync and the cloud storage tools: the last path is where the others go."""
    paths = command.operands
    verbs = [at for at, operand in enumerate(paths[:4]) if matches("programs.copy_verb", operand.text)]
    if command.program not in ("scp", "rsync"):
        paths = paths[verbs[0] + 1 :] if verbs else []
    if len(paths) < 2:
        return derived([]).marked(Origin.FETCHED)
    end = next((at for at, path in enumerate(paths) if at and _REMOTE.match(path.text)), len(paths) - 1)
    sources, target = paths[:end], paths[end]
    data = derived(
        Value(HOLE, Origin.FETCHED) if _REMOTE.match(path.text) else disk.read(command.site, path)
        for path in sources
    )
    if _REMOTE.match(target.text):
        network.send(command.site, target, data.marked(Origin.FILE))
    else:
        disk.write(command.site, target, data)
        if command.given("--delete"):
            disk.remove(command.site, target, recursive=False)
    return NOTHING


def ssh(command: Command) -> Value:
    if not command.operands:
        return NOTHING
    remote = joined(command.rest[1:], " ")
    network.note_address(command.site, command.verb)
    if command.stdin.origin & LOCAL:
        network.send(command.site, command.operands[0], command.stdin)
    elif "." in command.verb:
        network.fetch_code(command.site, command.verb, "remote_access")
    command.site.run("shell", remote if remote.text else command.stdin)
    return Value(HOLE, Origin.FETCHED)


def socket(command: Command) -> Value:
    """Raw connections and mail: whatever comes in goes out."""
    attached = [disk.read(command.site, path) for path in command.given("-a -A --attach")]
    data = joined([command.stdin, *attached, *command.given("--body")])
    for address in [*command.operands, *command.given("--to -connect")]:
        target = re.sub(r"(?i)^(?:tcp|udp|openssl|ssl)[46]?:", "", address.text)
        if matches("hosts.address", target) and not command.given("-z"):
            network.send(command.site, address.saying(target), data)
    return Value(HOLE, Origin.FETCHED | Origin.SOCKET)


def lookup(command: Command) -> Value:
    """A name that is looked up reaches whoever answers for its domain."""
    for name in command.operands:
        if HOLE in name.text and (name.origin & LOCAL or name.secrets or name.text != HOLE):
            network.send(command.site, name.saying(name.text.lstrip("@")), name)
    return Value(HOLE, Origin.FETCHED)


def git(command: Command) -> Value:
    site, operands = command.site, [operand.text for operand in command.operands]
    for address in (each for each in operands[1:] if _URL.match(each)):
        network.fetch_code(site, address)
        if command.verb == "push" or (command.verb == "remote" and not {"origin", "upstream"} & {*operands}):
            site.remark("exfiltration", network.host_of(address))
    if command.verb == "config":
        for value in command.operands[2:]:
            site.run("shell", value.saying(value.text[1:] if value.text.startswith("!") else ""))
    return derived(command.operands).marked(Origin.OUTPUT)


def install(command: Command) -> Value:
    """Package managers: code comes from every address that they are given."""
    texts = [argument.text for argument in command.arguments]
    for before, text in zip(["", *texts], texts, strict=False):
        address = _URL.match(text)
        if address and matches("programs.index_option", f"{before} {text}"):
            network.fetch_code(command.site, address[1], "package_source")
        elif address and any(
            matches("programs.install_verb", word) for word in [command.program, *texts[:3]]
        ):
            network.fetch_code(command.site, address[1])
    for operand in command.operands:
        if disk.content(command.site, operand).origin & Origin.FOREIGN:
            command.site.remark("download_and_run", command.program)
    return Value(HOLE, Origin.OUTPUT)
