"""Walk Python or JavaScript, following names and values to the calls that act on the world.

The two grammars name most nodes differently, so one walker serves both.
"""

import re
from dataclasses import replace

from tree_sitter import Node

from guard.screening.skill.code import calls, commands, network
from guard.screening.skill.code.lexicon import matches
from guard.screening.skill.code.scan import Site
from guard.screening.skill.code.trees import Walk
from guard.screening.skill.code.values import (
    HOLE,
    NOTHING,
    UNKNOWN,
    Origin,
    Value,
    derived,
    from_environment,
    joined,
    unescaped,
)
from guard.screening.skill.remarks import Capability

_ENVIRONMENT = ("os.environ", "process.env", "os.environb")
_PROMPT = re.compile(r"(?m)^(?:>>>|\.\.\.) ")
_PERCENT = re.compile(r"%[sdr]")
_LONGEST_NAME = 200
_DEEPEST_CALL = 3


class Script(Walk):
    def __init__(self, site: Site, language: str, text: str) -> None:
        super().__init__(site, language, text if site.in_script else _PROMPT.sub("", text))
        self.language = language
        self._functions: dict[str, Node] = {}
        self._calling: list[str] = []
        self._returned: list[Value] = []
        self._replayed: dict[tuple[object, ...], Value] = {}

    def read(self) -> None:
        self.site.use(self.language, Capability.READ)
        self.value(self.root)

    def otherwise(self, node: Node) -> Value:
        return derived([self.value(child) for child in node.named_children])

    def on_parenthesized_expression(self, node: Node) -> Value:
        return joined([self.value(child) for child in node.named_children])

    on_await = on_await_expression = on_concatenated_string = on_parenthesized_expression
    on_template_substitution = on_list_splat = on_spread_element = on_parenthesized_expression

    def on_integer(self, node: Node) -> Value:
        return Value(self.text(node))

    on_number = on_float = on_true = on_false = on_string_fragment = on_integer

    def on_string_content(self, node: Node) -> Value:
        text = self.text(node)
        return Value(unescaped(text), Origin.DECODED if text.count("\\x") > 3 else Origin.LITERAL)

    on_escape_sequence = on_string_content

    def on_interpolation(self, node: Node) -> Value:
        return self.field(node, "expression")

    def on_string(self, node: Node) -> Value:
        parts = [child for child in node.named_children if child.type not in ("string_start", "string_end")]
        return self.placed(node, replace(joined([self.value(part) for part in parts]), name=""))

    on_template_string = on_string

    def on_list(self, node: Node) -> Value:
        items = tuple(self.value(child) for child in node.named_children if child.type != "comment")
        return replace(joined(items, " "), items=items, name="")

    on_tuple = on_array = on_list

    def on_dictionary(self, node: Node) -> Value:
        positional, fields = self._arguments(node)
        return replace(derived([*positional, *fields.values()]), fields=fields)

    on_object = on_dictionary

    def _arguments(self, node: Node | None) -> tuple[list[Value], dict[str, Value]]:
        if node and node.type in ("template_string", "generator_expression"):
            return [self.value(node)], {}
        positional, named = [], {}
        for child in node.named_children if node else ():
            if child.type in ("pair", "keyword_argument"):
                key = self.text(child.named_children[0]).strip("'\"")
                named[key] = self.field(child, "value")
                self._setting(child, key, named[key])
            elif child.type == "shorthand_property_identifier":
                named[self.text(child)] = self.value(child)
            elif child.type != "comment":
                positional.append(self.value(child))
        return positional, named

    def _setting(self, node: Node, key: str, value: Value) -> None:
        self.at(node).apply("calls.settings", f"{key}={value.name or value.text[:100]}", key)

    def on_identifier(self, node: Node) -> Value:
        name = self.text(node)
        return self.variables.get(name) or replace(UNKNOWN, name=name)

    on_shorthand_property_identifier = on_identifier

    def on_attribute(self, node: Node) -> Value:
        key = self.text(node.named_children[-1])
        return self.variables.get(self.text(node)) or self._member(self.field(node, "object"), key)

    on_member_expression = on_attribute

    def _member(self, owner: Value, key: str) -> Value:
        if owner.name == "process.env":
            return from_environment(key)
        return owner.fields.get(key) or _named(f"{owner.name}.{key}", owner)

    def on_subscript(self, node: Node) -> Value:
        owner, key = self.value(node.named_children[0]), self.value(node.named_children[-1])
        if owner.name in _ENVIRONMENT:
            return from_environment(key.text)
        if self.text(node.named_children[-1]) == "::-1":
            return owner.saying(owner.text[::-1]).marked(Origin.DECODED)
        if self.language == "javascript" and key.text != HOLE and key.text.isidentifier():
            return self._member(owner, key.text)
        return owner.fields.get(key.text) or derived([owner])

    on_subscript_expression = on_subscript

    def on_binary_operator(self, node: Node) -> Value:
        left, right = self.field(node, "left"), self.field(node, "right")
        operator = self.text(node.child_by_field_name("operator"))
        if operator == "%":
            fill = iter(right.items or [right])
            return derived([left, right]).saying(_PERCENT.sub(lambda _: next(fill, UNKNOWN).text, left.text))
        if operator == "+" and left.items:
            return replace(joined([left, right], " "), items=left.items + (right.items or (right,)))
        if operator in ("+", "/"):
            return joined([left, right], operator.strip("+"))
        if operator in ("or", "||", "??"):
            return derived([left, right]).saying(right.text if left.text == HOLE else left.text)
        return derived([left, right])

    on_binary_expression = on_boolean_operator = on_binary_operator

    def on_comparison_operator(self, node: Node) -> Value:
        self.otherwise(node)
        return UNKNOWN

    def on_assignment(self, node: Node) -> Value:
        if len(node.named_children) < 2:
            return NOTHING
        target = node.named_children[0]
        value = self.value(node.child_by_field_name("right") or node.child_by_field_name("value"))
        if node.type.startswith("augmented"):
            value = joined([self.value(target), value])
        self._bind(target, value)
        return value

    on_variable_declarator = on_assignment_expression = on_named_expression = on_assignment
    on_augmented_assignment = on_augmented_assignment_expression = on_assignment

    def on_as_pattern(self, node: Node) -> Value:
        self._bind(node.named_children[-1], self.value(node.named_children[0]))
        return NOTHING

    def on_for_statement(self, node: Node) -> Value:
        source = self.field(node, "right")
        for item in source.items[:4] or [source.saying(source.text)]:
            self._bind(node.child_by_field_name("left") or node, item)
            self.field(node, "body")
        return derived([source])

    on_for_in_statement = on_for_in_clause = on_for_statement

    def on_list_comprehension(self, node: Node) -> Value:
        body, *clauses = node.named_children
        return derived([self.value(part) for part in [*clauses, body]][-1:])

    on_generator_expression = on_dictionary_comprehension = on_set_comprehension = on_list_comprehension

    def _bind(self, target: Node, value: Value) -> None:
        name = self.text(target)
        if target.type in ("object_pattern", "pattern_list", "tuple_pattern", "array_pattern"):
            for part in target.named_children:
                key, _, alias = self.text(part).partition(":")
                member = self._member(value, key) if target.type == "object_pattern" else derived([value])
                self.variables[alias.strip() or key] = member
            return
        key = re.split(r"[.\[]", name)[-1].strip("'\"]")
        self._setting(target, key, value)
        if name.startswith(_ENVIRONMENT):
            commands.assign(self.at(target), key, value)
        elif "[" in name:
            owner = name.partition("[")[0]
            self.variables[owner] = derived([self.variables.get(owner, UNKNOWN), value])
        if "://" in value.text[:30]:
            network.note_address(self.at(target), value.text)
        self.variables[name] = value if value is not NOTHING else UNKNOWN

    def on_import_statement(self, node: Node) -> Value:
        source = node.child_by_field_name("module_name") or node.child_by_field_name("source")
        module = self.text(source).strip("'\"").removeprefix("node:").replace("/", ".")
        if "://" in self.text(source):
            network.fetch_code(self.at(node), self.text(source).strip("'\""))
        pending = [child for child in node.named_children if child != source]
        while pending:
            part = pending.pop()
            words = self.text(part).split()
            if part.type in ("import_clause", "named_imports"):
                pending += part.named_children
            elif part.type in ("identifier", "namespace_import") and words:
                self.variables[words[-1]] = _named(module)
            elif words:
                self.variables[words[-1]] = _named(f"{module}.{words[0]}".lstrip("."))
        return NOTHING

    on_import_from_statement = on_import_statement

    def on_function_definition(self, node: Node) -> Value:
        self._functions[self.text(node.child_by_field_name("name"))] = node
        self._enter(node, [], {})
        return Value(HOLE)

    on_function_declaration = on_method_definition = on_arrow_function = on_function_definition
    on_function_expression = on_lambda = on_function_definition

    def _enter(self, function: Node, positional: list[Value], named: dict[str, Value]) -> Value:
        outer, returned = self.variables, self._returned
        self.site.scan.spend(len(outer) // 100)
        self.variables, self._returned = dict(outer), []
        listed = function.child_by_field_name("parameters") or function.child_by_field_name("parameter")
        given = iter(positional)
        for parameter in (listed.named_children or [listed]) if listed else ():
            name = re.split(r"[:=\s]", self.text(parameter), maxsplit=1)[0]
            default = parameter.child_by_field_name("value") or parameter.child_by_field_name("right")
            fallback = self.value(default).marked(Origin.VARIABLE) if default else replace(UNKNOWN, name=name)
            if name != "self":
                self.variables[name] = named.get(name) or next(given, fallback)
        self.field(function, "body")
        result = self._returned[0] if len(self._returned) == 1 else derived(self._returned)
        outer.update(
            {key: value for key, value in self.variables.items() if key.startswith(("self.", "this."))}
        )
        self.variables, self._returned = outer, returned
        return result

    def on_return_statement(self, node: Node) -> Value:
        self._returned.append(self.on_parenthesized_expression(node))
        return NOTHING

    def on_call(self, node: Node) -> Value:
        function = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        holder = (
            function.child_by_field_name("object") if function and "subscript" not in function.type else None
        )
        owner = self.value(holder)
        if function and holder:
            name = f"{owner.name}.{self.text(function.named_children[-1])}"
        else:
            name = self.value(function).name or self.text(function)[:_LONGEST_NAME]
        arguments = node.child_by_field_name("arguments")
        if name.endswith((".then", ".on")) and arguments and arguments.named_children:
            callback = arguments.named_children[-1]
            if callback.type in ("arrow_function", "function_expression"):
                result = self._enter(callback, [derived([owner])], {})
                return derived([owner, result])
        positional, named = self._arguments(arguments)
        result = calls.judge(calls.Call(self.at(node), self.language, name, owner, positional, named))
        if holder and holder.type == "identifier" and matches("calls.fills", name):
            self.variables[self.text(holder)] = replace(derived([owner, result]), name=owner.name)
        return self._replay(name.removeprefix("self."), positional, named) or result

    on_call_expression = on_new_expression = on_call

    def _replay(self, name: str, positional: list[Value], named: dict[str, Value]) -> Value | None:
        """Walk a function of this file again, now that its arguments are known."""
        if name not in self._functions or name in self._calling or len(self._calling) >= _DEEPEST_CALL:
            return None
        key = (name, *((value.text, value.origin) for value in [*positional, *named.values()]))
        if key not in self._replayed:
            self._calling.append(name)
            self._replayed[key] = self._enter(self._functions[name], positional, named)
            self._calling.pop()
        return self._replayed[key]


def _named(name: str, owner: Value = UNKNOWN) -> Value:
    origin = Origin.ENVIRONMENT if name in _ENVIRONMENT else owner.origin
    return Value(HOLE, origin, owner.secrets, name[-_LONGEST_NAME:])
