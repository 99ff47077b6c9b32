"""Stamping a page of which someone has checked only some paragraphs."""

from collections.abc import Collection, Sequence

from linkgraph.errors import Refusal
from linkgraph.wording import count
from vault.freshness.judge import Judge
from vault.freshness.stamps.grounding import Contents, ground
from vault.freshness.stamps.saving import save_contents
from vault.manage.mending.doubts import Doubt, doubts_from, drift_in
from vault.workspace.source_link import record_grounded


def partial_stamp(judge: Judge, page: str, checked: Collection[str], left: Sequence[Doubt] = ()) -> Contents | None:
    """Like `ground`, for the paragraphs with the `checked` digests. Raises `Refusal`.

    Any other that code has changed under stays as it is, and so do those that were shown and `left` unsettled.
    """
    if others := in_the_way(judge, page, checked, left):
        raise Refusal(
            f"{page} can only be stamped whole, and has {count(len(others), 'other paragraph')} to settle",
            "`vault review` goes through them",
        )
    if judge.workspace.config.stamps == "frontmatter":
        return ground(judge, page)
    doubts = [*doubts_from(judge, page, judge.verdicts([page])[page].evidence), *left]
    return ground(judge, page, skipped={doubt.digest for doubt in doubts if doubt.line}.difference(checked))


def in_the_way(judge: Judge, page: str, checked: Collection[str], left: Sequence[Doubt] = ()) -> list[Doubt]:
    """What nobody has settled, and a stamp on this page would clear all the same.

    A stamp in frontmatter covers every paragraph, and any stamp covers what is about the page as a whole.
    """
    doubts = {doubt.digest: doubt for doubt in [*drift_in(judge, judge.verdicts([page])[page]), *left]}
    others = [doubt for digest, doubt in doubts.items() if digest not in checked]
    if judge.workspace.config.stamps == "frontmatter":
        return [doubt for doubt in others if not all(item.rule for item in doubt.evidence)]
    return [doubt for doubt in others if not doubt.line]


def strayed_definitions(judge: Judge, path: str) -> dict[str, str]:
    """The definitions that the page names and that have left the files which it cites, each with its new file."""
    source, cases = judge.source, judge.cases(path)
    cited = {file: blob for case in cases for file, blob in source.now(case.now.path).items()}

    def is_still_cited(name: str) -> bool:
        return any(source.file(*file).named(name.rpartition(".")[2]) for file in cited.items())

    changes = (found.change for case in cases for found in case.found)
    moves = {item.definition: item.moved_to for item in changes if item.definition and item.moved_to}
    return {name: file for name, file in moves.items() if not is_still_cited(name)}


def save_stamp(judge: Judge, page: str, contents: Contents | None, doing: str) -> None:
    """Write what `ground` gave for a page. Raises `Refusal`."""
    if contents is None:
        raise Refusal(f"{page} cites no source", "list the files that it describes under `files:`")
    save_contents(judge.workspace, contents, doing)
    if judge.source.commit:
        record_grounded(judge.workspace.location, judge.source.commit)
