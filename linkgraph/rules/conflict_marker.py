"""A page holds an unresolved merge conflict.

`vault sync` holds such a page back. All three marker lines must be there, in order. A conflict that lies whole inside
one code fence is taken for an example.

```console
$ printf '%s\\n' '<<<<<<< HEAD' 'It retries twice.' ======= 'It never retries.' '>>>>>>> topic' > sync.md
$ vault lint
sync.md:1:1: error[conflict-marker] a merge conflict is unresolved
  fix: keep the right text, and delete the <<<<<<<, ======= and >>>>>>> lines
```
"""

from collections.abc import Iterator

from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    for path, flaw in scope.flaws("conflict-marker"):
        hint = "keep the right text, and delete the <<<<<<<, ======= and >>>>>>> lines"
        yield Problem(path, flaw.line, flaw.column, "a merge conflict is unresolved", hint, flaw.detail)


RULE = Rule("conflict-marker", __doc__, check, plain="error", wiki="error")
