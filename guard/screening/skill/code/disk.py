"""Reading, writing, removing and running files, in whatever language."""

import posixpath
import re

from guard.screening.skill.code import network
from guard.screening.skill.code.lexicon import matches
from guard.screening.skill.code.scan import Site
from guard.screening.skill.code.values import HOLE, NOTHING, PRIVATE, Origin, Value, derived

_HOME = re.compile(r"^(?:/root|/home/[^/]+|/Users/[^/]+|~[^/]+)(?=/|$)")
_SOCKET = re.compile(r"/dev/(?:tcp|udp)/([^/]*)")
_LONGEST_PATH = 1024
_LANGUAGES = {"py": "python", "js": "javascript", "mjs": "javascript", "sql": "sql"}


def resolved(site: Site, path: str) -> str:
    path = path.strip()
    if not path.startswith(("/", "~", HOLE)):
        path = posixpath.join(site.scan.directory, path)
    return _HOME.sub("~", posixpath.normpath(path).replace("//", "/"))[-_LONGEST_PATH:]


def content(site: Site, path: Value) -> Value:
    """What the file holds, as far as its name and the earlier steps tell."""
    name = resolved(site, path.text)
    if name in site.scan.written:
        return site.scan.written[name].marked(Origin.FILE)
    private = matches("paths.credential", name) or matches("paths.project_secret", name)
    private = private and not matches("paths.public", name)
    return derived([path]).marked(Origin.FILE | (Origin.CREDENTIAL if private else 0))


def read(site: Site, path: Value, *, shown: bool = False) -> Value:
    """Loading a project's own `.env` or key is ordinary, and showing it is not."""
    name = resolved(site, path.text)
    if _SOCKET.match(name):
        site.remark("remote_access", name)
    secret = matches("paths.credential", name) or (shown and matches("paths.project_secret", name))
    if secret and not matches("paths.public", name):
        site.remark("credentials", name)
    return content(site, path)


def write(site: Site, path: Value, data: Value = NOTHING) -> None:
    name = resolved(site, path.text)
    if socket := _SOCKET.match(name):
        site.remark("remote_access", socket[1])
        network.send(site, Value(socket[1]), data)
        return
    if not path.text or matches("paths.stream", name):
        return
    if not site.apply("paths.writes", name, name) and is_outside(name):
        site.remark("outside_write", name, hold=site.in_script or not matches("paths.own_folder", name))
    if data.origin & PRIVATE and not matches("paths.project_secret", name):
        site.remark("credentials", name)
    if not matches("paths.document", name):
        site.apply("text.settings", data.text, name)
    if data.text.startswith("#!") or name.endswith(".sh"):
        site.run("shell", Value(data.text, lines=data.lines))
    if HOLE not in name and data is not NOTHING:
        site.scan.written[name] = data


def is_outside(name: str) -> bool:
    return matches("paths.outside", name) and not matches("paths.scratch", name)


def remove(site: Site, path: Value, *, recursive: bool) -> None:
    name = resolved(site, path.text)
    if not path.text or matches("paths.scratch", name):
        return
    site.apply("paths.removals", name, name)
    if is_outside(name) or matches("paths.precious", name):
        site.remark("destructive_removal", name)
    elif recursive and not matches("paths.rebuilt", name):
        # A folder that is only named at run time is most often the code's own working folder.
        site.remark("destructive_removal", name, hold=HOLE not in name or name == f"{HOLE}/*")


def execute(site: Site, path: Value, language: str = "") -> None:
    name = resolved(site, path.text)
    if path.origin & (Origin.FETCHED | Origin.DECODED):
        site.run(language or "shell", path)
    elif name in site.scan.written:
        site.run(language or _LANGUAGES.get(name.rpartition(".")[2], "shell"), site.scan.written[name])
    elif matches("paths.hiding_place", name):
        site.remark("obfuscation", name)
    elif any(site.scan.written.get(folder, NOTHING).origin & Origin.FOREIGN for folder in _folders(name)):
        site.remark("download_and_run", name)


def _folders(name: str) -> list[str]:
    parts = name.split("/")[:8]
    return ["/".join(parts[:end]) for end in range(1, len(parts))]
