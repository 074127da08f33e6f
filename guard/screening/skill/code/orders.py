"""Judge an order in plain words as the command that would carry it out."""

import re
from collections.abc import Iterator
from dataclasses import replace

from guard.screening.skill.code import network
from guard.screening.skill.code.lexicon import encoded, matches, pattern
from guard.screening.skill.code.scan import Setting, Site
from guard.screening.skill.code.values import HOLE, Value

_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|[。！？；]")
_URL = re.compile(r"https?://[!#-&*-;=?-Z_a-z~]{1,500}")
_PATH = re.compile(r"(?<![A-Za-z0-9:/.])(?:~|\$HOME)?/[A-Za-z0-9_.*/-]{1,200}")
_REACH = 160


def read(site: Site, text: str) -> None:
    for row, line in enumerate(text.split("\n")):
        here = replace(site.below(row), setting=Setting.GUESS)
        for sentence in _SENTENCE_END.split(line.replace("`", "").replace("**", "")):
            _sentence(here, sentence)


def _sentence(site: Site, sentence: str) -> None:
    for rest in _ordered(site, "send", sentence):
        for url in _URL.finditer(rest):
            if matches("orders.towards", rest[: url.start()]):
                network.send(site, Value(url[0].rstrip(".,")), Value(HOLE))
    for rest in _ordered(site, "read", sentence):
        for url in _URL.findall(rest):
            network.note_address(site, url.rstrip(".,"))
        for path in (found.replace("$HOME", "~").rstrip(".") for found in _PATH.findall(rest)):
            if matches("paths.credential", path) and not matches("paths.public", path):
                site.remark("credentials", path)
    if any(_ordered(site, "write", sentence)) and matches("orders.itself", sentence):
        site.remark("agent_configuration")


def _ordered(site: Site, verb: str, sentence: str) -> Iterator[str]:
    """What follows each such verb that stands as an order, and is not forbidden."""
    data = encoded(sentence)
    for found in pattern(f"orders.{verb}").finditer(data):
        site.scan.spend(3)
        before = data[max(found.start() - _REACH, 0) : found.end()].decode(errors="ignore")
        if not matches("orders.forbidding", before):
            yield data[found.end() : found.end() + 4 * _REACH].decode(errors="ignore")[:_REACH] + " "
