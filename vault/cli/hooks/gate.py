"""The freshness gate, which refuses a commit that outgrows a paragraph and leaves it as it was."""

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from linkgraph.wording import count, listed
from vault.cli.leniency import excuse, in_hook
from vault.cli.output.doubt_formats import beside_its_change, path_from_here
from vault.cli.output.terminal import tell
from vault.freshness.judge import Judge
from vault.freshness.stamps.in_files import is_stamp_file
from vault.git.file_lists import INDEX, WORK_TREE, index_environment, is_being_committed, unstaged_files
from vault.manage.mending.doubts import Doubt
from vault.manage.mending.outgrown import judge_of_change, outgrown_by_change, with_diffs
from vault.workspace.location import OWN_FOLDER, Location, locate
from vault.workspace.workspace import Workspace

_MOST_LINES = 16


def run_gate(location: Location) -> int:
    """The exit code for git."""
    try:
        return _judge_commit(location)
    except Exception as error:
        if not in_hook():
            raise
        return excuse(error, location.root)


def _judge_commit(location: Location) -> int:
    # A separate wiki has its own commits, so its pages count as they are on disk.
    workspace = Workspace(location, WORK_TREE if location.reached_from else INDEX, source_version=INDEX)
    code = workspace.source_repository
    if code is None or (in_hook() and not is_being_committed(code)):
        return 0
    judge = judge_of_change(workspace)
    doubts = outgrown_by_change(judge)
    if not doubts:
        return 0
    shown: set[str] = set()
    for doubt in with_diffs(judge, doubts):
        print(*beside_its_change(location, doubt, _MOST_LINES, shown), "", sep="\n", flush=True)
    for line in _advice(judge, doubts):
        tell(line)
    return 1


def _advice(judge: Judge, doubts: Sequence[Doubt]) -> Iterator[str]:
    location, is_inside = judge.workspace.location, judge.workspace.inside_source
    pages = sorted({doubt.page for doubt in doubts})
    vault = _program_for(location)
    staging = _staging_command(judge)
    staged_vault = f"{staging} && {vault}" if staging else vault
    yield f"This commit outgrows {count(len(doubts), 'paragraph')} in {count(len(pages), 'page')} of the wiki."
    if is_inside and (left_out := _left_out_of_the_commit(judge, pages)):
        yield f"It leaves out your changes to {listed(left_out)}: stage them, and commit without naming paths."
    gone = [page for page in pages if _cites_nothing(judge, page)]
    if gone:
        yield f"Correct the citations in {listed(gone)}. `{vault} lint --fix` follows a rename."
    if any(doubt.is_false for doubt in doubts):
        yield f"Only an edit settles what is false. `{vault} check --fix` follows moved names and lines."
    yield f"Edit what is no longer true, or have your agent do it:  {staged_vault} reground --staged"
    if confirmable := [doubt for doubt in doubts if not doubt.is_false and doubt.page not in gone]:
        yield from _how_to_confirm(judge, confirmable, staged_vault)


def _how_to_confirm(judge: Judge, doubts: Sequence[Doubt], vault: str) -> Iterator[str]:
    from vault.manage.mending.vouching import in_the_way

    pages = sorted({doubt.page for doubt in doubts})
    checked = {page: {doubt.digest for doubt in doubts if doubt.page == page} for page in pages}
    older = [doubt for page in pages for doubt in in_the_way(judge, page, checked[page])]
    named = [f"./{page}" if page.startswith("-") else page for page in pages] if older else []
    yield f"Then confirm what is still true:  {vault} {shlex.join(['ground', '--staged', *named])}"
    if older:
        yield f"That stamps whole pages, and so {count(len(older), 'other paragraph')} too, which `vault review` shows."


def _staging_command(judge: Judge) -> str | None:
    """`git commit -a` and `git commit PATH` stage into an index of their own, which a refusal throws away."""
    source = judge.source
    code = source.repository
    index = Path(index_environment(code).get("GIT_INDEX_FILE", "index"))
    if index.suffix != ".lock" or source.commit is None:
        return None
    if index.stem == "index" and source.tree.entries.keys().isdisjoint(unstaged_files(code)):
        return "git add -u"
    files = [path for path in source.changed_since(source.commit) if os.path.lexists(code.root / path)]
    return shlex.join(["git", "add", *(f":/{path}" for path in files)]) if files else None


def _left_out_of_the_commit(judge: Judge, pages: Sequence[str]) -> list[str]:
    """Those of these pages, and the folder of stamps, that have changes which the commit does not take."""
    location = judge.workspace.location
    unstaged = unstaged_files(location.require_repository(), location.prefix)
    paths = {path.removeprefix(location.prefix) for path in unstaged}
    stamps = [OWN_FOLDER] if any(map(is_stamp_file, paths)) else []
    return [path_from_here(location, path) for path in [*sorted(paths.intersection(pages)), *stamps]]


def _cites_nothing(judge: Judge, page: str) -> bool:
    """Whether a page cites a file that is gone, so that it can take no stamp."""
    return any(not judge.source.matches(subject.citation.path) for subject in judge.subjects.present(page))


def _program_for(location: Location) -> str:
    """How to start a command about this vault from the top of the repository, where the hook runs."""
    if location.reached_from or locate(location.require_repository().root).root == location.root:
        return "vault"
    return f"vault -C {shlex.quote(path_from_here(location, ''))}"
