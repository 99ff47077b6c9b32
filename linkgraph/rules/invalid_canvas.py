"""A `.canvas` file is not valid JSON, so Obsidian cannot open it.

Mend it, or restore it from git.

```console
$ cat map.canvas
{"nodes": [] "edges": []}
$ vault lint
map.canvas:1:14: error[invalid-canvas] the canvas is not valid JSON: Expecting ',' delimiter
  fix: mend the JSON, or restore the file from git
```
"""

from collections.abc import Iterator

from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    for path, flaw in scope.flaws("invalid-canvas"):
        hint = "mend the JSON, or restore the file from git"
        yield Problem(path, flaw.line, flaw.column, f"the canvas is not valid JSON: {flaw.detail}", hint)


RULE = Rule("invalid-canvas", __doc__, check, plain="warning", wiki="error")
