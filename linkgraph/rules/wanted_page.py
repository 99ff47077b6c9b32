"""A link names a page that is not written yet.

In Obsidian that is a way to mark a page worth writing, so it is only a note. It is a warning when it looks like a
mistake: the name is a page's alias or title, which Obsidian does not resolve, or is nearly a page's name. A link
such as `[setup](setup.md)` in a folder that shows no sign of Obsidian is simply dead, which is a warning too.

Write the page, or link to the existing one. To show an alias, write `[[Potato|Spud]]`.

```console
$ cat auth.md
A login starts one of the [[sesions]], and may add to the [[audit trail]].
$ touch sessions.md
$ vault lint
auth.md:1:27: warning[wanted-page] [[sesions]] matches no page
  fix: did you mean [[sessions]]?
auth.md:1:59: note[wanted-page] [[audit trail]] is not written yet
  fix: write the page, or leave the link to mark it as wanted
```
"""

import posixpath
from collections.abc import Iterator

from linkgraph.links.graph import Edge
from linkgraph.page import is_page
from linkgraph.rules.missing_attachment import names_attachment
from linkgraph.rules.rule import Problem, Rule, link_problem
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    for edge, outside, was in scope.failures:
        if edge.resolved or was or outside or names_attachment(edge.link):
            continue
        suggestion = scope.suggestions.for_target(edge.link.target)
        if scope.graph.goes_by_github(edge.link):
            yield _dead_address(edge, suggestion)
            continue
        if suggestion is None:
            yield link_problem(edge, "is not written yet", "write the page, or leave the link to mark it as wanted")
            continue
        path, reason = suggestion
        name = scope.graph.resolver.shortest_name(edge.source, path)
        if reason == "name":
            problem = link_problem(edge, "matches no page", f"did you mean [[{name}]]?")
        else:
            message = f"matches only the {reason} of {path}, and links resolve by file name"
            problem = link_problem(edge, message, f"did you mean [[{name}|{edge.link.target}]]?")
        yield problem._replace(severity="warning")


def _dead_address(edge: Edge, suggestion: tuple[str, str] | None) -> Problem:
    """One that does not end in `.md` may be a route of the site that is built from the pages, so it stays a note."""
    hint = "correct the path, or write the page"
    if suggestion:
        path, _ = suggestion
        hint = f"did you mean {posixpath.relpath(f'/{path}', posixpath.dirname(f'/{edge.source}'))}?"
    problem = link_problem(edge, "matches no page", hint)
    return problem._replace(severity="warning") if suggestion or is_page(edge.link.target) else problem


RULE = Rule("wanted-page", __doc__, check, plain="note", wiki="note")
