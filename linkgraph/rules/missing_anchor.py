"""A link reaches its page, but not the heading or block that it names.

Obsidian matches a heading's text, ignoring case and most punctuation: `[[Guide#First aid]]`. GitHub's form,
`Guide.md#first-aid`, opens the page at its top in Obsidian, and is always just a warning. A block is named by the
`^id` at its end. Headings inside quotes and lists cannot be linked to.

```console
$ cat auth.md
## Token expiry
$ cat index.md
See [[auth#Token expiration]].
See [expiry](auth.md#token-expiry).
$ vault lint
index.md:1:5: error[missing-anchor] [[auth#Token expiration]] names no heading of auth.md
  fix: did you mean #Token expiry?
index.md:2:5: warning[missing-anchor] […](auth.md#token-expiry) works on GitHub, but not in Obsidian
  fix: for Obsidian, write #Token%20expiry
```
"""

from collections.abc import Iterator

from linkgraph.links.graph import Edge
from linkgraph.rules.rule import Problem, Rule, link_problem
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    for edge, _, was in scope.failures:
        if edge.resolved is None or was or edge.link.anchor is None:
            continue
        if heading := scope.suggestions.for_slug(edge.resolved, edge.link.anchor):
            written = heading if edge.link.wiki else heading.replace(" ", "%20")
            problem = link_problem(edge, "works on GitHub, but not in Obsidian", f"for Obsidian, write #{written}")
            yield problem._replace(severity="warning")
        else:
            yield link_problem(edge, f"names no {edge.link.anchor_kind} of {edge.resolved}", anchor_hint(scope, edge))


def anchor_hint(scope: Scope, edge: Edge) -> str:
    assert edge.resolved and edge.link.anchor
    if close := scope.suggestions.for_anchor(edge.resolved, edge.link.anchor):
        return f"did you mean #{close}?"
    if edge.link.anchor_kind == "block":
        return "link to a block that the page has; an id must end its paragraph"
    return "link to a heading that the page has, or to the whole page"


RULE = Rule("missing-anchor", __doc__, check, plain="warning", wiki="error")
