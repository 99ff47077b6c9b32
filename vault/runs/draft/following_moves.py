"""What a run mends before its first step, since it needs no agent: renamed files and moved lines."""

from collections.abc import Iterator
from contextlib import suppress

from linkgraph.edit.byte_edits import apply_edits
from linkgraph.errors import Refusal
from linkgraph.markdown.read_page import parse_page
from linkgraph.page import decode
from vault.claims.checker import check_pages
from vault.claims.kinds import missing_path
from vault.freshness.pages.statements import digests_of
from vault.freshness.repairs import repaired
from vault.freshness.stamps.stamped_commits import stamped_commits
from vault.runs.workbench import Workbench


def follow_moves(bench: Workbench) -> None:
    """First in the citations of the frontmatter, and then in the text."""
    run, judge = bench.run, bench.judge()
    contents: dict[str, bytes | None] = {}
    for verdict in bench.verdicts().values():
        with suppress(Refusal):
            contents |= repaired(judge, verdict)
    run.tip = bench.drafts.extend(run.tip, contents, "Follow renamed files and moved lines")
    run.tip = bench.drafts.extend(run.tip, dict(_with_new_paths(bench)), "Follow renamed files in the text")


def _with_new_paths(bench: Workbench) -> Iterator[tuple[str, bytes]]:
    """An edit that a stamp would take for a rewording is left to the agent, or it would settle the paragraph unread."""
    judge, rule = bench.judge(), missing_path.KIND.name
    workspace = judge.workspace
    for path, verdict in bench.verdicts().items():
        if not any(item.rule == rule for item in verdict.evidence):
            continue
        objections = check_pages(workspace, [path], errors_only=True, stamped_at=stamped_commits(workspace))
        edits = {item.repair for item in objections if item.repair and item.finding.rule == rule}
        with suppress(UnicodeError):
            data = apply_edits(workspace.snapshot.read(path), sorted(edits))
            if edits and digests_of(parse_page(path, data), decode(data)) == judge.history.now(path).paragraphs:
                yield path, data
