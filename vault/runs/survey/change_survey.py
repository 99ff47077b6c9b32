"""The survey of a reground, which asks whether the new code of a change needs pages."""

from collections.abc import Collection, Mapping, Sequence

from linkgraph.conventions import INDEX, indexes_among
from linkgraph.wording import listed, shortened
from vault.freshness.coverage import uncovered
from vault.freshness.judge import Judge
from vault.freshness.own_code.left_out import GENERATED
from vault.freshness.own_code.selection import OwnCode
from vault.git.diffs import added_files, changed_files, patch
from vault.git.file_lists import at_commit
from vault.git.past.history import commits_between
from vault.git.past.renames import renames_between
from vault.runs.draft.closing import harmless
from vault.runs.record.run import SURVEY
from vault.runs.source_copy import is_unsafe
from vault.runs.steps.prompting import quoted
from vault.runs.steps.step import Step
from vault.runs.survey.area_records import recorded_areas
from vault.runs.survey.areas import by_area
from vault.runs.survey.page_queue import queue_wanted
from vault.runs.survey.source_map import by_folder, source_map
from vault.runs.survey.survey_step import lacking, whole_page
from vault.runs.survey.wanted import wanted_pages
from vault.runs.workbench import Workbench

_DIFF_CHARS = 16_000
_LIST_CHARS = 6_000
_MAX_DIFFED_FILES = 40
_MAX_COMMITS = 100
_MAX_LISTED = 40
_MAX_SHOWN_AREAS = 3


def new_code(bench: Workbench, judge: Judge) -> list[str]:
    """The project's own code files that the run's change adds, and that no page cites. A renamed file is not new."""
    run = bench.run
    added = added_files(bench.source, run.since, at_commit(run.commit)) if run.since else []
    files = [file for path in added for file in judge.source.matches(path)]  # a new submodule is one path to git
    own = OwnCode(judge.source, bench.config.source_exclude).among(path for path in files if path in bench.readable)
    return uncovered(judge.workspace, own) if own else []


def survey_of_change(bench: Workbench) -> Step:
    """Only the pages that it asks for itself join the queue, and its summary is logged."""
    graph = bench.workspace().graph
    wanted_before = {page.path for page in wanted_pages(graph)}
    indexes = {INDEX, *indexes_among(graph.pages)}

    def finished(said: str) -> None:
        queue_wanted(bench, wanted_before)
        bench.run.summary = harmless(said)

    return Step(
        name=SURVEY,
        kind="survey",
        prompt="change",
        values=lambda: _values(bench),
        may_write=lambda path: path in indexes,
        lacking=lambda written: lacking(bench, bench.workspace(written).graph),
        finished=finished,
    )


def _values(bench: Workbench) -> dict[str, str]:
    run, judge = bench.run, bench.judge()
    assert run.since
    new, changed = new_code(bench, judge), changed_files(bench.source, run.since, at_commit(run.commit))
    old_names = {now: old for old, now in renames_between(bench.source, run.since, at_commit(run.commit)).items()}
    commits = commits_between(bench.source, run.since, run.commit, _MAX_COMMITS)
    return {
        "title": quoted(run.title),
        "commits": quoted("\n".join(f"{commit.id[:7]} {commit.subject[:200]}" for commit in commits)),
        "files": quoted(_files(judge, changed, old_names)),
        "diff": _diff(bench, _source_first(bench, judge, changed, new), old_names),
        "uncovered": quoted(source_map(judge, new, _LIST_CHARS)),
        "queue": quoted("\n".join(shortened(run.queue, _MAX_LISTED))),
        "index": _indexes(judge, new),
    }


def _files(judge: Judge, changed: Sequence[str], old_names: Mapping[str, str]) -> str:
    present = [path for path in changed if path in judge.source.listing.files and not judge.source.in_vault(path)]
    deleted = [path for path in changed if path not in judge.source.listing.files and not judge.source.in_vault(path)]
    renames = [f"{old_names[path]} -> {path}" for path in present if path in old_names]
    parts = {
        "Added or edited": by_folder([path for path in present if path not in old_names], _LIST_CHARS),
        "Renamed": "\n".join(shortened(renames, _MAX_LISTED)),
        "Deleted": by_folder(deleted, _LIST_CHARS // 2),
    }
    return "\n\n".join(f"{heading}:\n{text}" for heading, text in parts.items() if text)


def _source_first(bench: Workbench, judge: Judge, changed: Sequence[str], new: Collection[str]) -> list[str]:
    """The new code, then the rest of the project's own, then all else but what is generated."""
    readable = [path for path in changed if path in bench.readable]
    own, reasons = OwnCode(judge.source, bench.config.source_exclude).sort_out(readable)
    others = [path for path in readable if path not in reasons or reasons[path].kind != GENERATED]
    return list(dict.fromkeys([*new, *own, *others]))


def _diff(bench: Workbench, paths: Sequence[str], old_names: Mapping[str, str]) -> str:
    """The diff of each file that fits whole, and the names of the others."""
    assert bench.run.since
    shown: dict[str, str] = {}
    room = _DIFF_CHARS
    for path in paths[:_MAX_DIFFED_FILES]:
        # git sees a rename only if it is given both names. The old file's lines must be fit to show as well.
        names = [path, old_names[path]] if path in old_names and not is_unsafe(old_names[path]) else [path]
        text = patch(bench.source, bench.run.since, at_commit(bench.run.commit), names)
        if len(text) <= room:
            shown[path] = text
            room -= len(text)
    rest = listed([path for path in paths if path not in shown], _MAX_LISTED)
    diff = quoted("".join(shown.values()))
    return (
        f"{diff}\n\nThere is no room for the diffs of these, which you can read in the source:\n\n{quoted(rest)}"
        if rest
        else diff
    )


def _indexes(judge: Judge, new: Sequence[str]) -> str:
    """The top index, and those of the areas that the new code is in."""
    areas = [area for area in by_area(recorded_areas(judge.graph), new) if area]
    parts = [whole_page(judge.workspace, INDEX)]
    for number, area in enumerate(areas):
        shown = whole_page(judge.workspace, area.index_page) if number < _MAX_SHOWN_AREAS else "Read it there."
        parts.append(f"New code is in the area of `{area.index_page}`:\n\n{shown}")
    return "\n\n".join(parts)
