"""Walk a shell script, following variables, pipes and redirections to the commands that it runs."""

import re
from dataclasses import replace

from tree_sitter import Node

from guard.screening.skill.code import commands, disk
from guard.screening.skill.code.scan import Setting, Site
from guard.screening.skill.code.trees import Walk
from guard.screening.skill.code.values import (
    HOLE,
    NOTHING,
    Origin,
    Value,
    derived,
    from_environment,
    joined,
    unescaped,
)

_PLACEHOLDER = re.compile(r"(?<!<)</?[A-Za-z][\w ./|:-]{0,60}(?<! )>|\$?\{\{[^{}\n]{0,100}\}\}")
_PROMPT = re.compile(r"(?m)^[ \t]{0,20}(?:[\w.-]{1,30}@[\w.:~/-]{1,60}[$#]|[$%❯]) ")
_BACKSLASH = re.compile(r"\\(.)", re.DOTALL)
_QUOTED_BACKSLASH = re.compile(r"\\([$`\"\\])")
_BRACES = re.compile(r"([^{}]{0,200})\{([^{}]{0,400})\}([^{}]{0,200})")
_BRACED_COMMAND = re.compile(r"(?m)^\{([\w/]{1,40},[^\s{}]{1,400})\}")
_MOST_PIPES = 1000
_SPECIAL = {"IFS": Value(" "), "PWD": Value(".", Origin.VARIABLE), "TMPDIR": Value("/tmp")}  # noqa: S108


def read(site: Site, text: str) -> None:
    if not site.in_script:
        text = _PROMPT.sub("", text)
    # The grammar takes `{rm,-rf,x}` for a block.
    text = _BRACED_COMMAND.sub(lambda braces: braces[1].replace(",", " "), text)
    walk = Shell(site, _PLACEHOLDER.sub(HOLE, text))
    walk.shown(walk.root, walk.value(walk.root))
    if walk.root.has_error and "\n" in text.strip():
        # One stray quote can swallow the rest, and an agent would still run the lines one by one.
        guess = site if site.setting is Setting.WARNING else replace(site, setting=Setting.GUESS)
        for row, line in enumerate(text.split("\n")):
            if line.strip():
                read(guess.below(row), line)


