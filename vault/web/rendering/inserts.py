"""The reader's own HTML inside a page's: marks, notes and links into the code, which no page may be able to forge."""

import re
import secrets

from markdown_it.token import Token


class Inserts:
    """Stands in for pieces of HTML while a page is sanitised, and then puts them in.

    A page cannot guess a stand-in. One that ends up in an attribute is escaped there, and so is never replaced.
    """

    def __init__(self) -> None:
        self._secret = secrets.token_hex(8)
        self._pieces: list[str] = []
        self._shown: set[str] = set()

    def token(self, html: str) -> Token:
        self._pieces.append(html)
        return Token("insert", "", 0, content=f'<wbr id="{self._secret}-{len(self._pieces) - 1}">')

    def around(self, opening: str, token: Token, closing: str) -> list[Token]:
        return [self.token(opening), token, self.token(closing)]

    def put_into(self, sanitised: str) -> str:
        filled = re.sub(rf'<wbr id="{self._secret}-(\d+)">', self._piece, sanitised)
        return re.sub(rf'(?:<|&lt;)wbr id=(?:"|&quot;){self._secret}-\d+(?:"|&quot;)(?:>|&gt;)', "", filled)

    def is_shown(self, html: str) -> bool:
        """Whether a piece's stand-in came through the sanitiser."""
        return html in self._shown

    def _piece(self, stand_in: re.Match[str]) -> str:
        piece = self._pieces[int(stand_in[1])]
        self._shown.add(piece)
        return piece


def text_token(text: str) -> Token:
    return Token("text", "", 0, content=text)
