"""How each language writes its comments, strings and declarations, which is enough to read it with no grammar.

The patterns are regular expressions in which `.` takes line ends too. A string with no end runs as far as it can, so
that no pattern goes over the same text again and again, and what is misread is compared exactly.
"""

from typing import Literal, NamedTuple

# Which white space has a meaning. Each keeps more than the one before it.
Spacing = Literal[
    "free",  # none
    "lines",  # a line's end
    "words",  # also whether there is a space at all
    "indented",  # also the depth of a line, and every space inside it
    "exact",  # all of it, and the comments are only a guess
]
Style = Literal[
    "keywords",  # fun add(n: Int)
    "names first",  # func add(n int)
    "types first",  # int add(int n)
    "script",  # add(n) {
    "keys",  # add: 1
    "targets",  # add: build
    "any",
    "prose",
]


class Dialect(NamedTuple):
    comments: tuple[str, ...]
    strings: tuple[str, ...]
    spacing: Spacing
    style: Style
    imports: str = "(?!)"  # a whole statement
    own_field: str | None = None  # what stands before the name of a field that a method sets
    goes_on: str | None = None  # the start of a line that belongs to the statement above, though it is no deeper
    terminated: bool = False  # a statement runs to its `;`, however it is indented
    bases_in_brackets: bool = False  # `class Cart(Base)` names a base, and no parameter
    colon_defaults: bool = False  # `def add(n: 1)` gives a default, and no type


def _on_one_line(quote: str) -> str:
    return rf"{quote}(?:[^{quote}\\\n]++|\\.)*+{quote}?"


def _over_lines(quote: str, escape: str = r"\\.|") -> str:
    return rf"{quote}(?:{escape}(?!{quote}).)*+(?:{quote})?"


def _with_code(quote: str, opener: str, closer: str) -> str:
    """A string that holds code, which may hold strings in its turn."""
    nested = rf"\{opener[-1]}[^\{opener[-1]}\{closer}]*+\{closer}"
    string = rf"{quote}(?:[^{quote}\\]++|\\.)*+{quote}"
    code = rf"{opener}(?:{string}|{nested}|[^\{closer}])*+\{closer}?"
    return rf"{quote}(?:\\.|{code}|[^{quote}])*+{quote}?"


def _here_document(opener: str, label: str) -> str:
    return rf"""{opener}['"]?(?P<label>{label})\b.*?(?:\n[ \t]*+(?P=label)\b|\Z)"""


_DOUBLE, _SINGLE = _on_one_line('"'), _on_one_line("'")
_TRIPLE_DOUBLE, _TRIPLE_SINGLE = _over_lines('"""'), _over_lines("'''")
_TRIPLE_RAW = _over_lines('"""', escape="") + '"*'
_CHARACTER = r"'(?:\\[^\n][^'\n]{0,8}|[^'\\\n]|[\x80-\xff]{2,4})'"
_APART_SINGLE = r"'(?<!\w')(?:[^'\\\n]|\\.){0,300}+'"  # an apostrophe opens none
_BRACED = _with_code('"', r"\${", "}")
_HASH_BRACED = _with_code('"', r"\#{", "}")
_OPEN_COMMENT = r"/\*.*"
_PATTERN = (
    r"/(?:(?<=[=(,:!&|?;{\[~]/)|(?<=[=(,:!&|?;{\[~> ] /)|(?<=return /)|(?<=when /)|(?<=if /))"
    r"(?![/*>])(?:[^/\\\n\[]|\\[^\n]|\[(?:[^\]\\\n]|\\[^\n]){0,100}+\]){1,300}+/"
)
_DELIMITED = (
    r"(?:\((?:[^()\\]|\\.|\([^()]*+\))*+\)?|\[[^\]]*+\]?|\{(?:[^{}\\]|\\.|\{[^{}]*+\})*+\}?|/(?:[^/\\]|\\.)*+/?)"
)

