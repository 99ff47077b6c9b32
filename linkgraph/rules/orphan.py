"""No other page links to this one, so readers find it only by searching.

Link to it from a related page. `index.md`, `log.md`, `README.md`, `AGENTS.md` and `CLAUDE.md` at the top of the vault
need no link.

In a folder that shows no sign of Obsidian, neither does a folder's own `README.md` or `index.md`, or `404.md`, or a
page whose path stands in the `README.md`, `CONTRIBUTING.md`, `AGENTS.md` or `CLAUDE.md` at the top of the repository.
The rule is silent there if MkDocs or Docusaurus builds the pages, since their menus lead to each.

```console
$ cat index.md
- [[auth]]: how requests are signed in
$ touch auth.md billing.md
$ vault lint
billing.md:1:1: note[orphan] no page links here
  fix: link to it from a related page
```
"""

from collections.abc import Iterator
from urllib.parse import unquote

from linkgraph.conventions import is_entry_point
from linkgraph.links.addresses import is_folder_page
from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope

_SITES_WITH_MENUS = ("mkdocs.yml", "mkdocs.yaml", "docusaurus.config.js", "docusaurus.config.ts")


def check(scope: Scope) -> Iterator[Problem]:
    orphans = [path for path in scope.graph.unlinked(scope.pages) if not is_entry_point(path)]
    if orphans and not scope.graph.habitat.obsidian:
        if any(scope.state.exists(folder + name) for folder in ("", "../") for name in _SITES_WITH_MENUS):
            return
        orphans = [path for path in orphans if not is_folder_page(path) and path != "404.md"]
        front = unquote(scope.state.front_text()) if orphans else ""
        orphans = [path for path in orphans if scope.graph.habitat.prefix + path not in front]
    for path in orphans:
        yield Problem(path, 1, 1, "no page links here", "link to it from a related page")


RULE = Rule("orphan", __doc__, check, plain="note", wiki="note")
