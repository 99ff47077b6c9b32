"""What fills the prompts of a sweep's surveys. Each part is made to fit, so none is cut."""

from collections import Counter
from collections.abc import Collection, Sequence

from linkgraph.conventions import INDEX, LOG
from linkgraph.wording import count, listed, shortened
from vault.freshness.coverage import cited_files, uncovered
from vault.freshness.own_code.left_out import GENERATED
from vault.runs.steps.prompting import quoted
from vault.runs.survey.areas import Area, by_area
from vault.runs.survey.source_map import by_folder, draw_map
from vault.runs.survey.survey_step import room, whole_page
from vault.runs.survey.territory import Territory
from vault.runs.workbench import Workbench
from vault.workspace.workspace import Workspace

_MAP_CHARS = 30_000
_TOP_MAP_CHARS = 12_000
_LIST_CHARS = 8_000
_AMPLE_ROOM = 100  # pages; a limit that is further off is not worth a mention
_LOG_CHARS = 4_000
_MAX_LISTED_PAGES = 100
_WEIGHT_PER_PAGE = 120_000  # about 3,000 lines
_MOST_PAGES_IN_AN_AREA = 25


def survey_values(bench: Workbench, territory: Territory) -> dict[str, str]:
    """For the one survey of a small source."""
    workspace = bench.workspace()
    return _shared_values(bench, territory, workspace) | {
        "tree": quoted(_map(bench, territory, territory.code, territory.scope.files, _MAP_CHARS)),
        "uncovered": _uncovered(workspace, territory.code),
    }


def top_values(bench: Workbench, territory: Territory, due: Sequence[Area]) -> dict[str, str]:
    """For the survey that writes the top index of a large source."""
    workspace = bench.workspace()
    outside = [path for path in territory.code_by_area.get(None, []) if path in bench.readable]
    return _shared_values(bench, territory, workspace) | {
        "tree": quoted(_map(bench, territory, territory.code, territory.scope.files, _TOP_MAP_CHARS)),
        "areas": quoted(_describe_areas(territory, due)),
        "outside": quoted(by_folder(uncovered(workspace, outside), _LIST_CHARS)),
    }


def area_values(bench: Workbench, territory: Territory, area: Area, due: Sequence[Area]) -> dict[str, str]:
    """For the survey of one of the areas that are `due`. Those share the room that is left."""
    workspace, code = bench.workspace(), territory.code_by_area[area]
    files = by_area(territory.areas, territory.scope.files)[area]
    inner = [other for other in territory.areas if other != area and _is_inside(other, area)]
    waiting = [other for other in due if other == area or other.index_page not in bench.run.written]
    share = max(room(bench, workspace.graph) // max(len(waiting), bench.run.settings.jobs) - 1, 0)
    usual = min(round(1 + territory.weight(code) / _WEIGHT_PER_PAGE), _MOST_PAGES_IN_AN_AREA, share)
    in_area = set(code)
    citing = [page for page, cited in cited_files(workspace).items() if not in_area.isdisjoint(cited)]
    return _shared_values(bench, territory, workspace) | {
        "area": area.name,
        "area_index": area.index_page,
        "paths": quoted("\n".join([_paths(area), *(f"but not {_paths(other)}" for other in inner)])),
        "usual": str(usual),
        "room": str(min(share, 2 * usual)),
        "own_index": whole_page(workspace, area.index_page),
        "pages": quoted("\n".join(shortened(citing, _MAX_LISTED_PAGES))),
        "uncovered": _uncovered(workspace, code),
        "tree": quoted(_map(bench, territory, code, files, _MAP_CHARS)),
        "left_out": quoted(_left_out(territory, files)),
    }


def _paths(area: Area) -> str:
    return listed(area.shown_paths, 200)


def _shared_values(bench: Workbench, territory: Territory, workspace: Workspace) -> dict[str, str]:
    free = room(bench, workspace.graph)
    return {
        "index": whole_page(workspace, INDEX),
        "log": quoted(_last_entries(workspace)),
        "obsolete": quoted("\n".join(shortened(bench.run.obsolete, _MAX_LISTED_PAGES))),
        "room": str(free),
        "limits": _limits(bench, free),
        "left_out": quoted(_left_out(territory, territory.scope.files)),
    }


def _last_entries(workspace: Workspace) -> str:
    """The end of the log, from the start of an entry."""
    log = workspace.text(LOG) if LOG in workspace.graph.paths else ""
    _, heading, entries = log[-_LOG_CHARS:].partition("\n## ")
    return (heading + entries).strip()


def _limits(bench: Workbench, free: int) -> str:
    run, sentences = bench.run, []
    if free < _AMPLE_ROOM:
        sentences.append(f"The whole wiki has room for only {count(free, 'more page')}.")
    if run.scope:
        paths = quoted("\n".join(shortened(run.scope, _MAX_LISTED_PAGES)))
        sentences.append(
            f"This sweep is limited to the paths below. Ask only for pages about them, and read the rest only to "
            f"understand them. A later sweep will extend the wiki.\n\n{paths}"
        )
    if run.page_limit:
        sentences.append(
            f"This sweep writes only {count(run.page_limit, 'page')}, in the order of the index, and leaves the "
            "others to a later one. Plan them all, and put first what a newcomer needs most."
        )
    return "\n\n".join(sentences) or "(none)"


def _map(bench: Workbench, territory: Territory, code: Sequence[str], files: Collection[str], budget: int) -> str:
    others = [path for path in set(files).difference(code) if path in bench.readable]
    return draw_map(territory.ranked(code), others, budget)


def _uncovered(workspace: Workspace, code: Sequence[str]) -> str:
    missed = uncovered(workspace, code)
    return "(all of it)" if len(missed) == len(code) else quoted(by_folder(missed, _LIST_CHARS))


def _left_out(territory: Territory, files: Collection[str]) -> str:
    """Generated code is named at greater length, since nothing in the map gives it away."""
    rows = territory.left_out(files)
    return "\n".join(row.describe(20 if row.reason.kind == GENERATED else 5) for row in rows)


def _describe_areas(territory: Territory, areas: Sequence[Area]) -> str:
    most_files = 5 if len(areas) <= 40 else 1
    rows = []
    for area in areas:
        ranked = territory.ranked(territory.code_by_area[area])
        size = f"{count(len(ranked), 'file')}, {count(sum(file.lines for file in ranked), 'line')}"
        is_remainder = any(other != area and _is_inside(other, area) for other in territory.areas)
        paths = listed(area.shown_paths, 4) + (", less the areas inside it" if is_remainder else "")
        rows.append(f"[[{area.index_page.removesuffix('.md')}]]: {paths} ({size})")
        if inner := _subfolders(area, territory.code_by_area[area]):
            rows.append(f"  folders: {listed(inner, 2 * most_files)}")
        rows.append(f"  most referred to: {', '.join(file.path for file in ranked[:most_files])}")
    return "\n".join(rows)


def _subfolders(area: Area, files: Sequence[str]) -> list[str]:
    """The folders right below an area's paths, from those, with the fullest first."""
    below = (file.removeprefix(f"{path}/") for file in files for path in area.paths if _is_in(file, path))
    return [name for name, _ in Counter(f"{rest.partition('/')[0]}/" for rest in below if "/" in rest).most_common()]


def _is_in(path: str, folder: str) -> bool:
    return not folder or path.startswith(f"{folder}/")


def _is_inside(inner: Area, outer: Area) -> bool:
    return any(_is_in(path, folder) for path in inner.paths for folder in outer.paths)