_SLASHES, _BLOCK = r"//[^\n]*", r"/\*.*?\*/"
_NESTING_BLOCK = r"/\*(?:[^*/]++|\*(?!/)|/(?!\*)|/\*.*?(?:\*/|\Z))*+\*/"
_HASH = r"\#(?:(?<!\A\#)|(?!!))[^\n]*"  # `#!` chooses the program that runs the file
_HASH_APART = r"\#(?<!\S\#)(?:(?<!\A\#)|(?!!))[^\n]*"
_DASHES = r"--[^\n]*"
_DOCSTRING = (
    rf"""^(?<![(,=\\\[{{+%"']\n)[ \t]*+[rRuU]?(?>{_TRIPLE_DOUBLE}|{_TRIPLE_SINGLE})"""
    r"(?<=['\"])(?=[ \t]*+(?:\#|$))(?!\s*+[),.%\]])"
)
_IMPORT = r"import [^\n;(]++;?"
_LINE_GOES_ON = r"(?:else|elif|elsif|elseif|rescue|ensure|catch|after|when|until)\b"

_PYTHON = Dialect(
    (_HASH, _DOCSTRING),
    (_TRIPLE_DOUBLE, _TRIPLE_SINGLE, _DOUBLE, _SINGLE),
    "indented",
    "keywords",
    imports=r"(?:from [\w.]++ )?import (?:\([^()]*+\)|[^\n;]++)",
    own_field=r"self\.",
    bases_in_brackets=True,
)
_SCRIPT = Dialect(
    (r"//(?<!\w://)(?!/ *<reference)[^\n]*", _BLOCK),
    (_DOUBLE, _APART_SINGLE, _with_code("`", r"\${", "}"), _OPEN_COMMENT, _PATTERN),
    "indented",  # for the text in JSX
    "script",
    imports=r"""import (?:[\w\s,*{}$]{1,2000}\sfrom )?"+;?|(?:const|let|var) [\w\s,:{}$]{1,2000}= require\("+\);?""",
    own_field=r"this\.|(?:private|protected|public|readonly) (?:readonly )?",
)
_MARKUP = r"(?:\A\s*+(?=<)|</script>).*?(?:<script\b[^>]*+>|\Z)"
_COMPONENT = _SCRIPT._replace(strings=(_MARKUP, *_SCRIPT.strings), spacing="lines", own_field=None)
_C_LIKE = Dialect(
    (_SLASHES, _BLOCK), (_TRIPLE_DOUBLE, _DOUBLE, _APART_SINGLE, _OPEN_COMMENT), "free", "types first", _IMPORT
)
_C = _C_LIKE._replace(
    strings=(r'R"(?P<label>\w{0,16})\(.*?(?:\)(?P=label)"|\Z)', _DOUBLE, _CHARACTER, _OPEN_COMMENT),
    imports=r"\# *(?:include|import)\b[^\n]*+",
)
_C_SHARP = _C_LIKE._replace(
    strings=(r'@\$?"(?:[^"]++|"")*+"?', _TRIPLE_RAW, r"\$" + _with_code('"', r"\{", "}"), *_C_LIKE.strings),
    imports=r"(?:global )?using (?:static )?[\w.]++;",
)
_GO = Dialect(
    (r"//(?!go:|export | ?\+build| ?\#(?:include|cgo))[^\n]*", r"/\*(?!\s*+\#(?:include|cgo)).*?\*/"),
    (_DOUBLE, "`[^`]*+`?", _CHARACTER, _SLASHES, _BLOCK, _OPEN_COMMENT),
    "lines",
    "names first",
    imports=r"import (?:\([^()]*+\)|[^\n;]++)",
)
_RUST = Dialect(
    (_SLASHES, _NESTING_BLOCK),
    (r'r(?<![ad-z_]r)(?P<label>\#*+)".*?(?:"(?P=label)|\Z)', r'"(?:[^"\\]++|\\.)*+"?', _CHARACTER, _OPEN_COMMENT),
    "free",
    "keywords",
    imports=r"use [\w\s:,{}*]++;",
)
_RUBY = Dialect(
    (r"\#(?<![$?]\#)(?!!| *frozen_string_literal)[^\n]*", r"^=begin\b.*?(?:^=end\b|\Z)"),
    (
        *(_HASH_BRACED, _over_lines("'"), _here_document("<<[-~]?", r"[A-Z_]\w*+"), _PATTERN),
        *(rf"%(?:[qQwWiIrx]|(?<![\w)]%)(?!/)){_DELIMITED}", r"""\$['"]""", r"\#[^\n]*", r"^__END__$.*"),
    ),
    "indented",
    "keywords",
    imports=r'require(?:_relative)?[ (]"+\)?',
    own_field=r"@(?<!@@)",
    goes_on=_LINE_GOES_ON,
    colon_defaults=True,
)
_KOTLIN = Dialect(
    (_SLASHES, _NESTING_BLOCK),
    (_TRIPLE_RAW, _BRACED, _CHARACTER, r"`[^`\n]*+`?", _OPEN_COMMENT),
    "lines",
    "keywords",
    _IMPORT,
)
_SWIFT = _KOTLIN._replace(
    strings=(
        *(r'\#(?<!\#\#)(?P<label>\#*+)["/].*?(?:["/]\#(?P=label)|\Z)', _TRIPLE_DOUBLE),
        *(r'"(?:\\\((?:"[^"\n]*+"|\([^()\n]*+\)|[^)\n])*+|\\.|[^"\n])*+"?', _OPEN_COMMENT, _PATTERN),
    ),
    spacing="words",
)
_DART = _C_LIKE._replace(
    comments=_KOTLIN.comments,
    strings=(
        *(r"r'(?<!\wr')(?!'')[^'\n]*+'?", r'r"(?<!\wr")(?!"")[^"\n]*+"?', _TRIPLE_DOUBLE, _TRIPLE_SINGLE),
        *(_BRACED, _with_code("'", r"\${", "}"), _OPEN_COMMENT),
    ),
)
_PHP = Dialect(
    (r"//(?:[^\n?]|\?(?!>))*+", r"\#(?![\[!])(?:[^\n?]|\?(?!>))*+", _BLOCK),
    (
        *(_over_lines('"'), _over_lines("'"), _over_lines("`"), _here_document("<<< ?", r"\w++"), _OPEN_COMMENT),
        *(r"\?>.*?(?:<\?|\Z)", r"\A(?:(?!<\?).)++(?=<\?)"),
    ),
    "free",
    "keywords",
    imports=r"(?<![ \t])use [\w\\ ,{}]++;",  # an indented one brings in a trait
    own_field=r"\$this->",
)
_ELIXIR = Dialect(
    (r"\#(?<!\?\#)(?!!)[^\n]*", rf"@(?:module|type)?doc +(?:~[sS])?(?:{_TRIPLE_DOUBLE}|{_DOUBLE})"),
    (
        *(_TRIPLE_DOUBLE, _TRIPLE_SINGLE, _HASH_BRACED, _SINGLE, r"\?(?<![\w?]\?)\\?\S"),
        rf"~[a-zA-Z](?:{_DELIMITED}|\|[^|]*+\|?)",
    ),
    "words",
    "keywords",
    imports=r"(?:alias|import|require) [A-Z][^\n\[]*+(?<![,{])",
    goes_on=_LINE_GOES_ON,
)
_LUA = Dialect(
    (r"--\[(?P<level>=*+)\[.*?\](?P=level)\]", r"--(?!\[=*+\[)[^\n]*"),
    (r"\[(?P<label>=*+)\[.*?(?:\](?P=label)\]|\Z)", _DOUBLE, _SINGLE),
    "free",
    "keywords",
    imports=r'local \w++ = require ?\(?"+\)?',
    own_field=r"self\.",
    goes_on=_LINE_GOES_ON,
)
_SHELL = Dialect(
    (_HASH_APART,),
    (
        *(r"\\[^\n]", r"\$'(?:[^'\\]|\\.)*+'?", "'[^']*+'?", _with_code('"', r"\$\(", ")"), r"\$\(\([^\n)]*+\)?\)?"),
        *(r"\$\{[^}\n]*+\}?", _here_document(r"<<(?<!<<<)-? ?\\?", r"[A-Za-z_]\w*+")),
    ),
    "words",
    "script",
    goes_on=_LINE_GOES_ON,
)
_SQL = Dialect(
    (r"--(?! ?(?:\+|name:|migrate:))[^\n]*", r"/\*(?![+!]).*?\*/"),  # the others instruct a tool
    (
        *(r"'(?:[^'\\]|\\[^']|\\'(?![\s,;)])|\\)*+'?", _DOUBLE, r"`[^`\n]*+`?", _DASHES, _BLOCK, _OPEN_COMMENT),
        r"\$(?P<label>[A-Za-z_]*+)\$.*?(?:\$(?P=label)\$|\Z)",
    ),
    "free",
    "names first",
    terminated=True,
)
_YAML = Dialect(
    (_HASH_APART,),
    (
        r"[|>](?<=[:-] .)[-+\d]{0,2}[ \t]*+(?:\#[^\n]*+)?\n(?:[ \t]*+\n)*+(?P<label>[ \t]++)[^\n]*+"
        r"(?:(?:\n[ \t]*+(?=\n))*+\n(?P=label)[^\n]*+)*+",
        r"""(?:(?<=[:,-] )|(?<=[\[{])|(?<=  )|^)(?:"(?:[^"\\]|\\.)*+"?|'(?:[^']|'')*+'?)""",
    ),
    "indented",
    "keys",
)
_TOML = Dialect((_HASH,), (_TRIPLE_DOUBLE, _over_lines("'''", ""), _DOUBLE, r"'[^'\n]*+'?"), "lines", "keys")
_SETTINGS = Dialect((r"^[#;][^\n]*",), (_DOUBLE,), "indented", "keys")
_MAKE = Dialect(
    (r"^\#[^\n]*",),
    (_DOUBLE, _APART_SINGLE),
    "indented",
    "targets",
    goes_on=r"ifn?(?:eq|def)\b[^\n]*+\n\t|else\b[^\n]*+\n\t",
)
_UNKNOWN = Dialect(
    (r"^[ \t]*+(?:\#(?!\w)|//|--|;|%|!)[^\n]*", r" (?://|\#|--) [^\n]*", r"^[ \t]*+/\*.*?(?:\*/|\Z)"),
    (_TRIPLE_DOUBLE, _DOUBLE, _CHARACTER),
    "exact",
    "any",
    goes_on=_LINE_GOES_ON,
)
_PROSE = Dialect((), (), "exact", "prose")

