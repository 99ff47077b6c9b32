"""The definitions in a syntax tree."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from vault.source.syntax.grammars import Grammar, Kind

if TYPE_CHECKING:
    from tree_sitter import Node

MAX_NESTING = 20  # of definitions
_MAX_REACH = 7  # syntax levels between a definition and one inside it
_LONGEST_NAME = 300

# Nodes that belong to the one definition that they hold: decorators, `export`, `const`, a field's type.
_WRAPPERS = frozenset(
    {"decorated_definition", "export_statement", "template_declaration", "ambient_declaration", "field_declaration"}
    | {"lexical_declaration", "variable_declaration", "constant_declaration", "event_field_declaration"}
)
_GROUPS = frozenset({"const_declaration", "var_declaration", "type_declaration"})  # Go's, which may hold just one
_PREFIXES = frozenset({"attribute_item", "decorator"})  # siblings that belong to the definition after them
_FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
_SIGNATURE = frozenset({"parameters", "formal_parameters", "type_parameters", "string", "template_string"})
# These may repeat the name that they are given, as in `const f = function f()` and `typedef struct s {} s`.
_ECHOES = _FUNCTIONS | {"class", "struct_specifier", "union_specifier", "enum_specifier"}
_NAME_FIELDS = ("name", "declarator", "left", "key", "property")
_GENERICS = re.compile(r"<[^<>]*>|\[[^\[\]]*\]")
_NAME = re.compile(r"(?:[\w$#~]+\.)*(?:[\w$#~]+[?!=]?|operator\W{1,3})")
_EXPORTS = re.compile(r"^(?:module\.)?exports\.|(?<=\.)prototype\.")


class Definition(NamedTuple):
    """A named part of a file. `name` is qualified with dots by those around it, and may repeat, as overloads do."""

    name: str
    kind: Kind
    first_line: int
    last_line: int
    start: int  # in bytes
    end: int
    guessed: bool = False  # no grammar knows it: it is the block that its name seems to open
    reusable: bool = False  # the outline of another version of the file may take it over

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def owner(self) -> str:
        return self.name.rpartition(".")[0]


def in_order(definitions: Iterable[Definition]) -> list[Definition]:
    """In the file's order, with outer ones first."""
    return sorted(definitions, key=lambda item: (item.start, -item.end))


class _Place(NamedTuple):
    """Where in the tree the search is."""

    scope: str = ""  # the name of the definition around it, and a dot
    within: Kind | None = None
    reach: int = 0
    wrapper: "Node | None" = None


def definitions_in(root: "Node", grammar: Grammar, data: bytes) -> list[Definition]:
    """In the file's order, with outer ones before those inside them."""
    search = _Search(grammar, data)
    search.among_children(root, _Place())
    return search.found


class _Search:
    def __init__(self, grammar: Grammar, data: bytes) -> None:
        self.grammar = grammar
        self.data = data
        self.found: list[Definition] = []

    def among_children(self, parent: "Node", place: _Place) -> None:
        if place.reach > _MAX_REACH or place.scope.count(".") > MAX_NESTING:
            return
        prefix = None
        for node in parent.named_children:
            node_type = node.type
            if node_type in _PREFIXES:
                prefix = prefix or node
            elif node_type == "heredoc_body":
                self._take_in(node)
            elif not node.is_extra:
                named = node_type in self.grammar.kinds and self._define(node, prefix, place)
                if not named and node.named_child_count and node_type not in _SIGNATURE:
                    self.among_children(node, _below(node, place))
                prefix = None
            elif node.is_error:
                self.among_children(node, _below(node, place))

    def _define(self, node: "Node", prefix: "Node | None", place: _Place) -> bool:
        names = self._names(node)
        kind = _settled(node, self.grammar.kinds[node.type], place.within) if names else None
        if kind is None or (node.type in _ECHOES and f".{place.scope}".endswith(f".{names[0]}.")):
            return False
        whole = place.wrapper or node
        first = prefix or whole
        (first_row, _), (last_row, last_column) = first.start_point, whole.end_point
        last_line = last_row + 1 if last_column else last_row
        for name in names:
            self.found.append(
                Definition(place.scope + name, kind, first_row + 1, last_line, first.start_byte, whole.end_byte)
            )
        if kind in ("type", "module") or self.grammar.closures:
            self.among_children(node, _Place(f"{place.scope}{names[0]}.", kind))
        return True

    def _take_in(self, here_document: "Node") -> None:
        """Its text lies after the end of the node that opens it, as in Ruby's `QUERY = <<~SQL`."""
        (first_row, _), (last_row, _) = here_document.start_point, here_document.end_point
        last = self.found[-1] if self.found else None
        if last and last.last_line == first_row + 1 and b"<<" in self.data[last.start : last.end]:
            self.found[-1] = last._replace(last_line=last_row + 1, end=here_document.end_byte)

    def _names(self, node: "Node") -> list[str]:
        """More than one for Go's `const A, B = 1, 2` and C's `int a, b`."""
        for field in ("type",) if node.type == "impl_item" else _NAME_FIELDS:
            if named := node.children_by_field_name(field):
                names = [self._text(_heart(item)) for item in named]
                break
        else:
            return []
        if receiver := node.child_by_field_name("receiver"):  # Go: `func (s *Server) Run`
            owner = re.findall(r"\w+", self._text(receiver))[-1:]
            names = [".".join([*owner, name]) for name in names]
        return [name for name in names if name.isidentifier() or _NAME.fullmatch(name)]

    def _text(self, node: "Node") -> str:
        if node.end_byte - node.start_byte > _LONGEST_NAME:
            return ""
        text = self.data[node.start_byte : node.end_byte].decode(errors="replace")
        if text.isidentifier():
            return text
        while _GENERICS.search(text):
            text = _GENERICS.sub("", text)
        return _EXPORTS.sub("", text.replace("::", ".").strip("'\"&* "))


def _below(node: "Node", place: _Place) -> _Place:
    """The place of the children of a node that defines nothing."""
    is_alone = node.type in _GROUPS and node.child_count == 2 and node.children[1].type.endswith(("_spec", "_alias"))
    if node.type in _WRAPPERS or is_alone:
        return _Place(place.scope, place.within, place.reach, place.wrapper or node)
    return _Place(place.scope, "function" if node.type in _FUNCTIONS else place.within, place.reach + 1)


def _settled(node: "Node", kind: Kind, within: Kind | None) -> Kind | None:
    """What a named node defines where it stands. A local variable is no definition."""
    if kind not in ("value", "field"):
        is_use = node.type.endswith("_specifier") and node.child_by_field_name("body") is None  # `struct name x`
        return None if is_use else kind
    value = node.child_by_field_name("value") or node.child_by_field_name("right")
    if (value and value.type in _FUNCTIONS) or _is_prototype(node):
        return "function"
    if value and value.type == "class":
        return "type"
    if within == "function":
        return None
    return "field" if within == "type" else kind


def _inner(declarator: "Node") -> "Node | None":
    return declarator.child_by_field_name("declarator") or next(iter(declarator.named_children), None)


def _heart(node: "Node") -> "Node":
    """In C, the name is at the heart of `*(*name)(int)`."""
    while node.type.endswith("declarator") and (inner := _inner(node)):
        node = inner
    return node


def _is_prototype(node: "Node") -> bool:
    declarator = node.child_by_field_name("declarator")
    while declarator and declarator.type in ("pointer_declarator", "reference_declarator"):
        declarator = _inner(declarator)
    if declarator is None or declarator.type != "function_declarator":
        return False
    name = _inner(declarator)
    return name is not None and name.type != "parenthesized_declarator"
