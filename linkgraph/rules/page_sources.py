"""A wiki page does not say which source files it describes.

Without that, nothing can tell when the code has outgrown the page. List them under `files:` in the frontmatter, or
write `files: []` on a page that is about no particular file. The index, the log and `docs/` need none.

```console
$ cat auth.md
# Signing in
$ cat billing.md
---
files: [src/billing.py]
---
# Billing
$ vault lint
auth.md:1:1: warning[page-sources] the page cites no source
  fix: list the files it describes under `files:`
```
"""

from collections.abc import Iterator

from linkgraph.conventions import declares_sources, is_topic
from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    unparsed = {path for path, _ in scope.flaws("invalid-yaml")}
    for path, page in scope.pages.items():
        if is_topic(path) and not declares_sources(page) and not page.opaque and path not in unparsed:
            yield Problem(path, 1, 1, "the page cites no source", "list the files it describes under `files:`")


RULE = Rule("page-sources", __doc__, check, plain="off", wiki="warning")
