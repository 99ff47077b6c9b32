"""A link or anchor worked before this change and no longer does.

The change is what you staged (`--staged`), what differs from where you left a branch (`--since`), or else what
differs from HEAD. The finding is in the page that holds the link, even if you did not touch that page.

A canvas group's background counts as a link here, and so does a name in a base, as in `file.hasLink("auth")`.

After a rename, `vault lint --fix` rewrites the links, and `vault mv` does both at once. After a deletion or a
reworded heading, change the link. If a renamed page's link now reaches another page of its old name, this is a warning.
`log.md` tells of the past, so it may go on linking to what is deleted.

```console
$ cat index.md
- [[auth]]: how requests are signed in
$ cat auth.md
# Signing in
$ git add -A && git commit -qm "Write the wiki"
$ git mv auth.md login.md
$ vault lint --staged
index.md:1:3: error[broken-link] [[auth]] no longer resolves: this change renames it to login.md
  fix: vault lint --fix
```
"""

from collections.abc import Iterator

from linkgraph.conventions import LOG
from linkgraph.rules.missing_anchor import anchor_hint
from linkgraph.rules.rule import Problem, Rule, link_problem
from linkgraph.rules.scope import Failure, Scope

_FIX = "vault lint --fix"


def check(scope: Scope) -> Iterator[Problem]:
    for failure in scope.failures:
        if failure.was is not None and not _is_only_recorded(scope, failure):
            cause, hint = _explain(scope, failure)
            yield link_problem(failure.edge, f"no longer resolves: this change {cause}", hint)
    for edge, _, meant in scope.diverted:
        problem = link_problem(edge, f"now leads to {edge.resolved}, but its page is now {meant}", _FIX)
        yield problem._replace(severity="warning")


def _is_only_recorded(scope: Scope, failure: Failure) -> bool:
    """The log tells of the past, so it may name a page that is deleted since."""
    assert failure.was and scope.past
    return failure.edge.source == LOG and failure.was.resolved not in scope.past.renames


def _explain(scope: Scope, failure: Failure) -> tuple[str, str]:
    assert failure.was and failure.was.resolved and scope.past
    edge, old = failure.edge, failure.was.resolved
    if old in scope.past.renames and scope.past.renames[old] != edge.resolved:
        return f"renames it to {scope.past.renames[old]}", _FIX
    if edge.resolved is not None:
        return f"removes that {edge.link.anchor_kind} from {edge.resolved}", anchor_hint(scope, edge)
    if failure.was.source != edge.source and (old in scope.graph.paths or scope.state.exists(old)):
        return f"moves this page away from {old}", _FIX
    return f"removes {old}", "point the link elsewhere, remove it, or restore the file"


RULE = Rule("broken-link", __doc__, check, plain="error", wiki="error")
