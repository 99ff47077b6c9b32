"""The wiki has more pages than its server takes.

A plain server takes 400, and `vault sync` holds back the surplus. Merge pages, or list some under `unpublished` in
`.vault.toml`. If you publish to a hub, which takes 100,000, set `max-pages` there.

```console
$ touch page-{1..401}.md
$ vault lint
index.md:1:1: error[page-count] the vault has 401 pages, and the server takes 400
  fix: merge pages, or if you publish to a hub, raise `max-pages` in .vault.toml
```
"""

from collections.abc import Iterator

from linkgraph.conventions import INDEX
from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    if len(scope.graph.pages) <= scope.page_limit:
        return  # without asking of each page whether it is published
    count = len([path for path in scope.graph.pages if scope.published(path)])
    if count > scope.page_limit:
        message = f"the vault has {count:,} pages, and the server takes {scope.page_limit:,}"
        yield Problem(INDEX, 1, 1, message, "merge pages, or if you publish to a hub, raise `max-pages` in .vault.toml")


RULE = Rule("page-count", __doc__, check, plain="off", wiki="error", whole_vault=True)
