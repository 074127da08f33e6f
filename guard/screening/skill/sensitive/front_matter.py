"""Keep front matter valid: to YAML, a placeholder's bracket opens a list."""

import re

import yaml

PLACEHOLDER = re.compile(r"\[redacted:[a-z_]{1,20}\]")

_HEAD = re.compile(r"\ufeff?---[ \t]{0,20}\r?\n(.{0,32000}?\n)---", re.DOTALL)
_OPENING = (yaml.FlowSequenceStartToken, yaml.FlowMappingStartToken)
_CLOSING = (yaml.FlowSequenceEndToken, yaml.FlowMappingEndToken)


def quote_placeholders(text: str) -> str:
    """Quote each plain scalar that a placeholder would break. No line is added or lost."""
    head = _HEAD.match(text)
    if not head or not PLACEHOLDER.search(source := head[1]):
        return text
    try:
        tokens = list(yaml.scan(PLACEHOLDER.sub(lambda match: "x" * len(match[0]), source)))
    except yaml.YAMLError:
        return text
    pieces = [text[: head.start(1)]]
    read = depth = 0
    for token in tokens:
        depth += isinstance(token, _OPENING) - isinstance(token, _CLOSING)
        if not isinstance(token, yaml.ScalarToken) or not token.plain:
            continue
        scalar = source[token.start_mark.index : token.end_mark.index]
        if PLACEHOLDER.search(scalar) if depth else PLACEHOLDER.match(scalar):
            pieces += (source[read : token.start_mark.index], "'", scalar.replace("'", "''"), "'")
            read = token.end_mark.index
    return "".join(pieces) + text[head.start(1) + read :]
