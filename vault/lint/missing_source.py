"""A page cites a source file, folder or glob that the code repository does not have.

Nothing can tell whether such a page is still true. If the file was renamed, `vault lint --fix` follows it. If it was
deleted, rewrite or delete the page. Paths are from the root of the code repository, as in `src/auth.py` or
`src/billing/*.py`.

The rule is silent where no code repository is known. Files that git ignores do not count as present.

```console
$ cat auth.md
---
files: [src/auth.py]
---
$ mkdir ../lib && touch ../lib/auth.py
$ vault lint
auth.md:2:1: error[missing-source] cites src/auth.py, which is not in the code repository
  fix: did you mean lib/auth.py? `vault lint --fix` follows a rename; if the code is gone, update the page
```
"""

from collections.abc import Iterator

from linkgraph.conventions import declares_sources
from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    citing = {path: page for path, page in scope.pages.items() if declares_sources(page)}
    files = scope.state.sources() if citing else None
    if files is None:
        return
    from vault.source.citations import page_citations
    from vault.source.listing import Listing

    listing = Listing(files)
    namesakes: dict[str, list[str]] = {}
    for path, page in citing.items():
        lines = {key.lower(): line for key, line in page.property_lines.items()}
        for citation in page_citations(page, listing):
            if listing.matches(citation.path):
                continue
            if not namesakes:
                for file in files:
                    namesakes.setdefault(_name(file), []).append(file)
            alike = namesakes.get(_name(citation.path), [])
            guess = f"did you mean {alike[0]}? " if len(alike) == 1 else ""
            hint = f"{guess}`vault lint --fix` follows a rename; if the code is gone, update the page"
            message = f"cites {citation.path}, which is not in the code repository"
            yield Problem(path, lines[citation.entry.key], 1, message, hint, citation.path)


def _name(path: str) -> str:
    return path.rpartition("/")[2].lower()


RULE = Rule("missing-source", __doc__, check, plain="warning", wiki="error")
