"""A page is larger than the 262,144 bytes that a server takes.

`vault sync` would hold it back, and readers would keep seeing its last published copy. Split it. For `log.md`,
`vault index` compacts the oldest entries.

```console
$ seq 100000 > numbers.md
$ vault lint
numbers.md:1:1: error[page-size] the page is 588,895 bytes, over the limit of 262,144
  fix: split it into smaller pages
```
"""

from collections.abc import Iterator

from linkgraph.conventions import LOG
from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope
from linkgraph.server_limits import MAX_PAGE_BYTES, size_problem


def check(scope: Scope) -> Iterator[Problem]:
    for path, page in scope.pages.items():
        if (problem := size_problem(page.size)) and scope.published(path):
            if page.size > MAX_PARSED_BYTES:  # reading stopped there, so the true size is unknown
                problem = f"is far over the limit of {MAX_PAGE_BYTES:,} bytes"
            hint = "compact it with `vault index`" if path == LOG else "split it into smaller pages"
            yield Problem(path, 1, 1, f"the page {problem}", hint)


RULE = Rule("page-size", __doc__, check, plain="error", wiki="error")
