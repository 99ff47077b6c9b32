"""Two names differ only in letter case or Unicode form.

macOS and Windows see one name there, so a checkout silently keeps one file of the two. Rename one. Two such folders
are merged rather than lost, which is a warning.

```console
$ touch Auth.md auth.md
$ vault lint
Auth.md:1:1: error[name-collision] this name differs from auth.md only in letter case
  fix: rename one of them
auth.md:1:1: error[name-collision] this name differs from Auth.md only in letter case
  fix: rename one of them
```
"""

import unicodedata
from collections.abc import Iterator

from linkgraph.links.resolve import folders_of
from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    files = scope.graph.paths
    for group in _collisions([*files, *folders_of(files)]):
        for path in group:
            other = next(name for name in group if name != path)
            how = "Unicode form" if _composed(path) == _composed(other) else "letter case"
            problem = Problem(path, 1, 1, f"this name differs from {other} only in {how}", "rename one of them")
            if any(name in files for name in group):
                yield problem
            elif path.rpartition("/")[2] != other.rpartition("/")[2]:  # else it is their parents that collide
                yield problem._replace(severity="warning")


def _collisions(paths: list[str]) -> list[list[str]]:
    keys = _composed("\0".join(paths)).lower().split("\0")  # at once, which is several times as fast
    if len(set(keys)) == len(keys):
        return []
    groups: dict[str, list[str]] = {}
    for key, path in zip(keys, paths, strict=True):
        groups.setdefault(key, []).append(path)
    return [sorted(group) for group in groups.values() if len(group) > 1]


def _composed(path: str) -> str:
    return unicodedata.normalize("NFC", path)


RULE = Rule("name-collision", __doc__, check, plain="error", wiki="error", whole_vault=True)
