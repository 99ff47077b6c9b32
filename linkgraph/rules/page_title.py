"""A wiki page does not open with one `# Title`.

A page has one topic, and its first heading names it. Use `##` and deeper for sections. A second `#` heading is often
a second topic, which deserves its own page.

```console
$ cat auth.md
## Signing in
$ cat billing.md
# Billing
# Refunds
$ vault lint
auth.md:1:1: warning[page-title] the page does not open with a title
  fix: put `# Title` right after the frontmatter
billing.md:2:1: warning[page-title] the page has a second title
  fix: make it `##`, or a page of its own
```
"""

from collections.abc import Iterator

from linkgraph.conventions import is_entry_point
from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    for path, page in scope.pages.items():
        if page.opaque or is_entry_point(path):
            continue
        levels = [level for level, _, _ in page.headings]
        if levels[:1] != [1]:
            message = "the page does not open with a title"
            yield Problem(path, page.body_line, 1, message, "put `# Title` right after the frontmatter")
        title_lines = [line for level, _, line in page.headings if level == 1]
        for line in title_lines[1:]:
            yield Problem(path, line, 1, "the page has a second title", "make it `##`, or a page of its own", "second")


RULE = Rule("page-title", __doc__, check, plain="off", wiki="warning")
