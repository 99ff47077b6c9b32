"""The frontmatter is not valid YAML, or not a mapping, or repeats a key.

Obsidian then shows no properties and follows none of the links in them, and the page cites nothing. Most often a value
needs quotes: `title: "Sync: a guide"`. List a folder of templates under `ignore` in `.vault.toml`.

```console
$ cat sync.md
---
title: Sync: a guide
---
$ vault lint
sync.md:2:12: error[invalid-yaml] the frontmatter is invalid: mapping values are not allowed in this context
  fix: mend the YAML; quote any value that contains `: ` or starts with [[, {{, @ or a backtick
```
"""

from collections.abc import Iterator

from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    for path, flaw in scope.flaws("invalid-yaml"):
        hint = "mend the YAML; quote any value that contains `: ` or starts with [[, {{, @ or a backtick"
        yield Problem(path, flaw.line, flaw.column, f"the frontmatter is invalid: {flaw.detail}", hint)


RULE = Rule("invalid-yaml", __doc__, check, plain="error", wiki="error")
