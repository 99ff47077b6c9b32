"""A page is not UTF-8.

Obsidian shows it garbled, and `vault sync` holds it back. Save it as UTF-8. A BOM and CRLF line ends are fine.
"""

from collections.abc import Iterator

from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    for path, flaw in scope.flaws("not-utf8"):
        hint = "save it as UTF-8"
        yield Problem(path, flaw.line, flaw.column, f"the page is not UTF-8: {flaw.detail}", hint)


RULE = Rule("not-utf8", __doc__, check, plain="error", wiki="error")
