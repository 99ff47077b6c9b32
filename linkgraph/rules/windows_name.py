"""Windows cannot check out a file with this path.

It forbids `< > : " | ? * \\` and control characters, a name that ends in a dot or a space, and device names such as
`CON`, `AUX` and `NUL` with any extension. One such path makes `git clone` fail there. Rename it with `vault mv`.

```console
$ touch aux.md 'why retry?.md'
$ vault lint
aux.md:1:1: error[windows-name] Windows cannot check out this path: `aux` is the name of a device
  fix: rename it with `vault mv`
why retry?.md:1:1: error[windows-name] Windows cannot check out this path: it contains '?'
  fix: rename it with `vault mv`
```
"""

import re
from collections.abc import Iterator

from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope

_FORBIDDEN = re.compile(r'[<>:"|?*\\\x00-\x1f]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com[1-9]|lpt[1-9]) *(?:\..*)?", re.IGNORECASE)


def check(scope: Scope) -> Iterator[Problem]:
    names = {name for path in scope.paths for name in path.split("/")}
    reasons = {name: reason for name in names if (reason := _reason(name))}
    if not reasons:
        return
    for path in scope.paths:
        if reason := next((reasons[name] for name in path.split("/") if name in reasons), None):
            yield Problem(path, 1, 1, f"Windows cannot check out this path: {reason}", "rename it with `vault mv`")


def _reason(name: str) -> str | None:
    if match := _FORBIDDEN.search(name):
        return f"it contains {match[0]!r}"
    if name[-1] in ". ":
        return f"`{name}` ends in a dot or a space"
    if match := _DEVICE.fullmatch(name):
        return f"`{match[1]}` is the name of a device"
    return None


RULE = Rule("windows-name", __doc__, check, plain="error", wiki="error")
