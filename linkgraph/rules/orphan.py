"""No other page links to this one, so readers find it only by searching.

Link to it from a related page. `index.md`, `log.md`, `README.md`, `AGENTS.md` and `CLAUDE.md` at the top of the vault
need no link.

```console
$ cat index.md
- [[auth]]: how requests are signed in
$ touch auth.md billing.md
$ vault lint
billing.md:1:1: note[orphan] no page links here
  fix: link to it from a related page
```
"""

from collections.abc import Iterator

from linkgraph.conventions import is_entry_point
from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    for path in scope.graph.unlinked(scope.pages):
        if not is_entry_point(path):
            yield Problem(path, 1, 1, "no page links here", "link to it from a related page")


RULE = Rule("orphan", __doc__, check, plain="note", wiki="note")
