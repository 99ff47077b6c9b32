"""Make a markdown-it-py parser charge its work to the `Budget` in `env["budget"]`, and skip hopeless rules."""

from collections.abc import Callable
from itertools import accumulate
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.parser_block import ParserBlock, RuleFuncBlockType
from markdown_it.ruler import Ruler
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType

from linkgraph.limits import MAX_NESTING, TooComplex

# The characters that a block can start with. A rule that is not listed is tried on every line.
_OPENERS = {
    "blockquote": ">",
    "fence": "`~",
    "footnote_def": "[",
    "heading": "#",
    "hr": "*-_",
    "html_block": "<",
    "list": "*+-0123456789",
    "math_block": "$",
    "reference": "[",
}
_CHAINS = ("", "paragraph", "reference", "blockquote", "list")
_CHARS_PER_STEP = 64


def metered(md: MarkdownIt) -> MarkdownIt:
    """Make `md` raise `TooComplex` past a limit. Call this last, once every rule is in place."""
    md.block = _MeteredBlocks(md.block.ruler)
    md.inline.ruler.before("text", "meter", _meter_inline)
    skip_token = md.inline.skipToken

    def skip(state: StateInline) -> None:
        state.env["budget"].spend(1)  # each `[` looks for its end through tokens that no rule is asked about again
        skip_token(state)

    md.inline.skipToken = skip  # type: ignore[method-assign]
    return md


def _meter_inline(state: StateInline, silent: bool) -> bool:
    # A rule that starts at `<` or `(` may scan far ahead before it gives up.
    state.env["budget"].spend(3 + (state.posMax - state.pos) // 65_536)
    return False


class MeteredState(StateBlock):
    """The block parser's state, which charges for each block and refuses to nest too deep."""

    def __init__(self, src: str, md: MarkdownIt, env: EnvType, tokens: list[Token]) -> None:
        # The library finds each line's start and indentation a character at a time, which is a tenth of a parse.
        env["budget"].spend(src.count("\n") // 4)
        super().__init__("", md, env, tokens)
        self.src, lines = src, src.split("\n")
        if not lines[-1].strip(" \t"):
            lines.pop()
        starts = list(accumulate([len(line) + 1 for line in lines], initial=0))
        indents = [line[: len(line) - len(line.lstrip(" \t"))] for line in lines]
        self.bMarks = [*starts[:-1], len(src)]
        self.eMarks = [start - 1 for start in starts[1:]] + [len(src)]
        self.tShift = [len(indent) for indent in indents] + [0]
        self.sCount = [len(indent.expandtabs(4)) for indent in indents] + [0]
        self.bsCount = [0] * len(starts)
        self.lineMax = len(lines)

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        if nesting > 0:
            self.env["budget"].spend(2)
            if self.level >= MAX_NESTING - 2:  # at its own limit, markdown-it drops the rest of the page in silence
                raise TooComplex(f"nests lists or quotes more than {MAX_NESTING // 2 - 2} deep")
        return super().push(ttype, tag, nesting)


class _Dispatcher(Ruler[RuleFuncBlockType]):
    """Offers each chain of rules as one rule, which picks from the chain by the line's first character."""

    def __init__(self, rules: Ruler[RuleFuncBlockType]) -> None:
        super().__init__()
        self.__rules__ = rules.__rules__
        names = {rule.fn: rule.name for rule in rules.__rules__}
        self._chains = {
            chain: [_dispatch([(names[rule], rule) for rule in rules.getRules(chain)])] for chain in _CHAINS
        }

    def getRules(self, chainName: str = "") -> list[RuleFuncBlockType]:
        return self._chains[chainName]


def _dispatch(chain: list[tuple[str, RuleFuncBlockType]]) -> Callable[[StateBlock, int, int, bool], bool]:
    anywhere = [rule for name, rule in chain if name not in _OPENERS]
    by_opener = {
        opener: [rule for name, rule in chain if opener in _OPENERS.get(name, opener)]
        for opener in "".join(_OPENERS.values())
    }

    def try_rules(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
        start = state.bMarks[line] + state.tShift[line]
        opener = state.src[start : start + 1]
        budget = state.env["budget"]
        budget.spend(1 + (state.eMarks[line] - start) // _CHARS_PER_STEP)
        if opener == "[" and not silent:
            budget.spend(4)  # a definition costs several times what another line does
        matched = False
        for rule in by_opener.get(opener, anywhere):
            matched = rule(state, line, end_line, silent)
            if matched:
                break
        tried_formula = opener == "$" and not silent and state.src.startswith("$$", start)
        if tried_formula and not (state.tokens and state.tokens[-1].tag == "math"):
            budget.spend((end_line - line) // 4)  # the formula rule looked for its end through the rest of the page
        return matched

    return try_rules


class _MeteredBlocks(ParserBlock):
    def __init__(self, rules: Ruler[RuleFuncBlockType]) -> None:
        self.ruler = _Dispatcher(rules)

    def parse(self, src: str, md: MarkdownIt, env: EnvType, outTokens: list[Token]) -> list[Token]:
        state = MeteredState(src, md, env, outTokens)
        self.tokenize(state, 0, state.lineMax)
        return outTokens
