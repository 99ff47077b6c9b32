"""A link reaches its page, but not the heading or block that it names.

Obsidian matches a heading's text, ignoring case and most punctuation: `[[Guide#First aid]]`. A block is named by the
`^id` at its end. Headings inside quotes and lists cannot be linked to.

GitHub's form, `Guide.md#first-aid`, opens the page at its top in Obsidian. In an Obsidian vault that is a warning, and
`vault lint --fix` rewrites the anchor. In a folder that
[shows no sign of Obsidian](../lint.md#markdown-written-for-github) it is right, and so is a link to an `<a name>`.

```console
$ mkdir .obsidian
$ cat auth.md
## Token expiry
$ cat index.md
See [[auth#Token expiration]].
See [expiry](auth.md#token-expiry).
$ vault lint
index.md:1:5: error[missing-anchor] [[auth#Token expiration]] names no heading of auth.md
  fix: did you mean #Token expiry?
index.md:2:5: warning[missing-anchor] […](auth.md#token-expiry) works on GitHub, but not in Obsidian
  fix: for Obsidian, write #Token%20expiry, as `vault lint --fix` does
```
"""

from collections.abc import Iterator

from linkgraph.links.graph import Edge
from linkgraph.rules.rule import Problem, Rule, link_problem
from linkgraph.rules.scope import Scope, works_on_github


def check(scope: Scope) -> Iterator[Problem]:
    for edge, _, was in scope.failures:
        if edge.resolved is None or was or edge.link.anchor is None:
            continue
        if works_on_github(scope.graph, edge):
            hint = "for Obsidian, link to a heading that is in no list or quote, or to a block's `^id`"
            if heading := scope.suggestions.for_slug(edge.resolved, edge.link.anchor):
                written = heading if edge.link.wiki else heading.replace(" ", "%20")
                hint = f"for Obsidian, write #{written}"
                if scope.graph.habitat.obsidian:
                    hint += ", as `vault lint --fix` does"
            yield link_problem(edge, "works on GitHub, but not in Obsidian", hint)._replace(severity="warning")
        else:
            yield link_problem(edge, f"names no {edge.link.anchor_kind} of {edge.resolved}", anchor_hint(scope, edge))


def anchor_hint(scope: Scope, edge: Edge) -> str:
    assert edge.resolved and edge.link.anchor
    as_slug = edge.link.is_address and not scope.graph.habitat.obsidian
    if close := scope.suggestions.for_anchor(edge.resolved, edge.link.anchor, edge.source, as_slug):
        return f"did you mean #{close}?"
    if edge.link.anchor_kind == "block":
        return "link to a block that the page has; an id must end its paragraph"
    return "link to a heading that the page has, or to the whole page"


RULE = Rule("missing-anchor", __doc__, check, plain="warning", wiki="error")
