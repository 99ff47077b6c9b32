"""The languages whose definitions are known, and which nodes of each grammar are definitions.

The grammars' own `tags.scm` queries are too uneven to use: some miss classes, and some leave out a function's body.
"""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Language

Kind = Literal["function", "type", "module", "value", "field"]


class Grammar(NamedTuple):
    module: str
    kinds: Mapping[str, Kind]  # by node type
    entry: str = "language"
    closures: bool = False  # functions inside functions are how programs are structured


def _kinds(**types: str) -> dict[str, Kind]:
    kinds: tuple[Kind, ...] = ("function", "type", "module", "value", "field")
    return {node: kind for kind in kinds for node in types.get(kind, "").split()}


_PYTHON = _kinds(function="function_definition", type="class_definition type_alias_statement", value="assignment")
_SCRIPT = _kinds(
    function="function_declaration generator_function_declaration function_signature method_definition "
    "method_signature abstract_method_signature",
    type="class_declaration abstract_class_declaration interface_declaration type_alias_declaration enum_declaration",
    module="internal_module module",
    value="variable_declarator assignment_expression",
    field="field_definition public_field_definition property_signature enum_assignment pair",
)
_GO = _kinds(
    function="function_declaration method_declaration method_elem",
    type="type_spec type_alias",
    value="const_spec var_spec",
    field="field_declaration",
)
_RUST = _kinds(
    function="function_item function_signature_item macro_definition",
    type="struct_item enum_item union_item trait_item type_item impl_item",
    module="mod_item",
    value="const_item static_item",
    field="field_declaration enum_variant",
)
_JAVA = _kinds(
    function="method_declaration constructor_declaration compact_constructor_declaration",
    type="class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration",
    field="variable_declarator enum_constant annotation_type_element_declaration",
)
_C = _kinds(
    function="function_definition preproc_function_def",
    type="struct_specifier union_specifier enum_specifier class_specifier type_definition alias_declaration "
    "concept_definition",
    module="namespace_definition",
    value="declaration preproc_def",
    field="field_declaration enumerator",
)
_C_SHARP = _kinds(
    function="method_declaration constructor_declaration delegate_declaration",
    type="class_declaration struct_declaration interface_declaration enum_declaration record_declaration",
    module="namespace_declaration",
    field="property_declaration event_declaration variable_declarator enum_member_declaration",
)
_RUBY = _kinds(function="method singleton_method", type="class", module="module", value="assignment")

_GRAMMARS = {
    suffix: grammar
    for suffixes, grammar in {
        "py pyi pyw": Grammar("python", _PYTHON, closures=True),
        "js jsx mjs cjs": Grammar("javascript", _SCRIPT, closures=True),
        "ts mts cts": Grammar("typescript", _SCRIPT, "language_typescript", closures=True),
        "tsx": Grammar("typescript", _SCRIPT, "language_tsx", closures=True),
        "go": Grammar("go", _GO),
        "rs": Grammar("rust", _RUST),
        "java": Grammar("java", _JAVA),
        "c": Grammar("c", _C),
        "h cc cpp cxx c++ hh hpp hxx ipp": Grammar("cpp", _C),
        "cs": Grammar("c_sharp", _C_SHARP),
        "rb rake": Grammar("ruby", _RUBY),
    }.items()
    for suffix in suffixes.split()
}


def suffix_of(path: str) -> str:
    _, dot, suffix = path.rpartition("/")[2].rpartition(".")
    return suffix.lower() if dot else ""


def grammar_of(path: str) -> Grammar | None:
    return _GRAMMARS.get(suffix_of(path))


@cache
def load_language(module: str, entry: str) -> "Language":
    from tree_sitter import Language

    return Language(getattr(import_module(f"tree_sitter_{module}"), entry)())
