"""A link fits two files equally well, so which one Obsidian opens depends on the order it loaded them in.

Sharing a name is not enough: Obsidian prefers a full path, then a file under the page's own folder, then the
shortest path. This rule reports only a tie. Add a folder to the link.

```console
$ cat index.md
- [[errors]]: what can go wrong
$ mkdir api web && touch api/errors.md web/errors.md
$ vault lint
index.md:1:3: error[ambiguous-link] [[errors]] could be api/errors.md or web/errors.md
  fix: add the folder, as in [[api/errors]]
```
"""

from collections.abc import Iterator

from linkgraph.rules.rule import Problem, Rule, link_problem
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    resolver = scope.graph.resolver
    namesakes = resolver.namesakes()
    for edge in scope.edges:
        if edge.resolved not in namesakes or scope.graph.reading(edge.source, edge.link):
            continue
        if len(best := resolver.best(edge.source, edge.link.target)) > 1:
            hint = f"add the folder, as in [[{resolver.shortest_name(edge.source, best[0])}]]"
            yield link_problem(edge, f"could be {' or '.join(best[:3])}", hint)


RULE = Rule("ambiguous-link", __doc__, check, plain="warning", wiki="error")
