"""`index.md` does not list a page, or lists it with no summary.

The index is where people and agents start, so it has a line for every page: `- [[auth]]: how requests are signed in`.
In a large wiki, the line may be in the index of an area, `areas/NAME/index.md`, which the top index lists in turn.
`vault index` adds the missing pages and keeps what you wrote. A private page needs no line.

```console
$ cat index.md
- [[auth]]: how requests are signed in
- [[billing]]
$ touch auth.md billing.md search.md
$ vault lint
index.md:2:3: warning[index-entry] [[billing]] has no summary
  fix: say on the same line what the page is about
search.md:1:1: warning[index-entry] index.md does not list this page
  fix: run `vault index`
```
"""

from collections.abc import Iterator

from linkgraph.conventions import INDEX, indexes_among, is_entry_point, is_index
from linkgraph.links.graph import LinkGraph
from linkgraph.rules.rule import Problem, Rule, link_problem
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    graph = scope.graph
    if INDEX not in graph.paths:
        yield Problem(INDEX, 1, 1, "the wiki has no index", "run `vault index`", "missing")
        return
    indexes = indexes_among(graph.pages)
    if any(graph.page(index).opaque for index in indexes):
        return
    listed = listed_pages(graph)
    for path in scope.pages:
        if path not in listed and not is_entry_point(path) and scope.published(path):
            yield Problem(path, 1, 1, f"{INDEX} does not list this page", "run `vault index`")
    for index in indexes:
        if index in scope.pages:
            yield from _entries_without_summary(graph, index)


def listed_pages(graph: LinkGraph) -> set[str]:
    """What the indexes link to. Only the top index can list an area's, or two areas could hide each other."""
    return {
        edge.resolved
        for index in indexes_among(graph.pages)
        for edge in graph.ways_out(index)
        if edge.resolved and (index == INDEX or not is_index(edge.resolved))
    }


def _entries_without_summary(graph: LinkGraph, index: str) -> Iterator[Problem]:
    edges, bare = graph.links(index), set(graph.page(index).bare_lines)
    summarised = {edge.resolved for edge in edges if edge.link.line not in bare}
    for edge in edges:
        if edge.resolved not in summarised and _is_entry(edge.resolved) and edge.link.place == "body":
            yield link_problem(edge, "has no summary", "say on the same line what the page is about")


def _is_entry(path: str | None) -> bool:
    return path is not None and path.endswith(".md") and not is_entry_point(path)


RULE = Rule("index-entry", __doc__, check, plain="off", wiki="warning")
