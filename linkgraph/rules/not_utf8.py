"""A page is not UTF-8.

Obsidian shows it garbled, and `vault sync` holds it back. Save it as UTF-8. A BOM and CRLF line ends are fine.

```console
$ echo '# Café' | iconv -f UTF-8 -t ISO-8859-1 > menu.md
$ vault lint
menu.md:1:6: error[not-utf8] the page is not UTF-8: byte 0xe9
  fix: save it as UTF-8
```
"""

from collections.abc import Iterator

from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    for path, flaw in scope.flaws("not-utf8"):
        hint = "save it as UTF-8"
        yield Problem(path, flaw.line, flaw.column, f"the page is not UTF-8: {flaw.detail}", hint)


RULE = Rule("not-utf8", __doc__, check, plain="error", wiki="error")
