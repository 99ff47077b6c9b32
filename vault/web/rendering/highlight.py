"""Code as highlighted HTML."""

import time
from functools import cache
from html import escape

from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name
from pygments.token import Token

MAX_HIGHLIGHTED_CHARS = 200_000
HIGHLIGHT_SECONDS = 1.0  # for one page

# Lexers are regular expressions run on untrusted text, so only widely used ones are offered.
_LANGUAGES = """bash batch c clojure cmake console cpp csharp css dart diff docker elixir erlang go graphql groovy
haskell hcl html ini java javascript json jsx julia kotlin lua make markdown nginx nix objective-c ocaml perl php
powershell protobuf python r ruby rust scala scss sql swift terraform tex toml tsx typescript xml yaml zig"""
_STYLES = {
    Token.Comment: "hl-comment",
    Token.Keyword: "hl-keyword",
    Token.Operator.Word: "hl-keyword",
    Token.String: "hl-string",
    Token.Number: "hl-constant",
    Token.Keyword.Constant: "hl-constant",
    Token.Name.Builtin: "hl-constant",
    Token.Name.Attribute: "hl-constant",
    Token.Name.Tag: "hl-name",
    Token.Name.Class: "hl-name",
    Token.Name.Function: "hl-name",
    Token.Name.Decorator: "hl-name",
    Token.Generic.Heading: "hl-name",
    Token.Generic.Subheading: "hl-comment",
    Token.Generic.Inserted: "hl-added",
    Token.Generic.Deleted: "hl-removed",
}
HIGHLIGHT_CLASSES = frozenset(_STYLES.values())


class Highlighter:
    """Highlights the code of one page. Once its time is spent, the rest of the code is plain."""

    def __init__(self) -> None:
        self._seconds_left = HIGHLIGHT_SECONDS

    def html(self, code: str, language: str) -> str:
        """The code as HTML. `language` is a name or a file's suffix. No element spans two lines."""
        name = _names().get(language.lower())
        if name is None or len(code) > MAX_HIGHLIGHTED_CHARS or self._seconds_left <= 0:
            return escape(code)
        lexer, pieces = _lexer(name), []
        deadline = time.thread_time() + self._seconds_left
        for kind, text in lexer.get_tokens(code):
            style = next((_STYLES[wider] for wider in reversed(kind.split()) if wider in _STYLES), None)
            lines = escape(text).split("\n")
            pieces.append(
                "\n".join(f'<span class="{style}">{line}</span>' if style and line else line for line in lines)
            )
            self._seconds_left = deadline - time.thread_time()
            if self._seconds_left <= 0:
                return escape(code)
        return "".join(pieces)


@cache
def _names() -> dict[str, str]:
    """The lexer for each name of a language, and for each suffix of its files."""
    offered = set(_LANGUAGES.split())
    lexers = [(names, files) for _, names, files, _ in get_all_lexers(plugins=False) if offered.intersection(names)]
    by_suffix = {file.removeprefix("*.").lower(): names[0] for names, files in reversed(lexers) for file in files}
    return by_suffix | {name: names[0] for names, _ in lexers for name in names}


@cache
def _lexer(name: str) -> Lexer:
    return get_lexer_by_name(name, stripnl=False)
