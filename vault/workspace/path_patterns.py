"""Path patterns from settings files. A hostile pattern could backtrack for ever, so each match has a time limit."""

import unicodedata
from collections.abc import Callable, Sequence
from typing import Any

from linkgraph.errors import GroundvaultError
from linkgraph.links.resolve import fold

_SECONDS_PER_MATCH = 0.5


def gitignore_matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Patterns as in `.gitignore`, but blind to letter case and Unicode form, as Obsidian is."""
    if not patterns:
        return lambda path: False
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    compiled = []
    for pattern in (spelling for entry in patterns for spelling in _spellings(entry)):
        try:
            expression, include = GitIgnoreSpecPattern.pattern_to_regex(fold(_as_typed(pattern)))
        except ValueError as error:
            raise GroundvaultError(f"`{pattern}` is not a valid path pattern", "write it as in .gitignore") from error
        if expression:
            compiled.append((_bounded(str(expression), pattern), bool(include)))
    compiled.reverse()  # the last pattern that matches decides
    return lambda path: next((include for matches, include in compiled if matches(fold(path))), False)


def _spellings(entry: str) -> list[str]:
    """`[WIP] plan.md` and `#1.md` are more likely the names of pages than a pattern and a comment, so both count."""
    if "\\" in entry or not ("[" in entry or entry.startswith("#")):
        return [entry]
    return [entry, entry.replace("[", "\\[").replace("]", "\\]").replace("#", "\\#")]


def _as_typed(pattern: str) -> str:
    """`./drafts` and `drafts\\old` mean nothing to git, but it is clear what their writer meant."""
    pattern = "".join(
        "/" if char == "\\" and (following.isalnum() or not following) else char
        for char, following in zip(pattern, [*pattern[1:], ""], strict=False)
    )
    return pattern[1:] if pattern.startswith("./") else pattern


def obsidian_matcher(filters: Sequence[str]) -> Callable[[str], bool]:
    """Obsidian's "Excluded files": each is the start of a path, or a `/regular expression/`."""
    if not filters:
        return lambda path: False
    expressions = [item for item in filters if len(item) > 2 and item.startswith("/") and item.endswith("/")]
    prefixes = tuple(fold(item) for item in filters if item not in expressions)
    tests = [_bounded("(?i)" + unicodedata.normalize("NFC", item[1:-1]), item) for item in expressions]
    return lambda path: fold(path).startswith(prefixes) or any(matches(fold(path)) for matches in tests)


def _bounded(expression: str, written: str) -> Callable[[str], bool]:
    import regex

    try:
        compiled: Any = regex.compile(expression)
    except (regex.error, RecursionError) as error:
        raise GroundvaultError(f"the pattern `{written}` is invalid: {error}", "mend or remove it") from error

    def matches(path: str) -> bool:
        try:
            return compiled.search(path, timeout=_SECONDS_PER_MATCH) is not None
        except TimeoutError as error:
            raise GroundvaultError(f"the pattern `{written}` takes too long to match", "simplify it") from error

    return matches
