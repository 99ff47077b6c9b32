"""`log.md` has an entry of the wrong form, lost an entry, or is due for compaction.

The log has one `## [SHA7] what happened` entry for each pass over the code, where `SHA7` is the source commit. It is
append-only: add a new entry rather than change an old one. Once it passes 150 KB, `vault index` compacts the oldest
entries, whose full text stays in git.

```console
$ cat log.md
## [1a2b3c4] sweep: pages written: 12
$ git add -A && git commit -qm "Write the wiki"
$ cat log.md
## Monday
$ vault lint
log.md:1:1: warning[log-entry] this entry names no commit
  fix: write it as `## [SHA7] what happened`
log.md:1:1: warning[log-entry] this change removes or rewords the entry `[1a2b3c4] sweep: pages written: 12`
  fix: restore it, and append a new entry instead
```
"""

from collections.abc import Iterator

from linkgraph.conventions import COMPACTED_HEADING, LOG, LOG_COMPACT_BYTES, LOG_ENTRY
from linkgraph.page import Page
from linkgraph.rules.rule import Problem, Rule
from linkgraph.rules.scope import Scope


def check(scope: Scope) -> Iterator[Problem]:
    if (log := scope.pages.get(LOG)) is None or log.opaque:
        return
    for level, text, line in log.headings:
        if level == 2 and not LOG_ENTRY.match(text) and not text.startswith(COMPACTED_HEADING):
            yield Problem(LOG, line, 1, "this entry names no commit", "write it as `## [SHA7] what happened`", text)
    if log.size > LOG_COMPACT_BYTES:
        yield Problem(LOG, 1, 1, f"the log has grown to {log.size:,} bytes", "compact it with `vault index`", "size")
    if scope.past and LOG in scope.past.state.graph.paths:
        old = scope.past.state.graph.page(LOG)
        lost = _entries(old) - _entries(log)
        if lost and old.size <= LOG_COMPACT_BYTES and not _compacted_since(old, log):
            message = f"this change removes or rewords the entry `{min(lost)}`"
            yield Problem(LOG, 1, 1, message, "restore it, and append a new entry instead", "lost")


def _entries(log: Page) -> set[str]:
    return {text for level, text, _ in log.headings if level == 2 and LOG_ENTRY.match(text)}


def _compacted_since(old: Page, new: Page) -> bool:
    return new.size < old.size and any(text.startswith(COMPACTED_HEADING) for _, text, _ in new.headings)


RULE = Rule("log-entry", __doc__, check, plain="off", wiki="warning")
