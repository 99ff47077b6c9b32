"""The languages that are parsed, and what the nodes of each grammar mean to us.

The grammars' own `tags.scm` queries are too uneven to use: some miss classes, and some leave out a function's body.

Every other language has its blocks guessed, and gets no grammar. Those of Kotlin, Swift, Scala, PHP, Zig, Lua and shell
would add 18 MB to the 18 MB that these take. On a well-known repository in each of the seven, the guess gives the name
and the last line of 98% to 100% of the functions and types that the grammar finds; most of the rest are operators. What
a grammar would add is that a change of brackets or quotes alone counted as layout, where it counts as code.
"""

import time
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Literal, NamedTuple

from vault.source.syntax.dialects import suffix_of
from vault.source.syntax.scan import pattern

if TYPE_CHECKING:
    from tree_sitter import Language, Node

Kind = Literal["function", "type", "module", "value", "field"]

_CHUNK_BYTES = 2048
_LEAST_SECONDS = 0.5  # of processor time, for one parse
_SECONDS_PER_BYTE = 4e-6
_EXPORT_MACRO = r"(class |struct )([A-Z][A-Z\d_]++)(?= \w++\s*+(?:final\b|:(?!:)|\{))"


class Grammar(NamedTuple):
    module: str
    kinds: Mapping[str, Kind]  # by node type
    surroundings: tuple[str, ...]  # where a member can stand, at the `@`, so that it can be parsed out of its file
    entry: str = "language"
    closures: bool = False  # functions inside functions are how programs are structured
    sequences: frozenset[str] = frozenset()  # nodes whose children a line's end or a `;` separates alike
    annotations: frozenset[str] = frozenset()  # nodes whose types the running program does without
    unordered: bool = False  # the order of definitions with one name has no meaning


def _kinds(**types: str) -> dict[str, Kind]:
    kinds: tuple[Kind, ...] = ("function", "type", "module", "value", "field")
    return {node: kind for kind in kinds for node in types.get(kind, "").split()}


def node_types(types: str) -> frozenset[str]:
    return frozenset(types.split())


_PYTHON = Grammar(
    "python",
    _kinds(function="function_definition", type="class_definition type_alias_statement", value="assignment"),
    ("if 1:\n@",),
    closures=True,
    sequences=node_types("module block"),
    annotations=node_types("function_definition typed_parameter typed_default_parameter assignment"),
)
_JAVASCRIPT = Grammar(
    "javascript",
    _kinds(
        function="function_declaration generator_function_declaration function_signature method_definition "
        "method_signature abstract_method_signature function_expression generator_function",
        type="class_declaration abstract_class_declaration interface_declaration type_alias_declaration "
        "enum_declaration class",
        module="internal_module module",
        value="variable_declarator assignment_expression",
        field="field_definition public_field_definition property_signature enum_assignment pair",
    ),
    ("class _ {\n@\n}", "_ = {\n@\n}"),
    closures=True,
    sequences=node_types("program statement_block class_body switch_case switch_default interface_body object_type"),
)
# A signature's types are what a TypeScript page restates, so only a variable's type counts as an annotation.
_TYPESCRIPT = _JAVASCRIPT._replace(
    module="typescript",
    entry="language_typescript",
    surroundings=(*_JAVASCRIPT.surroundings, "interface _ {\n@\n}"),
    annotations=node_types("variable_declarator"),
)
_GO = Grammar(
    "go",
    _kinds(
        function="function_declaration method_declaration method_elem",
        type="type_spec type_alias",
        value="const_spec var_spec",
        field="field_declaration",
    ),
    ("type _ struct {\n@\n}", "type _ interface {\n@\n}", "type @\n", "var @\n"),
    sequences=node_types("source_file block statement_list field_declaration_list interface_type"),
    unordered=True,
)
_RUST = Grammar(
    "rust",
    _kinds(
        function="function_item function_signature_item macro_definition",
        type="struct_item enum_item union_item trait_item type_item impl_item",
        module="mod_item",
        value="const_item static_item",
        field="field_declaration enum_variant associated_type",
    ),
    ("impl _A {\n@\n}", "struct _A {\n@\n}", "enum _A {\n@\n}"),
    unordered=True,
)
_JAVA = Grammar(
    "java",
    _kinds(
        function="method_declaration constructor_declaration compact_constructor_declaration",
        type="class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration",
        field="variable_declarator enum_constant annotation_type_element_declaration",
    ),
    ("class A {\n@\n}", "enum A {\n@\n}"),
    unordered=True,
)
_C = Grammar(
    "c",
    _kinds(
        function="function_definition preproc_function_def",
        type="struct_specifier union_specifier enum_specifier class_specifier type_definition alias_declaration "
        "concept_definition",
        module="namespace_definition",
        value="declaration preproc_def",
        field="field_declaration enumerator",
    ),
    ("struct _ {\n@\n};", "enum _ {\n@\n};", "@;"),
)
_C_SHARP = Grammar(
    "c_sharp",
    _kinds(
        function="method_declaration constructor_declaration delegate_declaration",
        type="class_declaration struct_declaration interface_declaration enum_declaration record_declaration",
        module="namespace_declaration",
        field="property_declaration event_declaration variable_declarator enum_member_declaration",
    ),
    ("class _ {\n@\n}", "enum _ {\n@\n}"),
    unordered=True,
)
_RUBY = Grammar(
    "ruby",
    _kinds(function="method singleton_method", type="class", module="module", value="assignment"),
    (),
    sequences=node_types("program body_statement block_body then else do begin ensure parenthesized_statements"),
)

_GRAMMARS = {
    suffix: grammar
    for suffixes, grammar in {
        "py pyi pyw": _PYTHON,
        "js jsx mjs cjs": _JAVASCRIPT,
        "ts mts cts": _TYPESCRIPT,
        "tsx": _TYPESCRIPT._replace(entry="language_tsx"),
        "go": _GO,
        "rs": _RUST,
        "java": _JAVA,
        "c": _C,
        "h cc cpp cxx c++ hh hpp hxx ipp": _C._replace(module="cpp"),
        "cs": _C_SHARP,
        "rb rake": _RUBY,
    }.items()
    for suffix in suffixes.split()
}


def grammar_of(path: str) -> Grammar | None:
    return _GRAMMARS.get(suffix_of(path))


def parse(grammar: Grammar, data: bytes) -> "Node | None":
    """The root of the syntax tree. None if it takes many times longer than any real code of that size does.

    Recovering from errors can take quadratic time. So the parser is fed in chunks, and starved once its time is up.
    """
    from tree_sitter import Parser

    parser = Parser(_language(grammar.module, grammar.entry))
    data = data.replace(b"\0", b" ")  # a NUL, even in a string, ends the file for some grammars
    if grammar.module == "cpp":  # or `class EXPORTED Cart {` is read as a function
        data = pattern(_EXPORT_MACRO).sub(lambda found: found[1] + b" " * len(found[2]), data)
    deadline = time.thread_time() + _LEAST_SECONDS + len(data) * _SECONDS_PER_BYTE

    def chunk(start: int, _: object) -> bytes:
        return data[start : start + _CHUNK_BYTES] if time.thread_time() < deadline else b""

    root = parser.parse(chunk).root_node
    return root if time.thread_time() < deadline else None


@cache
def _language(module: str, entry: str) -> "Language":
    from tree_sitter import Language

    return Language(getattr(import_module(f"tree_sitter_{module}"), entry)())
