"""A server would refuse this page's path.

A path has at most 300 characters (UTF-16 code units), is valid UTF-8, and has no backslash. `vault sync` holds back a
page that breaks this. Rename it with `vault mv`.

```console
$ touch 'api\\errors.md'
$ vault lint
api\\errors.md:1:1: error[page-path] the path contains a backslash
  fix: rename it with `vault mv`
```
"""

from collections.abc import Iterator

from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope
from linkgraph.server_limits import path_problem


def check(scope: Scope) -> Iterator[Problem]:
    for path in scope.pages:
        if (problem := path_problem(path)) and scope.published(path):
            yield Problem(path, 1, 1, f"the path {problem}", "rename it with `vault mv`")


RULE = Rule("page-path", __doc__, check, plain="error", wiki="error")
