"""A relative link leaves the vault, and the repository has nothing at that path.

A link such as `[app](../src/app.py)` is checked against the repository that the vault is a folder of. Correct the
path. A link that leaves the repository too is not checked.

```console
$ cat auth.md
It starts in [the app](../app.py), and goes on in [the views](../views.py).
$ touch ../app.py
$ vault lint
auth.md:1:51: error[outside-link] […](../views.py) names nothing in the repository
  fix: correct the path, or remove the link
```
"""

from collections.abc import Iterator

from linkgraph.rules.rule import Problem, Rule, link_problem
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    for edge, outside, was in scope.failures:
        if outside and not was:
            yield link_problem(edge, "names nothing in the repository", "correct the path, or remove the link")


RULE = Rule("outside-link", __doc__, check, plain="warning", wiki="error")
