"""A page or folder cannot be read, or a page is a symlink or a Git LFS pointer.

It is not checked, and `vault sync` holds it back. Symlinks are never followed, because one in a cloned vault could
point at any file of yours.

```console
$ touch ../README.md && ln -s ../README.md about.md
$ vault lint
about.md:1:1: error[unreadable] this is a symlink, so it was not checked
  fix: make it a plain file or folder that you can read
```
"""

from collections.abc import Iterator

from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    for path, flaw in scope.flaws("unreadable"):
        hint = "make it a plain file or folder that you can read"
        yield Problem(path, flaw.line, flaw.column, f"this {flaw.detail}, so it was not checked", hint)
    for folder, reason in scope.state.unreadable_folders.items():
        yield Problem(folder or ".", 1, 1, f"this folder {reason}, so it was not checked", "check its permissions")


RULE = Rule("unreadable", __doc__, check, plain="warning", wiki="error")
