"""What the tool itself writes at the end of a run: deletions, the index's missing lines, and the log entry."""

import re
from contextlib import suppress

from linkgraph.conventions import INDEX, LOG, LOG_COMPACT_BYTES, indexes_among, is_topic
from linkgraph.errors import Refusal
from linkgraph.hazards import find_secrets
from linkgraph.markdown.plain_text import plain_text
from linkgraph.wording import listed
from vault.git.diffs import changed_files
from vault.git.file_lists import at_commit
from vault.git.past.history import commits_between
from vault.manage import index_and_log
from vault.runs.workbench import Workbench

_LISTED = 40
_MAX_SUMMARY_CHARS = 3_000


def close_draft(bench: Workbench, log_title: str | None) -> None:
    """Finish the draft of a run whose steps have all been tried. With no `log_title`, the log gets no entry.

    A page that cannot be edited, such as a log with conflict markers, is left as it is.
    """
    run = bench.run
    snapshot, graph = bench.look()
    deleted = [path for path in run.obsolete if path in graph.paths] if run.completed else []
    contents: dict[str, bytes | None] = dict.fromkeys(deleted)
    for index in indexes_among(graph.pages) if deleted else ():
        with suppress(UnicodeError):
            contents[index] = index_and_log.without_entries(graph, snapshot.read(index), deleted, index)
    snapshot, graph = bench.look(contents)
    private = bench.clearance.is_private
    for index in {INDEX, *indexes_among(graph.pages)} if run.follows_commit else ():
        with suppress(Refusal):
            contents[index] = index_and_log.with_missing_pages(
                graph, snapshot.read, lambda path: bench.is_ours(path) and not private(path), index
            )
    if log_title:
        with suppress(Refusal):
            contents[LOG] = _log(bench, snapshot.read(LOG) if LOG in graph.paths else b"# Log\n", log_title, deleted)
    run.tip = bench.drafts.extend(run.tip, contents, "Index and log")


def _log(bench: Workbench, data: bytes, title: str, deleted: list[str]) -> bytes:
    run, graph = bench.run, bench.look()[1]
    committed = bench.drafts.snapshot(run.head) if run.head else None
    if len(data) > LOG_COMPACT_BYTES and run.head and committed and LOG in committed.files:
        old = committed.read(LOG)  # only what is in git's history may be cut
        data = index_and_log.compacted(old, run.head) + data[len(old) :] if data.startswith(old) else data
    files = changed_files(bench.source, run.since, at_commit(run.commit)) if run.since else []
    vault = bench.location.prefix
    written = [path for path in run.written if is_topic(path) and not bench.clearance.is_private(path)]
    lists = {
        "Files": [index_and_log.as_text(path) for path in files if not (vault and path.startswith(vault))],
        "Pages": [index_and_log.link_to(graph, LOG, path) for path in written],
        "Deleted": [index_and_log.as_text(path) for path in deleted if not bench.clearance.is_private(path)],
    }
    rows = [f"- {name}: {listed(items, _LISTED)}" for name, items in lists.items() if items]
    kind, _, words = title.partition(": ")
    title = f"{kind}: {bench.clearance.caption(words) or '(left out)'}"
    if not run.completed:
        title += " (incomplete)"
    report = "\n".join(filter(bench.clearance.may_quote, harmless(run.summary or _subjects(bench)).split("\n")))
    summary = index_and_log.as_text(plain_text(re.sub(r"(?m)^#+ .*", "", report))[:_MAX_SUMMARY_CHARS])
    paragraphs = [summary.lstrip("#~=-+* "), "\n".join(rows)]
    return index_and_log.with_entry(data, run.commit, title, paragraphs)


def _subjects(bench: Workbench) -> str:
    """What the commits say of a change that no survey has summed up, beyond its title."""
    run = bench.run
    commits = commits_between(bench.source, run.since, run.commit, _LISTED) if run.since else []
    subjects = (commit.subject for commit in reversed(commits) if commit.subject != run.title)
    return "\n".join(f"{subject.rstrip('.')}." for subject in subjects if not subject.startswith("Merge "))


def harmless(text: str) -> str:
    """The text, unless it must not be logged."""
    return "(left out, since it held what looks like a secret)" if any(find_secrets(text)) else text
