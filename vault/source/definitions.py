"""The definitions in a source file, found by tree-sitter."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from vault.source.grammars import Grammar, Kind, grammar_of, load_language

if TYPE_CHECKING:
    from tree_sitter import Node, Tree

MAX_SOURCE_BYTES = 4 * 1024 * 1024  # a larger file is compared as a whole
_HOLLOWED_BYTES = 20_000
_MAX_NESTING = 20  # of definitions
_MAX_REACH = 7  # syntax levels between a definition and one inside it

# Nodes that belong to the one definition that they hold: decorators, `export`, `const`, a field's type.
_WRAPPERS = frozenset(
    {"decorated_definition", "export_statement", "template_declaration", "ambient_declaration", "field_declaration"}
    | {"lexical_declaration", "variable_declaration", "constant_declaration", "event_field_declaration"}
)
_PREFIXES = frozenset({"attribute_item", "decorator"})  # siblings that belong to the definition after them
_FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
_SIGNATURE = frozenset({"parameters", "formal_parameters", "type_parameters", "string", "template_string"})
_NAME_FIELDS = ("name", "declarator", "left", "key", "property")
_GENERICS = re.compile(r"<[^<>]*>|\[[^\[\]]*\]")
_NAME = re.compile(r"(?:[\w$#~]+\.)*(?:[\w$#~]+[?!=]?|operator\W{1,3})")
_BODY = re.compile(
    rb"^([ \t]*+)(?=[^\n)]*+\)[^\n]*+(?<=\{))(?![^\n]*\b(?:class|enum|impl|mod|record|struct|trait|union) )[^\n]*+\n"
    rb"((?:(?:\1[ \t][^\n]*+)?\n){1,20000}+)\1\}",
    re.MULTILINE,
)
_BLANK = b" " * 10 + b"\n" + b" " * 245
_EXPORTS = re.compile(r"^(?:module\.)?exports\.|(?<=\.)prototype\.")


class Definition(NamedTuple):
    """`name` is qualified with dots by the definitions around it, and may repeat, as overloads do."""

    name: str
    kind: Kind
    first_line: int
    last_line: int
    start: int  # in bytes
    end: int


def definitions(path: str, data: bytes) -> list[Definition] | None:
    """Outer ones before those inside them. None for a language with no grammar here, or a file past the limit."""
    grammar = grammar_of(path)
    if grammar is None or len(data) > MAX_SOURCE_BYTES:
        return None
    if len(data) > _HOLLOWED_BYTES and not grammar.closures and (found := _without_bodies(grammar, data)):
        return found
    return list(_walk(parse(grammar, data).root_node, grammar, data, "", None, 0))


def _without_bodies(grammar: Grammar, data: bytes) -> list[Definition] | None:
    """Parsing is most of a verdict's cost, and function bodies most of a file. Their indentation gives them away.

    None unless the parse bears the guess out: it has no error, and each blanked stretch lies in a function or value.
    """
    bodies = [found.span(2) for found in _BODY.finditer(data)]
    hollow = bytearray(data)
    for start, end in bodies:
        hollow[start:end] = data[start:end].translate(_BLANK)
    root = parse(grammar, bytes(hollow)).root_node
    if root.has_error:
        return None
    found = list(_walk(root, grammar, data, "", None, 0))
    leaves = [item for item in found if item.kind in ("function", "value")]
    holders = (bisect_right(leaves, start, key=lambda item: item.start) for start, _ in bodies)
    return (
        found if all(at and end <= leaves[at - 1].end for at, (_, end) in zip(holders, bodies, strict=True)) else None
    )


def parse(grammar: Grammar, data: bytes) -> "Tree":
    from tree_sitter import Parser

    # A NUL, even in a string, ends the file for some grammars.
    return Parser(load_language(grammar.module, grammar.entry)).parse(data.replace(b"\0", b" "))


def _walk(
    parent: "Node", grammar: Grammar, data: bytes, scope: str, within: Kind | None, reach: int
) -> Iterator[Definition]:
    if reach > _MAX_REACH or scope.count(".") > _MAX_NESTING:
        return
    prefix = None
    for node in parent.named_children:
        node_type = node.type
        if node_type in _PREFIXES:
            prefix = prefix or node
            continue
        kind = grammar.kinds.get(node_type)
        if kind and (name := _name(node, data)) and (kind := _settled(node, kind, within)):
            whole = _with_wrappers(node)
            first = prefix or whole
            lines = first.start_point[0] + 1, whole.end_point[0] + (whole.end_point[1] > 0)
            yield Definition(scope + name, kind, *lines, first.start_byte, whole.end_byte)
            if kind in ("type", "module") or grammar.closures:
                yield from _walk(node, grammar, data, f"{scope}{name}.", kind, 0)
        elif node.named_child_count and node_type not in _SIGNATURE:
            local = node_type in _FUNCTIONS
            yield from _walk(node, grammar, data, scope, "function" if local else within, reach + 1)
        if not node.is_extra:
            prefix = None


def _settled(node: "Node", kind: Kind, within: Kind | None) -> Kind | None:
    """What a named node defines where it stands. A local variable is no definition."""
    if node.type.endswith("_specifier") and node.child_by_field_name("body") is None:
        return None  # a use of `struct name`
    if kind not in ("value", "field"):
        return kind
    value = node.child_by_field_name("value") or node.child_by_field_name("right")
    if value and value.type in _FUNCTIONS:
        return "function"
    if within == "function":
        return None
    return "field" if within == "type" else kind


def _with_wrappers(node: "Node") -> "Node":
    while (parent := node.parent) and parent.type in _WRAPPERS and parent.type != node.type:
        node = parent
    return node


def _name(node: "Node", data: bytes) -> str | None:
    named = node.child_by_field_name("type") if node.type == "impl_item" else _name_node(node)
    if named is None or named.end_byte - named.start_byte > 300:
        return None
    name = _text(named, data)
    if receiver := node.child_by_field_name("receiver"):  # Go: `func (s *Server) Run`
        name = ".".join([*re.findall(r"\w+", _text(receiver, data))[-1:], name])
    name = _EXPORTS.sub("", name.replace("::", ".").strip("'\"&* "))
    return name if _NAME.fullmatch(name) else None


def _name_node(node: "Node") -> "Node | None":
    named = next(filter(None, map(node.child_by_field_name, _NAME_FIELDS)), None)
    while named and named.type.endswith("declarator"):  # C: the name is at the heart of `*(*name)(int)`
        named = named.child_by_field_name("declarator") or next(iter(named.named_children), None)
    return named


def _text(node: "Node", data: bytes) -> str:
    text, found = data[node.start_byte : node.end_byte].decode(errors="replace"), 1
    while found:
        text, found = _GENERICS.subn("", text)
    return text
