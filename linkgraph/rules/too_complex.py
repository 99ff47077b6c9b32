"""A page passes a limit on size, nesting, links or parsing work, so its links were not checked.

The limits, in [the lint manual](../lint.md#limits), are far above what people write. They keep one generated or hostile
page from stalling a commit. Split or simplify the page.

```console
$ echo [[page-{1..10001}]] > all.md
$ vault lint
all.md:1:1: error[too-complex] the page has more than 10,000 links, so its links were not checked
  fix: split or simplify the page
```
"""

from collections.abc import Iterator

from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    for path, flaw in scope.flaws("too-complex"):
        hint = "split or simplify the page"
        yield Problem(path, flaw.line, flaw.column, f"the page {flaw.detail}, so its links were not checked", hint)


RULE = Rule("too-complex", __doc__, check, plain="error", wiki="error")
