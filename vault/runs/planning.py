"""What a run has to do: the range that it covers, and its pages."""

import re
from collections.abc import Collection, Iterable, Mapping

from linkgraph.conventions import LOG, is_index, is_topic
from linkgraph.errors import GroundvaultError
from linkgraph.wording import listed
from vault.freshness.gate import introduced_drift
from vault.freshness.judge import Judge
from vault.freshness.stamps.grounding import awaits_a_person
from vault.freshness.verdict import DRIFTED, Verdict
from vault.git.file_lists import WORK_TREE
from vault.git.past.history import commit_message
from vault.git.repository import Repository
from vault.source.listing import Listing

_PULL_REQUEST = re.compile(r"Merge pull request #\d+|Merge branch '.*' into |Merged in |Merged PR \d+")


def read_range(source: Repository, text: str) -> tuple[str, str]:
    """`A..B`, `A...B` from their merge base, or `A` for `A..HEAD`."""
    start, dots, end = re.split(r"(\.{2,3})", text, maxsplit=1) if ".." in text else (text, "..", "")
    since, commit = source.commit_id(start or "HEAD"), source.commit_id(end or "HEAD")
    if since and commit and dots == "...":
        since = source.merge_base(since, commit)
    if not (since and commit):
        raise GroundvaultError(
            f"the range `{text}` cannot be read in {source.root}",
            "fetch its commits, or give a range such as main~1..main",
        )
    return since, commit


def shipped_title(source: Repository, commit: str) -> str:
    """A forge puts the pull request's title in the body of its merge commit."""
    subject, body = commit_message(source, commit)
    return body.partition("\n")[0] if _PULL_REQUEST.match(subject) and body else subject


def sweep_pages(judge: Judge, verdicts: Mapping[str, Verdict]) -> tuple[list[str], list[str]]:
    """The pages to rewrite, worst first, and those whose code is all gone."""
    ranked = [item for item in sorted(verdicts.values(), key=Verdict.rank) if is_topic(item.path)]
    ready = [item for item in ranked if not awaits_code(judge, item)]
    deserted = [item.path for item in ready if _code_is_gone(judge, item)]
    queue = [item.path for item in ready if (item.drifted or item.status == "touched") and item.path not in deserted]
    queue += [item.path for item in verdicts.values() if is_index(item.path) and item.drifted]
    # A page that says something uncommitted exists nowhere else.
    return queue, [path for path in deserted if judge.history.is_committed(path)]


def awaits_code(judge: Judge, verdict: Verdict) -> bool:
    """Whether the page describes code that the run's commit does not have yet: it is uncommitted, or on a branch."""
    source = judge.source
    if all(cited.moved_to or source.matches(cited.path) for cited in verdict.citations):
        return False
    on_disk = judge.workspace.against(WORK_TREE).require_source()
    for case in judge.cases(verdict.path):
        citation, baseline = case.citation, case.baseline
        if source.matches(case.now.path):
            continue
        ever_committed = Listing(set(source.history.paths())).matches(citation.path)
        if on_disk.matches(citation.path) or ((baseline.files or baseline.differs) and not ever_committed):
            return True
    return False


def _code_is_gone(judge: Judge, verdict: Verdict) -> bool:
    """Only code that was verifiably there has gone. A mistyped citation is for the agent to mend."""
    if any(cited.moved_to or judge.source.matches(cited.path) for cited in verdict.citations):
        return False
    return any(case.baseline.files or case.baseline.differs for case in judge.cases(verdict.path))


def outgrown_pages(judge: Judge, verdicts: Mapping[str, Verdict], since: str | None, touched: bool) -> set[str]:
    """The pages that the change since that commit made drift. With none, all that have drifted."""
    statuses = ("broken", "stale", "touched") if touched else DRIFTED
    suspects = {
        path: item
        for path, item in verdicts.items()
        if item.drifted or (item.citations and item.status in (*statuses, "unknown"))
    }
    if since is None:
        return {path for path, item in suspects.items() if item.status in statuses}
    by_change = judge.verdicts(suspects, since=since)
    chosen = {path for path, item in by_change.items() if item.status in statuses and _by_code(item, since, judge)}
    return chosen | introduced_drift(judge, suspects.values(), since).keys()


def ready_pages(judge: Judge, verdicts: Mapping[str, Verdict], pages: Iterable[str]) -> list[str]:
    """Those of these pages that a reground can do something for, worst first."""
    code = judge.source

    def is_ahead(verdict: Verdict) -> bool:
        """The page was checked against later code than the range ends at."""
        ours, theirs = code.commit or "", verdict.commit
        return bool(theirs) and theirs != ours and code.repository.is_ancestor(ours, theirs or "")

    return [
        item.path
        for item in sorted((verdicts[path] for path in pages if path.lower() != LOG), key=Verdict.rank)
        if not (is_ahead(item) or awaits_code(judge, item) or awaits_a_person(judge, item.path))
    ]


def left_pages(judge: Judge, verdicts: Mapping[str, Verdict], taken: Collection[str]) -> list[str]:
    """Notes on the drifted pages that a run leaves on purpose."""
    left = [item for path, item in sorted(verdicts.items()) if item.drifted and path not in taken]
    groups = {
        "whose code is not committed on this branch yet": [item for item in left if awaits_code(judge, item)],
        "of which an agent was unsure; `vault review` settles that": [
            item for item in left if awaits_a_person(judge, item.path)
        ],
    }
    return [f"left out {listed([item.path for item in items])}, {reason}" for reason, items in groups.items() if items]


def _by_code(verdict: Verdict, since: str, judge: Judge) -> bool:
    """A citation that was already missing before the range is not this change's doing."""
    code = judge.source
    return any(
        code.then(since, cited.path) != code.now(cited.path) for cited in verdict.citations if cited.status != "fresh"
    )
