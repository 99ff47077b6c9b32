"""The shape of code that a grammar can parse.

A shape holds the source's own tokens, marks around each operation and each block, and a mark after each statement. The
marks stand for what brackets, indentation, line ends and semicolons said, so those can go where they say nothing more.
Whatever is not named here is kept: a node of an unknown type can make layout look like code, but not the reverse.
"""

from enum import Enum
from typing import TYPE_CHECKING, Union

from vault.source.syntax.dialects import Dialect
from vault.source.syntax.grammars import Grammar, node_types, parse
from vault.source.syntax.scan import Scan, pattern
from vault.source.syntax.shape import CLOSE, END, OPEN, Shape, comment_words, scanned_shape

if TYPE_CHECKING:
    from tree_sitter import Node


class _Aside(Enum):
    """The ends of an annotation or an import."""

    BEGINS = 1
    ENDS = -1


_Part = Union[bytes, _Aside, "Node"]


# Brackets around these say nothing that the marks around them do not.
_OPERATIONS = node_types(
    "binary_operator boolean_operator comparison_operator not_operator unary_operator conditional_expression lambda "
    "named_expression await binary_expression unary_expression ternary_expression assignment_expression "
    "augmented_assignment_expression update_expression await_expression yield_expression arrow_function as_expression "
    "satisfies_expression sequence_expression object cast_expression type_cast_expression reference_expression "
    "range_expression instanceof_expression pointer_expression comma_expression prefix_unary_expression binary unary "
    "conditional union_type intersection_type function_type conditional_type"
)
# Brackets around these say nothing, unless a call, an index or a member follows.
_OPERANDS = node_types(
    "identifier integer float number integer_literal decimal_integer_literal int_literal number_literal true false "
    "none as_pattern "
    "string concatenated_string template_string call call_expression method_invocation invocation_expression attribute "
    "member_expression field_expression selector_expression subscript subscript_expression new_expression list "
    "dictionary set array list_comprehension dictionary_comprehension jsx_element jsx_self_closing_element "
    "parenthesized_expression"
)
_BRACKETED = node_types("parenthesized_expression parenthesized_type parenthesized_statements")
# Python's, whose brackets are optional.
_BARE_LISTS = node_types("tuple expression_list pattern_list tuple_pattern import_from_statement with_clause")
_MARKED = {
    "python": _BARE_LISTS | {"block"},
    "ruby": node_types("argument_list method_parameters block_argument splat_argument exceptions superclass"),
    "rust": node_types("match_arm closure_expression"),
}
# With one entry, a comma makes these a tuple.
_TUPLES = node_types(
    "tuple tuple_pattern subscript type_parameter tuple_expression tuple_type destructured_left_assignment "
    "destructured_parameter"
)
_STRINGS = node_types(
    "string template_string string_literal interpreted_string_literal raw_string_literal char_literal rune_literal "
    "character_literal verbatim_string_literal interpolated_string_expression template_literal_type regex heredoc_body "
    "subshell delimited_symbol bare_string bare_symbol uninterpreted"
)
_IMPORTS = node_types(
    "import_statement import_from_statement future_import_statement import_declaration use_declaration"
)
_LISTING_MACROS = (
    r"(?:\w++::)*(?:vec|format|e?print(?:ln)?|write(?:ln)?|(?:debug_)?assert\w*|matches|panic|unreachable|todo|"
    r"unimplemented|trace|debug|info|warn|error|anyhow|bail|ensure|derive|cfg\w*|allow|serde|arg|command)\Z"
)
_LONGEST_REQUIRE = 2_000
_CLOSERS = (b")", b"]", b"}", b">")


def tree_shape(grammar: Grammar, dialect: Dialect, text: bytes, *, is_member: bool) -> Shape | None:
    """The shape of a file, or of a definition cut out of one. None if it parses nowhere without an error."""
    if grammar.module == "python":
        is_member = text.startswith((b" ", b"\t"))
    for surrounding in (*grammar.surroundings, "@\n") if is_member else ("@\n", *grammar.surroundings):
        before, _, after = surrounding.encode().partition(b"@")
        source = before + text + after
        root = parse(grammar, source)
        if root is None:
            break
        if not root.has_error:
            reader = _TreeReader(grammar, dialect, source)
            return reader.shape(_nodes_within(root, grammar, len(before), len(before) + len(text)))
    return None


