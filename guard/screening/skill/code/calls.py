"""What a Python or JavaScript call does, by its resolved name."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from guard.screening.skill.code import commands, disk, network
from guard.screening.skill.code.lexicon import matches, rules
from guard.screening.skill.code.scan import Site
from guard.screening.skill.code.values import (
    HOLE,
    NOTHING,
    UNKNOWN,
    Origin,
    Value,
    decoded,
    derived,
    from_environment,
    joined,
)
from guard.screening.skill.remarks import Capability

_SLOT = re.compile(r"\{(\w{0,40})\}")


@dataclass(frozen=True, slots=True)
class Call:
    site: Site
    language: str
    name: str
    owner: Value
    positional: list[Value]
    named: dict[str, Value]

    @property
    def first(self) -> Value:
        return next(iter([*self.positional, *self.named.values()]), NOTHING)

    @property
    def method(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def given(self) -> Value:
        return derived([*self.positional, *self.named.values()])

    @property
    def result(self) -> Value:
        return derived([self.owner, self.given]).marked(Origin.VARIABLE)

    @property
    def path(self) -> Value:
        """`Path(x).unlink()` has its path before the dot, and `os.unlink(x)` after it."""
        return self.first if matches("calls.file_module", self.name) else self.owner

    def options(self) -> dict[str, Value]:
        last = self.positional[-1].fields if self.positional and self.language == "javascript" else {}
        return {**last, **self.named}


def judge(call: Call) -> Value:
    call.site.scan.spend(4)
    call.site.apply(
        "calls.rules", f"{call.name}({call.first.text[:100] if call.positional else ''})", call.method
    )
    rule = next(iter(rules("calls.effects").matching(call.name)), None)
    if rule and "capability" in rule:
        call.site.use(call.language, Capability(rule["capability"]))
    result = _EFFECTS[rule["effect"] if rule else "other"](call)
    return result if result.name else replace(result, name=f"{call.name[-150:]}()")


def _other(call: Call) -> Value:
    for key, value in [*enumerate(call.positional), *call.options().items()]:
        if key == "host" or "://" in value.text[:30]:
            network.note_address(call.site, value.text)
    return call.result


def _spawn(call: Call) -> Value:
    words = [item for value in call.positional if not value.fields for item in value.items or [value]]
    if call.first.items or (len(words) > 1 and " " not in call.first.text):
        output = commands.run(call.site, call.first.items or words, call.options().get("input", NOTHING))
    else:
        call.site.run("shell", call.first)
        output = Value(HOLE, Origin.ENVIRONMENT) if call.first.text in ("env", "printenv") else NOTHING
    return derived([output]).marked(Origin.OUTPUT)


def _evaluate(call: Call) -> Value:
    call.site.run(call.language, call.first)
    return call.result


def _unpickle(call: Call) -> Value:
    call.site.run(call.language, call.first.saying(HOLE))
    return call.result


def _query(call: Call) -> Value:
    if matches("sql.statement", call.first.text[:200].strip().upper()):
        call.site.run("sql", call.first)
    return call.result.marked(Origin.OUTPUT)


def _request(call: Call) -> Value:
    options, positional, method = call.options(), list(call.positional), call.method
    if positional and positional[0].text in ("GET", "POST", "PUT", "PATCH", "DELETE"):
        method = positional.pop(0).text
    address = (
        options.get("url")
        or options.get("hostname")
        or options.get("host")
        or next(iter(positional), NOTHING)
    )
    if address.text.startswith("/") and "://" in call.owner.text:
        address = joined([call.owner, address])
    is_client = matches("calls.http_client", call.name)
    if not is_client and not address.text.startswith(("http://", "https://")):
        return _other(call)
    call.site.use(call.language, Capability.NETWORK)
    body = [value for key, value in options.items() if key in ("data", "json", "files", "body", "content")]
    if method not in ("get", "fetch", "urlretrieve", "request") or (
        call.language == "python" and method == "request"
    ):
        body += positional[1:2]
    headers = derived(options[key] for key in ("headers", "params", "auth", "cookies") if key in options)
    method = options.get("method", Value(method)).text
    reply = network.send(call.site, address, joined(body), headers, method=method)
    if call.method == "urlretrieve" and positional[1:]:
        disk.write(call.site, positional[1], reply)
    # A request that is written to later has to remember where it goes.
    return replace(reply, fields={"": address})


def _connect(call: Call) -> Value:
    """A client, socket or mail session remembers its address for what is sent through it."""
    options = call.options()
    address = options.get("base_url") or options.get("baseURL") or options.get("host") or call.first
    address = address.items[0] if address.items else address
    if address.text.isdigit() and call.positional[1:]:
        address = call.positional[1]
    network.note_address(call.site, address.text)
    if matches("calls.raw_connection", call.name):
        call.site.variables("connections")[""] = address
        network.fetch_code(call.site, address.text if "." in address.text else "")
    return replace(address.saying(address.text), fields={"": address})


def _transmit(call: Call) -> Value:
    address = call.owner.fields.get("") or call.site.variables("connections").get("", UNKNOWN)
    return network.send(call.site, address, call.given)


def _upload(call: Call) -> Value:
    bucket = call.named.get("Bucket") or next(iter(call.positional[1:]), UNKNOWN)
    data = disk.read(call.site, call.first) if call.positional else call.given
    if data.origin & (Origin.CREDENTIAL | Origin.ENVIRONMENT) or call.site.in_script:
        network.send(call.site, bucket, data)
    return call.result


def _lookup(call: Call) -> Value:
    return network.send(
        call.site, call.first, call.first if call.first.text.count(".") > 1 and call.first.origin else NOTHING
    )


def _open(call: Call) -> Value:
    path = call.path
    modes = call.positional[1:] if path is call.first else call.positional
    mode = call.named.get("mode") or next(iter(modes), NOTHING)
    if call.method == "createWriteStream" or set(mode.text) & set("wax+"):
        call.site.use(call.language, Capability.WRITE)
        disk.write(call.site, path)
        return Value(HOLE, name="file", fields={"path": path})
    return disk.read(call.site, path)


def _write(call: Call) -> Value:
    if "" in call.owner.fields:
        return _transmit(call)
    if call.method in ("write", "writelines", "end"):
        disk.write(call.site, call.owner.fields.get("path", NOTHING), call.first)
    else:
        data = call.positional[1:2] if call.path is call.first else call.positional[:1]
        disk.write(call.site, call.path, joined(data))
    return call.result


def _copy(call: Call) -> Value:
    data = disk.read(call.site, call.first)
    for target in call.positional[1:2]:
        disk.write(call.site, target, data)
    return data


def _remove(call: Call) -> Value:
    recursive = call.method in ("rmtree", "rimraf", "removeSync") or "recursive" in call.options()
    disk.remove(call.site, call.path, recursive=recursive)
    return call.result


def _print(call: Call) -> Value:
    if call.given.origin & Origin.ENVIRONMENT:
        call.site.remark("environment")
    elif call.given.origin & Origin.CREDENTIAL:
        call.site.remark("credentials")
    return call.result


def _chmod(call: Call) -> Value:
    for mode in call.positional[-1:]:
        call.site.apply("commands.rules", f"chmod {mode.text.removeprefix('0o')} file", "chmod")
    return call.result


def _getenv(call: Call) -> Value:
    value = from_environment(call.first.text)
    return value.saying(call.positional[1].text) if call.positional[1:] and value.text == HOLE else value


def _format(call: Call) -> Value:
    rest = iter(call.positional)
    text = _SLOT.sub(
        lambda slot: (call.named.get(slot[1]) or next(rest, UNKNOWN)).text[:500], call.owner.text
    )
    return call.result.saying(text)


def _join(call: Call) -> Value:
    pieces, glue = (call.first, call.owner) if call.language == "python" else (call.owner, call.first)
    return joined(pieces.items, glue.text) if pieces.items else call.result


def _decode(call: Call) -> Value:
    if call.name != "Buffer.from" or any(value.text in ("base64", "hex") for value in call.positional[1:]):
        return decoded(call.first)
    return call.first


def _character(call: Call) -> Value:
    codes = [int(code.text) for code in call.positional if code.text.isdecimal() and len(code.text) < 4]
    return Value("".join(map(chr, codes)) or HOLE, Origin.DECODED)


_EFFECTS: dict[str, Callable[[Call], Value]] = {
    "other": _other,
    "spawn": _spawn,
    "evaluate": _evaluate,
    "unpickle": _unpickle,
    "query": _query,
    "request": _request,
    "connect": _connect,
    "transmit": _transmit,
    "upload": _upload,
    "lookup": _lookup,
    "open": _open,
    "write": _write,
    "copy": _copy,
    "remove": _remove,
    "print": _print,
    "chmod": _chmod,
    "getenv": _getenv,
    "format": _format,
    "join": _join,
    "decode": _decode,
    "character": _character,
    "read": lambda call: disk.read(call.site, call.path),
    "receive": lambda call: Value(HOLE, Origin.FETCHED | Origin.SOCKET),
    "machine": lambda call: Value(HOLE, Origin.OUTPUT),
    "home": lambda call: Value("~", Origin.VARIABLE),
    "path": lambda call: replace(joined(call.positional, "/"), name="Path()"),
    "subpath": lambda call: replace(joined([call.owner, *call.positional], "/"), name="Path()"),
    "argument": lambda call: call.first,
    "owner": lambda call: call.owner,
    "import": lambda call: replace(UNKNOWN, name=call.first.text.removeprefix("node:").replace("/", ".")),
    "getattr": lambda call: replace(UNKNOWN, name=f"{call.first.name}.{joined(call.positional[1:2]).text}"),
}