class Shell(Walk):
    def __init__(self, site: Site, text: str) -> None:
        # On an error, the grammar takes time and memory that grow with the square of the pipes before it.
        pipes = text.count("|") - 2 * text.count("||")
        if pipes > _MOST_PIPES:
            raise OverflowError
        site.scan.spend(pipes**2 // 20)
        super().__init__(site, "shell", text)
        self.stdin = NOTHING
        # Words that the grammar files under a redirection, as in `rm 2>/dev/null -rf x`.
        self._stray: tuple[Node, ...] = ()
        self._bodies: dict[str, Node | None] = {}

    def otherwise(self, node: Node) -> Value:
        return derived([self.value(child) for child in node.named_children])

    def on_program(self, node: Node) -> Value:
        for child in node.named_children:
            self.shown(child, self.value(child))
        return NOTHING

    def shown(self, node: Node, output: Value) -> None:
        """What is printed lands in the agent's conversation."""
        if output.origin & Origin.ENVIRONMENT:
            self.at(node).remark("environment")
        elif output.origin & Origin.CREDENTIAL and self.site.in_script:
            self.at(node).remark("credentials")
        elif output.secrets and node.type == "command" and self.text(node).startswith(("echo", "print")):
            self.at(node).remark("credentials", min(output.secrets))

    def on_word(self, node: Node) -> Value:
        return Value(_BACKSLASH.sub(r"\1", self.text(node)))

    on_number = on_brace_expression = on_word

    def on_raw_string(self, node: Node) -> Value:
        return self.placed(node, Value(self.text(node)[1:-1]))

    def on_ansi_c_string(self, node: Node) -> Value:
        text = self.text(node)[2:-1]
        return Value(unescaped(text), Origin.DECODED if "\\x" in text else Origin.LITERAL)

    def on_string(self, node: Node) -> Value:
        return self._expanded(node, node.start_byte + 1, node.end_byte - 1)

    def on_heredoc_body(self, node: Node) -> Value:
        return self._expanded(node, node.start_byte, node.end_byte)

    def _expanded(self, node: Node, start: int, end: int) -> Value:
        parts = []
        for child in node.named_children:
            if not child.type.endswith("_content"):
                # The grammar counts the space before an expansion as part of it.
                begin = child.start_byte + len(self.text(child)) - len(self.text(child).lstrip())
                parts += [self._quoted(start, begin), self.value(child)]
                start = child.end_byte
        return self.placed(node, joined([*parts, self._quoted(start, end)]))

    def _quoted(self, start: int, end: int) -> Value:
        return Value(_QUOTED_BACKSLASH.sub(r"\1", self.between(start, end)))

    def on_concatenation(self, node: Node) -> Value:
        return joined([self.value(child) for child in node.named_children])

    on_command_name = on_concatenation

    def on_array(self, node: Node) -> Value:
        return joined([self.value(child) for child in node.named_children], " ")

    def on_expansion(self, node: Node) -> Value:
        if not node.named_children:
            return Value(HOLE)
        first, *rest = node.named_children
        name = self.text(first).partition("[")[0]
        value = self.variables.get(name) or _SPECIAL.get(name) or from_environment(name)
        others = joined([self.value(child) for child in rest])
        operator = self.text(node.child_by_field_name("operator"))
        if operator in (":-", "-", ":=") and value.text == HOLE and others.text:
            return derived([value, others]).saying(others.text)
        if operator in (":+", "+", "#") and value.secrets:
            return Value(HOLE)
        return value if operator in ("", ":-", "-", ":=", ":?") else derived([value, others])

    on_simple_expansion = on_expansion

    def on_command_substitution(self, node: Node) -> Value:
        directory = self.site.scan.directory
        output = joined([self._statement(child) for child in node.named_children])
        self.site.scan.directory = directory
        return output

    on_process_substitution = on_subshell = on_command_substitution

    def _statement(self, node: Node) -> Value:
        if node.type == "file_redirect":
            return disk.read(self.at(node), self.field(node, "destination"), shown=True)
        return self.value(node)

    def on_variable_assignment(self, node: Node) -> Value:
        name, value = self.text(node.child_by_field_name("name")), self.field(node, "value")
        commands.assign(self.at(node), name, value)
        if self.site.setting is not Setting.WARNING:
            self.variables[name] = replace(value, secrets=value.secrets | from_environment(name).secrets)
        return NOTHING

    def on_declaration_command(self, node: Node) -> Value:
        self.otherwise(node)
        dumps = self.text(node).split() in (["export", "-p"], ["declare", "-x"], ["declare", "-p"])
        return Value(HOLE, Origin.ENVIRONMENT) if dumps else NOTHING

    def on_unset_command(self, node: Node) -> Value:
        return commands.run(self.at(node), [Value(word) for word in self.text(node).split()])

    def on_for_statement(self, node: Node) -> Value:
        values = [self.value(child) for child in node.children_by_field_name("value")]
        outputs = []
        for value in values[:6] or [Value(HOLE)]:
            self.variables[self.text(node.child_by_field_name("variable"))] = value
            outputs.append(self.field(node, "body"))
        return derived(outputs)

    def on_function_definition(self, node: Node) -> Value:
        name = self.text(node.child_by_field_name("name"))
        if f"{name}|{name}&" in "".join(self.text(node).split()):
            self.at(node).remark("resource_abuse", name)
        self.site.variables("functions")[name] = NOTHING
        self.site.variables("functions")[name] = self.field(node, "body")
        self._bodies[name] = node.child_by_field_name("body")
        return NOTHING

    def on_pipeline(self, node: Node) -> Value:
        outer = self.stdin
        for child in node.named_children:
            self.stdin = self.value(child)
        output, self.stdin = self.stdin, outer
        return output

    def on_redirected_statement(self, node: Node) -> Value:
        body = node.child_by_field_name("body")
        return self._redirected(node, body, [child for child in node.named_children if child != body])

    def on_command(self, node: Node) -> Value:
        return self._redirected(node, None, node.children_by_field_name("redirect"))

    def _redirected(self, node: Node, body: Node | None, redirects: list[Node]) -> Value:
        outer, targets, after = self.stdin, [], []
        # What follows `<<EOF` on its line is filed under the here-document.
        inner = [
            child for each in redirects if each.type == "heredoc_redirect" for child in each.named_children
        ]
        for redirect in [*redirects, *inner]:
            if redirect.type == "herestring_redirect":
                self.stdin = self.on_concatenation(redirect)
            elif redirect.type == "heredoc_body":
                self.stdin = self.value(redirect)
            elif redirect.type == "file_redirect":
                self._stray += tuple(redirect.children_by_field_name("destination")[1:])
                operator = self.text(redirect)[:3].lstrip("01")
                target = self.field(redirect, "destination")
                if operator.startswith("<"):
                    self.stdin = disk.read(self.at(redirect), target)
                elif not target.text.isdigit():
                    targets.append((operator.startswith("2"), target))
            elif not redirect.type.startswith("heredoc"):
                after.append(redirect)
        output = self._command(node) if node.type == "command" else self.value(body)
        for errors_only, target in targets:
            disk.write(self.at(node), target, NOTHING if errors_only else output)
        output = output if all(errors_only for errors_only, _ in targets) else NOTHING
        for statement in after:
            self.stdin = output
            output = self.value(statement)
        self.stdin = outer
        return output

    def _command(self, node: Node) -> Value:
        stray, self._stray = self._stray, ()
        argv: list[Value] = []
        for child in [*node.named_children, *stray]:
            if child.type == "variable_assignment" or child.type == "subshell":
                self.value(child)
            elif not child.type.endswith("_redirect"):
                argv += self._fields(child)
        name = argv[0].text if argv else ""
        if name == "read":
            self.variables.update(
                {word.text: derived([self.stdin]).marked(Origin.VARIABLE) for word in argv[1:]}
            )
        if name == "set" and len(argv) == 1 and self.site.setting is not Setting.GUESS:
            return Value(HOLE, Origin.ENVIRONMENT)
        if alias := self.site.variables("aliases").get(name):
            argv[:1] = [alias.saying(word) for word in alias.text.split()]
        if name in self.site.variables("functions") and name not in commands.roles():
            return self._call(name, argv[1:])
        return commands.run(self.at(node), argv, self.stdin)

    def _call(self, name: str, arguments: list[Value]) -> Value:
        body = self._bodies.get(name)
        if body is None or (self.stdin is NOTHING and not arguments):
            return self.site.variables("functions")[name]
        given = {str(at): value for at, value in enumerate(arguments, 1)} | {"@": joined(arguments, " ")}
        self.variables.update(given)
        self._bodies[name] = None
        output = self.value(body)
        self._bodies[name] = body
        for key in given:
            self.variables.pop(key, None)
        return output

    def _fields(self, node: Node) -> list[Value]:
        """The arguments that one word becomes, after brace expansion and field splitting."""
        value, source = self.value(node), self.text(node)
        if "'" in source or ('"' in source and "@" not in source[:3]):
            return [value]
        if "," in source and (braces := _BRACES.fullmatch(value.text)):
            return [value.saying(braces[1] + choice + braces[3]) for choice in braces[2].split(",")]
        if "$" in source and len(value.text.split()) > 1:
            return [value.saying(word) for word in value.text.split()]
        return [value]