_BY_SUFFIX = {
    suffix: dialect
    for suffixes, dialect in {
        "py pyi pyw bzl star": _PYTHON,
        "js jsx mjs cjs ts mts cts tsx": _SCRIPT,
        "vue svelte": _COMPONENT,
        "go": _GO,
        "rs": _RUST,
        "java sol": _C_LIKE,
        "proto": _C_LIKE._replace(style="any"),
        "c h cc cpp cxx c++ hh hpp hxx ipp cu mm": _C,
        "cs": _C_SHARP,
        "rb rake gemspec": _RUBY,
        "kt kts": _KOTLIN,
        "scala sc sbt": _KOTLIN._replace(spacing="indented"),
        "swift": _SWIFT,
        "dart": _DART,
        "zig": Dialect((_SLASHES,), (r"\\\\[^\n]*", _DOUBLE, _CHARACTER), "free", "keywords"),
        "php": _PHP,
        "ex exs": _ELIXIR,
        "lua": _LUA,
        "sh bash zsh": _SHELL,
        "sql": _SQL,
        "json jsonc json5": Dialect((_SLASHES, _BLOCK), (_DOUBLE, _SINGLE, _OPEN_COMMENT), "free", "keys"),
        "yml yaml": _YAML,
        "toml": _TOML,
        "ini cfg properties env": _SETTINGS,
        "mk just": _MAKE,
        "md mdx markdown rst txt adoc html htm xml svg csv tsv": _PROSE,
    }.items()
    for suffix in suffixes.split()
}
_BY_NAME = {
    **dict.fromkeys(["makefile", "gnumakefile", "justfile"], _MAKE),
    **dict.fromkeys(["gemfile", "rakefile"], _RUBY),
    "cmakelists.txt": _UNKNOWN,
}


def suffix_of(path: str) -> str:
    _, dot, suffix = path.rpartition("/")[2].rpartition(".")
    return suffix.lower() if dot else ""


def dialect_of(path: str) -> Dialect:
    """A language that is not listed gets the habits that most languages share."""
    return _BY_NAME.get(path.rpartition("/")[2].lower()) or _BY_SUFFIX.get(suffix_of(path), _UNKNOWN)
