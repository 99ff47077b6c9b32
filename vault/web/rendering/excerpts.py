"""The part of a parsed page that an embed shows."""

from itertools import takewhile

from markdown_it.token import Token


def excerpt(tokens: list[Token], line: int | None) -> list[Token]:
    """The section whose heading is on `line`, else the block whose id is there. With no line, all but the footnotes."""
    tokens = list(takewhile(lambda token: token.type != "footnote_block_open", tokens))
    if line is None:
        return tokens
    blocks = _top_blocks(tokens)
    at = next((at for at, (first, *_) in enumerate(blocks) if first.map and line - 1 in range(*first.map)), None)
    if at is None:
        return []
    first = blocks[at][0]
    if first.type == "heading_open":
        below = takewhile(lambda block: block[0].type != first.type or block[0].tag > first.tag, blocks[at + 1 :])
        return [token for block in (blocks[at], *below) for token in block]
    if first.type == "paragraph_open" and at and blocks[at][1].content.startswith("^"):
        return blocks[at - 1]  # an id on its own names the block above
    return _list_item(blocks[at], line) or blocks[at]


def _top_blocks(tokens: list[Token]) -> list[list[Token]]:
    blocks: list[list[Token]] = []
    for token in tokens:
        if token.level == 0 and token.nesting >= 0:
            blocks.append([])
        blocks[-1].append(token)
    return blocks


def _list_item(block: list[Token], line: int) -> list[Token]:
    """The item that starts on `line`, as a list of one."""
    for start, item in reversed(list(enumerate(block))):
        if item.type == "list_item_open" and item.map and item.map[0] == line - 1:
            end = next(at for at in range(start + 1, len(block)) if block[at].level == item.level)
            return [Token("bullet_list_open", "ul", 1), *block[start : end + 1], Token("bullet_list_close", "ul", -1)]
    return []
