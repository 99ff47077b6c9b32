"""What a statement declares, judged by the habits that languages share and with no grammar."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from vault.source.syntax.grammars import Kind
from vault.source.syntax.scan import ANNOTATIONS, Scan, pattern

# What a statement stands in. "header" is the `(…)` after a type's name, and "list" the `{…}` or `[…]` of a value.
Context = Literal["file", "type", "header", "list", "function"]

_KEYWORDS: dict[Kind, str] = {
    "function": "def defp defmacro defmacrop defguard defguardp defdelegate fn fun func function macro method proc "
    "procedure rpc sub subroutine",
    "type": "actor class contract defprotocol enum extension impl interface message mixin newtype object protocol "
    "record service struct trait type typealias union",
    "module": "defmodule module namespace",
    "value": "const let local ref static val var",
}
_KIND_OF = {word.encode(): kind for kind, words in _KEYWORDS.items() for word in words.split()}
_KEYWORD = "|".join(" ".join(_KEYWORDS.values()).split())

_WORD = r"[A-Za-z_\x80-\xff][\w\x80-\xff]*+"
_NAME = rf"\$?{_WORD}(?:[?!](?!=))?"
_PATH = rf"(?:{_WORD}(?:\.|::)(?=\w))*+{_NAME}"
_KEY = r'(?:"++|[\w\x80-\xff$@][\w\x80-\xff.$@/-]*+)'
_MODIFIER = rf'(?:{_WORD}(?:\( *+\)|\[ *+\])?|"++)[ \t]++'
_TYPE = rf"[?]?{_WORD}(?:[.:\\|]++{_WORD}|< *+>|\[ *+\]|\( *+\))*+[?*&]*+[ \t*&]++"

# These begin a statement that does something, and declares nothing.
_CONTROL = (
    r"(?:if|else|elif|elsif|unless|for|foreach|while|until|do|then|switch|when|guard|try|catch|finally|return|yield|"
    r"await|throw|raise|new|delete|import|from|using|use|package|include|require|assert|echo|print|defer|with|end|"
    r"friend|goto|break|continue)\b(?![ \t]*+[:=][^:=])"
)
_BY_KEYWORD = (
    rf"(?:<\?php )?{ANNOTATIONS}(?:{_MODIFIER}){{0,6}}?(?P<keyword>{_KEYWORD})(?:\*|[ \t]*+< *+>)?[ \t]++[&*]?"
    rf"(?!(?:{_KEYWORD}|mut|rec)[ \t]++\w)(?:{_WORD}(?:< *+>\??|\?)\.)?"
    rf"(?P<name>(?:(?<=function )[\w.]++:)?{_PATH}|(?<=fun )\"++)"
)
_AFTER_TYPE_NAME = r"[ \t]*+(?:[^\w\s*&>]|$|(?:extends|implements|with|on|where|do|final|is|private|internal|\w*+\()\b)"
_SQL_OBJECT = (
    r"(?i)(?:create\s++(?:\w++\s++){0,3}?|alter\s++(?=table))"
    r"(?P<keyword>table|view|index|function|procedure|trigger|type|sequence|schema|domain|policy)\s++"
    r'(?:concurrently\s++)?(?:if\s++(?:not\s++)?exists\s++)?(?:only\s++)?(?!on\b)(?P<name>[\w."@]++)'
)
_SQL_COLUMN = r'(?i)(?!(?:constraint|primary|foreign|unique|check|index|like|exclude)\b)(?P<name>\w++|"++)\s++\w'
_VALUE_IS = {
    "function": r"=\s*+(?:async\s++)?(?:(?:function|fn|lambda)\b|(?:\( *+\)(?::[^=]*+)?|\w++)\s*+=>)",
    "type": r"=\s*+(?:(?:extern|packed)\s++)?(?:struct|enum|union|opaque|error|class)\b(?!\.)",
}


class Declaration(NamedTuple):
    name: str
    kind: Kind


class _Habit(NamedTuple):
    """One way to declare. The group `name` may hold several names with commas."""

    kind: Kind
    styles: str  # of the dialects that have it, with commas
    contexts: str
    pattern: str


_CODE = "keywords,names first,types first,script,any"
_ANYWHERE = "file type header list function"
_OPENS = r"\s*+(?:\{|=>|->|:|(?:async|const|throws|override|noexcept)\b)"
_HABITS = (
    _Habit("function", "keywords", "type", rf"{ANNOTATIONS}(?:{_MODIFIER})*?(?P<name>init|constructor)\??[(<]"),
    _Habit("field", _CODE, "type", rf"(?:indirect )?case (?P<name>{_NAME}(?:\( *+\))?(?:, *{_NAME})*+)\s*+(?:[=;]|\Z)"),
    # Macros that take a symbol: `attr_reader :a, :b`, `scope :active, -> {}`, `task :build do`.
    _Habit(
        "field",
        "keywords",
        "file type",
        r"(?:[cm]?attr(?:_\w++|ibute)?|has_\w++|belongs_to|embeds_\w++|field|enum|option|property|delegate|"
        rf"def(?:struct|exception))[ (](?P<name>:{_NAME}(?:,\s*+:{_NAME}(?!, default))*+)",
    ),
    _Habit("function", "keywords", "file type", rf"(?:scope|define_\w++|alias(?:_method)?|task)[ (]:(?P<name>{_NAME})"),
    _Habit("function", "keywords", "file", rf"(?!before|after){_WORD} :(?P<name>{_NAME})[^\n]* do\b"),
    # An Elixir module's types, callbacks and constants: `@type t :: …` and `@timeout 5_000`.
    _Habit("field", "keywords", "type", rf"@(?:typep?|opaque|callback) (?P<name>{_NAME})"),
    _Habit("value", "keywords", "type", r'@(?!impl|spec|derive|behaviour|doc)(?P<name>[a-z]\w*+) ++[\d"\[{%:~(tf]'),
    _Habit("function", "script", "file type list", r"function (?P<name>[\w:.-]++)|(?P<other>[\w:.-]++) ?\(\)\s*+[{(]"),
    _Habit("function", "types first", "file type", rf"{ANNOTATIONS}(?:{_TYPE})*?get (?P<name>{_NAME})\s*+[={{;a]"),
    _Habit("function", "types first,any", "file type", rf"{ANNOTATIONS}(?:{_TYPE})+?(?P<name>{_PATH})(?:< *+>)? ?\("),
    _Habit("function", "types first", "type", rf"{ANNOTATIONS}(?P<name>(?=[_A-Z][^(]*[a-z]){_PATH})\( *+\)"),
    _Habit(
        "function",
        "script,any",
        "file type list",
        rf"{ANNOTATIONS}(?:(?:async|static|get|set|public|private) )*+(?P<name>{_NAME})(?:< *+>)? ?\( *+\){_OPENS}",
    ),
    _Habit("value", "keywords,script,any", "file type", rf"(?P<name>{_PATH}(?:, *+\*?{_PATH})++)\s*+:?=(?![=>~])"),
    _Habit("value", _CODE, "file type header", rf"{ANNOTATIONS}(?:{_MODIFIER})*?(?P<name>{_NAME})\??: *+[^\s:]"),
    _Habit("value", _CODE, "file type", rf"{ANNOTATIONS}(?:-\w++ |{_TYPE})*?(?P<name>{_PATH}) *+(?::|<-)?=(?![=>~])"),
    _Habit("value", "keywords", "type", rf"{ANNOTATIONS}(?:{_TYPE})++(?P<name>\${_WORD})"),
    _Habit("value", "types first,any", "type header", rf"{ANNOTATIONS}(?:{_TYPE})+?(?P<name>{_NAME})\s*+(?:[=;]|\Z)"),
    _Habit("field", "script,keywords,any", "list", rf"\.?(?P<name>{_NAME}|\"++) *+(?::(?!:)|=>?(?!=))"),
    # Any other word that names what it opens: `resource "bucket" "logs" {`, `server {`, `foo :: Int`.
    _Habit("value", "any", "file", rf"(?P<name>{_NAME}) ++::|(?:ARG|ENV|set) (?P<other>{_NAME})"),
    _Habit("type", "any", "file type", rf'(?:(?:{_WORD}|"++) ++){{0,3}}[.#]?(?P<name>{_KEY})\s*+\{{'),
    _Habit("function", "any", "file type", rf"{_WORD} (?P<name>{_NAME})[^\n]*+\n"),
    _Habit("value", "targets", "file", rf"(?:export |override |alias )?(?P<name>{_KEY})[ \t]*+(?:[?+!]|:{{1,3}})?="),
    _Habit("function", "targets", "file", r"define (?P<name>[\w.-]++)|@?(?P<other>\w[\w./-]*+)[^\n:]*+:(?!=)"),
    _Habit("value", "keys", _ANYWHERE, rf"(?:export )?(?P<name>{_KEY}(?:[ .:]{_KEY})*+)[ \t]*+(?:=|:)"),
)
# These are read with what their brackets hold.
_BRACKETED_HABITS = (
    _Habit("type", "keys", "file", r'\[\[?(?P<name>[\w." :-]++)\]\]?[ \t]*+$'),
    _Habit("function", "any", "file", r"\(def[\w-]*+ ++\(?(?:\^\S++ )?(?P<name>[\w*+!?<>=-]++)"),
    _Habit("function", "keywords", "file type", rf"define_\w++\(:(?P<name>{_NAME})"),
    _Habit("field", "keywords", "type", rf"(?:field|attr_\w++)\(:(?P<name>{_NAME})"),
)
_BARE_MEMBER = rf"{ANNOTATIONS}(?!(?:_|static|init|deinit)\b)(?P<name>{_WORD})\s*+(?:\( *+\)\s*+)?(?:\{{ *+\}})?;?\Z"


def declared(scan: Scan, start: int, flat: bytes, context: Context, *, listed: bool) -> list[Declaration]:
    """What the statement at `start` declares. `flat` is its flat text, and `listed` says that it is in brackets."""
    found = list(_declared(scan, start, flat, context, listed))
    if context == "function":
        return [item for item in found if item.kind == "function"]
    if context == "file":
        return found
    return [item._replace(kind="field") if item.kind == "value" else item for item in found]


def _declared(scan: Scan, start: int, flat: bytes, context: Context, listed: bool) -> Iterator[Declaration]:
    style = scan.dialect.style
    if style in _CODE and not scan.dialect.terminated and pattern(_CONTROL).match(flat):
        return
    matched = _by_keyword(scan, flat, context) if style in _CODE else None
    if not matched and listed and context == "type" and style in _CODE and (bare := pattern(_BARE_MEMBER).match(flat)):
        is_call = style == "types first" and flat.endswith(b");") and not bare["name"].isupper()
        matched = None if is_call else (bare, "field")
    matched = matched or _by_habit(_BRACKETED_HABITS, style, context, scan.bare[start : start + min(len(flat), 300)])
    if not matched and not scan.dialect.terminated:
        matched = _by_habit(_HABITS, style, context, flat)
    if matched:
        found, kind = matched
        group = "name" if found["name"] else "other"
        if kind == "value":
            kind = _kind_of_value(flat, found.end(group))
        for name in _names(scan.text(start + found.start(group), start + found.end(group))):
            yield Declaration(name.replace(":", ".") if style == "keywords" else name, kind)  # Lua's `Cart:add`


def _by_keyword(scan: Scan, flat: bytes, context: Context) -> tuple[re.Match[bytes], Kind] | None:
    if scan.dialect.terminated:
        if context != "file":
            column = pattern(_SQL_COLUMN).match(flat) if context in ("header", "type") else None
            return (column, "field") if column else None
        found = pattern(_SQL_OBJECT).match(flat)
        if found is None:
            return None
        return found, "type" if found["keyword"].lower() in (b"table", b"type") else "function"
    found = pattern(_BY_KEYWORD).match(flat)
    if found is None:
        return None
    kind = _KIND_OF[found["keyword"]]
    # In `const int limit` and `struct point origin`, the word after the keyword is a type.
    if kind == "value" and scan.dialect.style == "types first":
        return None
    if kind == "value" and pattern(r"[ \t]++(?!by\b)[\w$]|\(").match(flat, found.end()):
        return None
    if kind == "type" and not pattern(_AFTER_TYPE_NAME).match(flat, found.end()):
        return None
    if kind == "type" and scan.dialect.style != "keywords" and flat[found.end() :] in (b"", b";"):
        return None  # `class Cart;` only announces it, and `type Cart` is in a list of imports
    return found, kind


def _by_habit(
    habits: tuple[_Habit, ...], style: str, context: Context, text: bytes
) -> tuple[re.Match[bytes], Kind] | None:
    for habit in habits:
        if style in habit.styles and context in habit.contexts and (found := pattern(habit.pattern).match(text)):
            return found, habit.kind
    return None


def _kind_of_value(flat: bytes, name_end: int) -> Kind:
    sign = flat.find(b"=", name_end)
    if sign >= 0 and pattern(_VALUE_IS["function"]).match(flat, sign):
        return "function"
    if sign >= 0 and pattern(_VALUE_IS["type"]).match(flat, sign):
        return "type"
    return "value"


def _names(text: str) -> list[str]:
    is_quoted = text.startswith(('"', "'", "`"))
    parts = [text] if is_quoted else re.sub(r"\(.*\)", "", text, flags=re.DOTALL).split(",")
    names = (re.sub(r"[\"'`]", "", part).strip().lstrip(":*$").replace("::", ".") for part in parts)
    return [name.removeprefix("self.") for name in names if 0 < len(name) <= 300]
