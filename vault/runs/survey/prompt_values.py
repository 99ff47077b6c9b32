"""What fills the prompts of surveys."""

from linkgraph.conventions import INDEX, LOG
from linkgraph.page import decode
from vault.freshness.coverage import is_code, uncovered
from vault.git.diffs import changed_files, patch
from vault.git.file_lists import at_commit
from vault.git.history import commits_between
from vault.runs import planning
from vault.runs.steps.prompting import quoted, quoted_page
from vault.runs.survey.source_map import source_map
from vault.runs.workbench import Workbench

_MAX_DIFFED_FILES = 500


def survey_values(bench: Workbench) -> dict[str, str]:
    judge = bench.judge()
    code_files = list(filter(is_code, bench.readable))
    missed = uncovered(judge.workspace, code_files)
    room = bench.config.max_pages - len(judge.graph.pages) - 10  # and some for chapters
    return {
        "tree": quoted(source_map(judge, list(bench.readable))),
        "index": quoted_page(judge, INDEX),
        "log": quoted(decode(judge.workspace.snapshot.read(LOG))[-4_000:] if LOG in judge.graph.paths else ""),
        "uncovered": quoted("\n".join(missed), 10_000) if len(missed) < len(code_files) else "(all of it)",
        "obsolete": quoted("\n".join(bench.run.obsolete)),
        "room": str(max(room, 0)),
    }


def change_values(bench: Workbench) -> dict[str, str]:
    run, judge = bench.run, bench.judge()
    assert run.since
    changed = changed_files(bench.source, run.since, at_commit(run.commit))
    shown = [path for path in changed if path in bench.readable][:_MAX_DIFFED_FILES]
    diff = patch(bench.source, run.since, at_commit(run.commit), shown) if shown else ""
    commits = commits_between(bench.source, run.since, run.commit, 100)
    return {
        "title": quoted(run.title),
        "commits": quoted("\n".join(f"{commit.id[:7]} {commit.subject}" for commit in commits)),
        "files": quoted("\n".join(changed), 10_000),
        "diff": quoted(diff),
        "uncovered": quoted(
            source_map(judge, planning.new_areas(judge, run.since, bench.readable.__contains__)), 10_000
        ),
        "queue": quoted("\n".join(run.queue)),
        "index": quoted_page(judge, INDEX),
    }
