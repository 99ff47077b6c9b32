"""A Mermaid diagram has a slip that keeps it from being drawn.

The reader then shows its code, and Obsidian and GitHub show an error. Most often a label needs double quotes, because
it holds a bracket, a bar or a quote.

The rule knows the common slips and no others, so a diagram that passes may still fail. It finds an unknown type of
diagram. In a flowchart it finds a label or a subgraph's title that needs quotes, `->` for an arrow, a space in an id,
`end` as an id, a comment after a statement, and a `subgraph` or `end` without its partner. In a sequence diagram it
finds a message with no colon, a semicolon in a text, and a block that is not opened or not closed.

````console
$ cat till.md
```mermaid
flowchart LR
  A[ring_up(x)] --> B[done]
```
$ vault lint
till.md:3:4: warning[invalid-diagram] the diagram cannot be drawn: this label has a stray bracket, bar or quote
  fix: put the label in double quotes, as in `A["f(x)"]`, and write a quote inside it as `#quot;`
````
"""

from collections.abc import Iterator

from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    for path, flaw in scope.flaws("invalid-diagram"):
        message = f"the diagram cannot be drawn: {flaw.detail}"
        yield Problem(path, flaw.line, flaw.column, message, flaw.remedy, flaw.detail)


RULE = Rule("invalid-diagram", __doc__, check, plain="warning", wiki="warning")
