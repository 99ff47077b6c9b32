"""What a sweep has to survey: the project's own code, its areas, and what is left out."""

from collections.abc import Collection
from functools import cached_property

from linkgraph.errors import GroundvaultError
from vault.freshness.own_code.dependencies import is_manifest
from vault.freshness.own_code.left_out import DEPENDENCIES, EXCLUDED, LeftOut, Reason, summarise
from vault.freshness.own_code.selection import OwnCode
from vault.runs.source_copy import MAX_FILE_BYTES, file_sizes, withheld_files
from vault.runs.survey.area_records import recorded_areas
from vault.runs.survey.areas import FILE_WEIGHT, Area, by_area, split
from vault.runs.survey.ranking import RankedFile
from vault.runs.survey.scope import SweepScope
from vault.runs.survey.source_map import ranked_files
from vault.runs.workbench import Workbench

_PAGES_PER_AREA = 10  # on average, which with `max-pages` bounds the number of areas
_MAX_AREAS = 100


class Territory:
    """The source as one sweep sees it. It is worked out from the run's commit, so a resumed run sees the same."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self.source = bench.workspace().require_source()
        self.scope = SweepScope(self.source, bench.run.scope)

    @cached_property
    def code(self) -> list[str]:
        """The code to plan pages for. A path of the scope that has none, such as `tests/`, is taken whole."""
        own, _ = self._sorted_out
        chosen = {path for path in own if path in self.scope.files}
        for path in self._bench.run.scope:
            files = self.source.matches(path)
            if chosen.isdisjoint(files):
                chosen.update(file for file in files if file not in self._withheld)
        return sorted(chosen)

    @cached_property
    def areas(self) -> list[Area]:
        """Those of the whole source, whatever the scope. A small source has none."""
        own, _ = self._sorted_out
        packages = {path.rpartition("/")[0] for path in self.source.listing.files if is_manifest(path)}
        most = min(self._bench.config.max_pages // _PAGES_PER_AREA, _MAX_AREAS)
        recorded = recorded_areas(self._bench.workspace().graph)
        return split({path: self.weight([path]) for path in own}, packages, recorded, most)

    @cached_property
    def code_by_area(self) -> dict[Area | None, list[str]]:
        return by_area(self.areas, self.code)

    def left_out(self, files: Collection[str]) -> list[LeftOut]:
        """Of these files, those that no agent gets, and the code for which no page is planned."""
        _, not_own = self._sorted_out
        known, planned = not_own | self._withheld, set(self.code)
        reasons = {path: known[path] for path in files if path in known and path not in planned}
        among = set(files)
        return summarise(reasons, [*planned, *(path for path in self.source.listing.files if path not in among)])

    def weight(self, files: Collection[str]) -> int:
        return sum(self._sizes[path] + FILE_WEIGHT for path in files)

    def ranked(self, files: Collection[str]) -> list[RankedFile]:
        """Those of these files that an agent can read, in the order of their rank in all the code."""
        wanted = set(files)
        return [file for file in self._ranking if file.path in wanted and file.path in self._bench.readable]

    def require_readable_scope(self) -> None:
        for path in self._bench.run.scope:
            files = self.source.matches(path)
            if not files:
                raise GroundvaultError(f"`{path}` is not committed, and agents read only what is", "commit it first")
            if all(file in self._withheld for file in files):
                reason = self._withheld[files[0]]
                hint = f'if it is your own code, add "!/{path}" at the end of `source-exclude` in .vault.toml'
                raise GroundvaultError(
                    f"`{path}` is left out of what agents read: {reason.describe()}",
                    hint if reason.kind in (DEPENDENCIES, EXCLUDED) else "give another path",
                )

    @cached_property
    def _ranking(self) -> list[RankedFile]:
        own, _ = self._sorted_out
        return ranked_files(self.source, sorted({*own, *self.code}))

    @cached_property
    def _sorted_out(self) -> tuple[list[str], dict[str, Reason]]:
        files = [path for path in self.source.matches(".") if path not in self._withheld]
        return OwnCode(self.source, self._bench.config.source_exclude).sort_out(files)

    @cached_property
    def _withheld(self) -> dict[str, Reason]:
        too_large = Reason(f"files over {MAX_FILE_BYTES // 1_000_000} MB")
        return {path: too_large for path, size in self._sizes.items() if size > MAX_FILE_BYTES} | self._withheld_by_path

    @cached_property
    def _withheld_by_path(self) -> dict[str, Reason]:
        tree = self.source.tree
        return withheld_files(tree.entries, tree.read, self._bench.config.source_exclude)

    @cached_property
    def _sizes(self) -> dict[str, int]:
        paths = [path for path in self.source.matches(".") if path not in self._withheld_by_path]
        return file_sizes(self.source.tree, paths)
