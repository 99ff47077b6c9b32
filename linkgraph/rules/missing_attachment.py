"""A link or embed names a file, other than a page, that is not in the vault.

Add the file or correct the name. In the hook, a file counts only once it is staged.

```console
$ cat auth.md
![[login flow.png]]
$ touch login-flow.png
$ vault lint
auth.md:1:1: error[missing-attachment] ![[login flow.png]] names a file that is not in the vault
  fix: did you mean login-flow.png?
```
"""

import re
from collections.abc import Iterator

from linkgraph.page import ATTACHMENT_SUFFIXES, Link
from linkgraph.rules.rule import Problem, Rule, link_problem
from linkgraph.rules.scope import Scope

_DOCUMENT_SUFFIXES = (".csv", ".docx", ".epub", ".pptx", ".xlsx", ".zip")


def names_attachment(link: Link) -> bool:
    """Whether a link asks for a file that is no page. `[x](app.js)` and `![[app.js]]` do; `[[Node.js]]` does not."""
    target = (link.target if link.wiki else link.target.partition("?")[0]).lower()
    if target.endswith(ATTACHMENT_SUFFIXES + _DOCUMENT_SUFFIXES):
        return True
    return (link.embed or not link.wiki) and re.search(r"\.(?!md$)[a-z][a-z0-9]{0,4}$", target) is not None


def check(scope: Scope) -> Iterator[Problem]:
    for edge, outside, was in scope.failures:
        if edge.resolved is None and not was and not outside and names_attachment(edge.link):
            if suggestion := scope.suggestions.for_target(edge.link.target):
                path, _ = suggestion
                hint = f"did you mean {path}?"
            elif re.match(r"www\.|[\w.-]+\.(?:com|org|net|io)(?:/|$)", edge.link.target):
                hint = "if this is a web address, start it with https://"
            else:
                hint = "add the file, or correct the name"
            yield link_problem(edge, "names a file that is not in the vault", hint)


RULE = Rule("missing-attachment", __doc__, check, plain="warning", wiki="error")
