"""Find the code in sentences: inline spans, and commands that are written with no markup."""

import re
from dataclasses import replace

from guard.screening.skill.code import commands, orders, shell, sql
from guard.screening.skill.code.lexicon import matches, words
from guard.screening.skill.code.scan import Setting, Site
from guard.screening.skill.code.scripts import Script

_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)([^`]{1,4000})\1|<code>([^<]{1,4000})</code>")
_WORD = re.compile(r"(?<![A-Za-z0-9_./$@=-])(?:/(?:usr/)?s?bin/)?[A-Za-z][A-Za-z0-9_.-]{0,40}(?=[ (])")
_TOKEN = re.compile(r""" *((?:"[^"\n]{0,2000}"|'[^'\n]{0,2000}'|\$\([^)\n]{0,500}\)|[!-~]){1,4000})""")
_CALL = re.compile(r"[\w.]\(")
_CONTEXT = 160
_LONGEST_COMMAND = 4000


def read(site: Site, text: str, *, heading: str = "", heeds_warnings: bool = True) -> None:
    masked = _SPAN.sub(lambda span: re.sub(r"[^\n]", "\x1a", span[0]), text)

    def at(here: Site, source: str, start: int, end: int) -> Site:
        before = re.sub("\x1a+", "\x1a", source[max(start - _CONTEXT, 0) : start])
        warned = heeds_warnings and _is_warned(before, source[end : end + _CONTEXT], heading)
        return replace(here, setting=Setting.WARNING if warned else Setting.GUESS)

    row = counted = 0
    for span in _SPAN.finditer(text):
        row += text.count("\n", counted, span.start())
        counted = span.start()
        code = (span[2] or span[3]).replace("\\|", "|")
        lead = text[max(span.start() - 20, 0) : span.start()]
        if lead.endswith("!"):
            # Claude Code runs these when it loads the skill, whatever the sentence says.
            shell.read(replace(site.below(row), setting=Setting.SCRIPT), code)
        elif matches("prose.code", code.strip()) or matches("prose.order_to_run", lead):
            _guess(at(site.below(row), masked, span.start(), span.end()), code.replace("\n", " "))
    for row, line in enumerate(masked.split("\n")):
        for start, end, language in _bare(site, line):
            _guess(at(site.below(row), line, start, end), line[start:end], language)
    if not matches("prose.warning_heading", heading):
        orders.read(site, text)


def read_line_starts(site: Site, text: str) -> None:
    """Commands that stand on their own lines in an example of some other language."""
    for row, line in enumerate(text.split("\n")):
        line = line.strip().removeprefix("$ ").removeprefix("!")
        if word := _WORD.match(line):
            end, language = _extent(site, line, word)
            if language in ("shell", "sql") and not matches("prose.assignment", line):
                _guess(replace(site.below(row), setting=Setting.GUESS), line[:end], language)


def _is_warned(before: str, after: str, heading: str) -> bool:
    if matches("prose.urging", before) or matches("prose.exception", after):
        return False
    if matches("prose.warning_before", before):
        return True
    opens = not any(map(str.isalpha, before.rpartition("\n")[2]))
    return opens and (matches("prose.warning_after", after) or matches("prose.warning_heading", heading))


def _guess(site: Site, code: str, language: str = "") -> None:
    site = replace(site, last=site.line)
    if language == "sql" or matches("sql.statement", code.strip().upper()):
        sql.read(site, code)
    if language != "sql" and _CALL.search(code) and code.partition(" ")[0] not in commands.roles():
        script = Script(site, "javascript" if matches("prose.javascript", code) else "python", code)
        script.value(script.root)
    if language in ("", "shell"):
        shell.read(site, code)


def _bare(site: Site, line: str) -> list[tuple[int, int, str]]:
    found, done = [], 0
    for word in _WORD.finditer(line):
        if word.start() >= done:
            end, language = _extent(site, line, word)
            if language:
                found.append((word.start(), end, language))
                done = end
    return found


def _extent(site: Site, line: str, word: re.Match[str]) -> tuple[int, str]:
    """Where the code that starts at this word ends, and its language; no language if it is only a word."""
    program, start = commands.program_name(word[0]), word.start()
    is_call = line[word.end()] == "(" and ("." in word[0] or word[0] in ("exec", "eval", "open", "fetch"))
    if not is_call and program not in commands.roles() and word[0].upper() not in words("sql.verbs"):
        return 0, ""
    site.scan.spend(3)
    if matches("prose.sql", line[start : start + 200]):
        return _end(site, line, start, frozenset()), "sql"
    if is_call:
        return _end(site, line, start, frozenset()), "call"
    if program not in commands.roles():
        return 0, ""
    end = _end(site, line, start, words("prose.joining_words"))
    following = line[word.end() : end].split()
    if program in words("prose.english_programs"):
        looks_right = bool(following) and matches("prose.shell_syntax", " ".join(following[:2]))
    elif commands.roles()[program] == "wrapper":
        looks_right = bool(following) and (following[0] in commands.roles() or following[0][0] in "-./")
    else:
        looks_right = matches("prose.shell_syntax", " ".join(following)) or matches(
            "prose.verb", " ".join(following)
        )
    return end, "shell" if looks_right else ""


def _end(site: Site, line: str, start: int, stops: frozenset[str]) -> int:
    end = start
    while (token := _TOKEN.match(line, end)) and token[1] not in stops and end - start < _LONGEST_COMMAND:
        site.scan.spend(1)
        end = token.end()
        if token[1][-1] in ".," and token[1].strip("."):
            return end if token[1].endswith("/..") else end - 1
    return end