def _nodes_within(root: "Node", grammar: Grammar, start: int, end: int) -> list[_Part]:
    """The outermost nodes of the text itself, without its surroundings."""
    parts: list[_Part] = []
    pending = [(root, False)]
    while pending:
        node, is_statement = pending.pop()
        if node.end_byte <= start or node.start_byte >= end:
            continue
        is_inside = start <= node.start_byte and (node.end_byte <= end or is_statement or not node.child_count)
        if not is_inside or node == root or node.type in grammar.sequences:
            pending += [(child, node.type in grammar.sequences) for child in reversed(node.children)]
        elif node.is_extra or not is_statement:
            parts.append(node)
        elif node.is_named and node.type != "empty_statement":
            parts += [node, END]
    return parts


class _TreeReader:
    def __init__(self, grammar: Grammar, dialect: Dialect, source: bytes) -> None:
        self.grammar = grammar
        self.dialect = dialect
        self.source = source
        self._language = "javascript" if grammar.module == "typescript" else grammar.module
        self._marked = _OPERATIONS | _MARKED.get(self._language, frozenset())
        self._comments: list[bytes] = []
        self._listing_macro_end = 0

    def shape(self, parts: list[_Part]) -> Shape:
        code: list[bytes] = []
        annotated: list[bytes] = []
        pending, asides = parts[::-1], 0
        while pending:  # a stack, because code can nest deeper than Python may
            part = pending.pop()
            if isinstance(part, bytes):
                _add(annotated, part)
                if not asides:
                    _add(code, part)
            elif isinstance(part, _Aside):
                asides += part.value
            else:
                pending += reversed(self._parts(part))
        return Shape(_without_last_end(code), _without_last_end(annotated), self._comments)

    def _text(self, node: "Node") -> bytes:
        return self.source[node.start_byte : node.end_byte]

    def _parts(self, node: "Node") -> list[_Part]:
        node_type = node.type
        if node_type.endswith("comment"):
            return self._comment(self._text(node))
        if node_type in _STRINGS and node.is_named:
            return self._string(node)
        if not node.child_count:
            return self._leaf(node)
        if node_type == "jsx_element":
            return self._markup(node)
        if node_type == "expression_statement" and self._is_docstring(node):
            self._comments += comment_words(self._text(node))
            return []
        if node_type == "union_type" and node.named_child_count == 1:  # a `|` before the first of a column
            return [child for child in node.children if child.type != "|"]
        parts = self._children(node)
        if node_type == "tuple_pattern" and self._language == "python" and len(parts) == 1:  # `for (a) in b`
            return parts
        if node_type in self._marked or node_type.startswith("preproc_"):
            parts = [OPEN, *parts, CLOSE]
        return [_Aside.BEGINS, *parts, _Aside.ENDS] if self._is_import(node) else parts

    def _leaf(self, node: "Node") -> list[_Part]:
        text = self._text(node).strip()
        if node.type.startswith("preproc_"):  # a macro's body or an `#else` branch, which the grammar leaves unread
            scanned = scanned_shape(self.dialect, text.replace(b"\\\n", b""))
            self._comments += scanned.comments
            return [OPEN, *scanned.annotated, CLOSE]
        if node.type.startswith("#"):
            return [b"".join(text.split())]
        return [text] if text and node.type != "line_continuation" else []

    def _comment(self, text: bytes) -> list[_Part]:
        """One that instructs the compiler, such as `//go:embed`, is code. The dialect knows them."""
        islands = Scan(self.dialect, text).islands
        if any(is_comment and start == 0 for start, _, is_comment in islands):
            self._comments += comment_words(text)
            return []
        return [text.strip()]

    def _is_docstring(self, statement: "Node") -> bool:
        if self._language != "python" or not pattern(r"[rRuU]?['\"]").match(self.source, statement.start_byte):
            return False
        return [child.type for child in statement.children] == ["string"]

    def _is_import(self, node: "Node") -> bool:
        if node.type in _IMPORTS:
            return not self.source.startswith(b"pub", node.start_byte)  # `pub use` is a part of the interface
        if node.type in ("preproc_include", "using_directive"):
            return True
        if node.type == "if_statement" and pattern(r"if (?:\w++\.)?TYPE_CHECKING:").match(self.source, node.start_byte):
            return node.child_by_field_name("alternative") is None
        may_require = node.type in ("call", "lexical_declaration", "variable_declaration")
        if may_require and node.end_byte - node.start_byte < _LONGEST_REQUIRE:
            text = self._text(node)
            return b"require" in text and bool(pattern(self.dialect.imports).fullmatch(Scan(self.dialect, text).bare))
        return False

    def _children(self, node: "Node") -> list[_Part]:
        children = node.children
        idle = self._idle_tokens(node, [child for child in children if not child.is_extra])
        annotation = self._annotation(node) if node.type in self.grammar.annotations else ()
        is_sequence = node.type in self.grammar.sequences
        parts: list[_Part] = []
        position = node.start_byte
        for child in children:
            # A grammar may keep a token from its tree.
            parts += self.source[position : child.start_byte].replace(b"\\\n", b"").split()
            position = child.end_byte
            if child in idle:
                continue
            if child in annotation:
                parts += [_Aside.BEGINS, child, _Aside.ENDS]
            elif child.type in _BRACKETED or child.type in ("block", "formal_parameters"):
                parts += self._unwrapped(child, node)
            elif node.type == "pair" and child.start_byte == node.start_byte and self._language == "javascript":
                key = pattern(r"""(['"])([A-Za-z_$][\w$]*+)\1""").fullmatch(self._text(child))
                parts.append(key[2] if key else child)
            else:
                parts.append(child)
            if is_sequence and child.is_named and not child.is_extra:
                parts.append(END)
        return [*parts, *self.source[position : node.end_byte].replace(b"\\\n", b"").split()]

    def _idle_tokens(self, node: "Node", children: list["Node"]) -> set["Node"]:
        """The punctuation that formatters add and drop."""
        node_type, language = node.type, self._language
        if node_type in self.grammar.sequences:
            return {child for child in children if child.type in (";", ",", "empty_statement")}
        idle = set()
        if node_type in ("macro_invocation", "attribute") and pattern(_LISTING_MACROS).match(self._text(children[0])):
            self._listing_macro_end = max(self._listing_macro_end, node.end_byte)
        if len(children) > 2 and children[-2].type == "," and self._is_idle_comma(node, children):
            idle.add(children[-2])
        if len(children) > 1:
            last = children[-1]
            if last.type == ";" and language == "javascript":
                idle.add(last)
            if last.type == "," and node_type in ("match_arm", "where_clause", "with_clause"):
                idle.add(last)
        if language == "python" and node_type in _BARE_LISTS and len(children) > 2:
            idle.update(child for child in children if child.type in ("(", ")"))
        return idle

    def _is_idle_comma(self, node: "Node", children: list["Node"]) -> bool:
        types = [child.type for child in children]
        if types[-1].encode() not in _CLOSERS or types[-3] in (",", "(", "[", "<"):  # `[a,,]` and `int[,]`
            return False
        if node.type != "token_tree":
            return node.type not in _TUPLES or types.count(",") > 1
        if node.end_byte > self._listing_macro_end:
            return False
        is_call = bool(pattern(r"[\w!>]").match(self.source, node.start_byte - 1))
        return types[0] != "(" or is_call or (types.count(",") > 1 and "<" not in types and "|" not in types)

    def _annotation(self, node: "Node") -> list["Node"]:
        """The children that give a type. One that holds a call, as `Annotated[int, Field(gt=0)]` does, is code."""
        given = node.child_by_field_name("return_type") or node.child_by_field_name("type")
        if given is None or pattern(r"\w\(").search(self._text(given)):
            return []
        if self._language != "python":
            return [given]
        sign = [child for child in node.children if child.type in (":", "->") and child.end_byte <= given.start_byte]
        return [*sign[-1:], given]

    def _unwrapped(self, node: "Node", parent: "Node") -> list[_Part]:
        """The content of brackets that say nothing, or else the node."""
        content = [child for child in node.named_children if not child.is_extra]
        if len(content) == 1 and self._has_idle_brackets(node, content[0], parent):
            return list(node.named_children)
        return [node]

    def _has_idle_brackets(self, node: "Node", content: "Node", parent: "Node") -> bool:
        if node.type == "block":  # Rust: `=> { x }` and `|a| { x }`
            is_value = not content.type.endswith(("_declaration", "_item")) and not self._text(content).endswith(b";")
            return self._language == "rust" and parent.type in ("match_arm", "closure_expression") and is_value
        if node.type == "formal_parameters":  # `(a) => …`
            return parent.type == "arrow_function" and bool(pattern(r"[\w$]++").fullmatch(self._text(content)))
        if self._language in ("c", "cpp") and parent.type in ("argument_list", "decltype"):
            return False  # a macro's argument keeps its brackets
        if content.type in _OPERATIONS:
            return True
        is_first_of_several = parent.start_byte == node.start_byte and parent.end_byte > node.end_byte
        is_continued = is_first_of_several and parent.type not in _OPERATIONS
        return content.type in _OPERANDS and not is_continued and parent.type != "new_expression"

    def _string(self, node: "Node") -> list[_Part]:
        """Exact, but for a choice of quotes that means nothing, and the layout of code inside it."""
        text = self._text(node)
        opening = pattern(r"""([A-Za-z]{0,2})('''|\"\"\"|'|"|`)""").match(text)
        if opening is None or not self._has_free_quotes(text):
            return [text]
        prefix, quote = bytes(sorted(opening[1].lower().replace(b"u", b""))), opening[2]
        is_raw = b"r" in prefix or quote == b"`"  # a template's tag can see its backslashes
        parts: list[_Part] = [prefix + (b"`" if quote == b"`" else b'"')]
        position = node.start_byte + opening.end()
        for child in node.named_children:
            if child.type in ("interpolation", "template_substitution") and not self._prints_itself(child):
                parts += [_unquoted(self.source[position : child.start_byte], is_raw), child]
                position = child.end_byte
        return [*parts, _unquoted(self.source[position : node.end_byte - len(quote)], is_raw)]

    def _has_free_quotes(self, text: bytes) -> bool:
        if self._language == "ruby":
            return not pattern(r"\\|\#[{$@]|\A`").search(text)
        return self._language in ("python", "javascript")

    def _prints_itself(self, interpolation: "Node") -> bool:
        """In `f"{a = }"` and `f"{a: >4}"`, spaces are part of what is printed."""
        return any(child.type in ("=", "format_specifier") for child in interpolation.children)

    def _markup(self, element: "Node") -> list[_Part]:
        """In JSX, white space counts unless it holds a line's end. `{" "}` is a space."""
        parts: list[_Part] = []
        position, said = element.start_byte, b""
        for child in element.children:
            if child.type in ("jsx_text", "html_character_reference"):
                continue
            written = pattern(r"\A\s*?\n\s*+|(?<!\s)\s*?\n\s*+\Z").sub(b"", self.source[position : child.start_byte])
            said += pattern(r"(?<!\s)[ \t]*+\n\s*+").sub(b" ", written)
            position = child.end_byte
            if child.end_byte - child.start_byte == 5 and self._text(child) in (b'{" "}', b"{' '}"):
                said += b" "
            else:
                parts += [b">" + said, child]
                said = b""
        return parts


def _unquoted(content: bytes, is_raw: bool) -> bytes:
    """The text of a string, in which a quote is the same whether it is escaped or not."""
    if not is_raw and b"\\" in content:
        content = pattern(r"""\\(['"])|(\\.)""").sub(rb"\1\2", content)
    return b'"' + content


def _add(tokens: list[bytes], token: bytes) -> None:
    """A statement that left no token, as a docstring does, leaves no mark either."""
    if token != END or (tokens and tokens[-1] not in (END, OPEN, b"{")):
        tokens.append(token)


def _without_last_end(tokens: list[bytes]) -> list[bytes]:
    return tokens[:-1] if tokens[-1:] == [END] else tokens
