"""A chapter in `docs/` has a name that does not put it in reading order.

Chapters are read in the order of their names: `00-start-here`, `01-architecture`, one `1N-name` for each part of the
system (and on into `2N` if there are more), `90-decisions`, `91-glossary`. Rename it with `vault mv`.

```console
$ mkdir docs && touch docs/00-start-here.md docs/billing.md
$ vault lint
docs/billing.md:1:1: warning[chapter-name] this chapter's name gives it no place in the reading order
  fix: name it 00-start-here, 01-architecture, 1N-name, 90-decisions or 91-glossary, with `vault mv`
```
"""

from collections.abc import Iterator

from linkgraph.conventions import CHAPTER, DOCS
from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    for path in scope.pages:
        if path.startswith(DOCS) and not CHAPTER.fullmatch(path.removeprefix(DOCS).lower()):
            hint = "name it 00-start-here, 01-architecture, 1N-name, 90-decisions or 91-glossary, with `vault mv`"
            yield Problem(path, 1, 1, "this chapter's name gives it no place in the reading order", hint)


RULE = Rule("chapter-name", __doc__, check, plain="off", wiki="warning")
