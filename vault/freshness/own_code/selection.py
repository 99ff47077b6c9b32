"""The code that a wiki is expected to describe."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from vault.freshness.own_code.attributes import Attribute
from vault.freshness.own_code.dependencies import find_dependencies, is_manifest
from vault.freshness.own_code.generated import HEAD_BYTES, has_generated_mark, has_generated_name
from vault.freshness.own_code.left_out import DEPENDENCIES, EXCLUDED, GENERATED, Reason
from vault.git.errors import MissingObject
from vault.source.roles import role_of
from vault.source.source import Source
from vault.source.syntax.dialects import suffix_of
from vault.source.syntax.grammars import grammar_of
from vault.workspace.path_patterns import gitignore_matcher

_WITHOUT_GRAMMAR = frozenset(
    "clj cljs dart elm erl ex exs fs groovy hs jl kt kts lua m ml mm nim php pl pyx r scala sh sql svelte swift vue "
    "zig".split()
)
_MARKS_KEY = ("marked as generated",)
_TOOLING = re.compile(r"(?:^|/)\.[^/]*/|\.config\.[cm]?[jt]s$|\.d\.[cm]?ts$")
_MIGRATION = re.compile(r"(?:^|/)(?:migrations?|migrate|alembic)/(?:.*/)?(?:versions/|[Vv]?\d)")
_BUILD_FOLDER = re.compile(r"(?:^|(?<=/))(?:dist|build)/")


def is_in_a_programming_language(path: str) -> bool:
    return grammar_of(path) is not None or suffix_of(path) in _WITHOUT_GRAMMAR


class Exclusions:
    """The setting `source-exclude`. A pattern with `!` also overrules the evidence for a file being someone else's."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self.excludes = gitignore_matcher(patterns)
        self._not_brought_back = gitignore_matcher(["*", *patterns] if patterns else [])
        self._is_set = bool(patterns)

    def brings_back(self, path: str) -> bool:
        return self._is_set and not self._not_brought_back(path)


class OwnCode:
    """Tells the project's own code from its tests, its dependencies, what was generated and what the user excludes."""

    def __init__(self, source: Source, excluded: Sequence[str]) -> None:
        self._source = source
        self._exclusions = Exclusions(excluded)

    def among(self, paths: Iterable[str]) -> list[str]:
        """Those of these files that a wiki is expected to describe."""
        return self.sort_out(paths)[0]

    def sort_out(self, paths: Iterable[str]) -> tuple[list[str], dict[str, Reason]]:
        """Of the files in a programming language: the project's own, and the others with the reason for each."""
        reasons = {path: self._reason_by_path(path) for path in paths if is_in_a_programming_language(path)}
        undecided = [path for path, reason in reasons.items() if reason is None and self._may_be_generated(path)]
        for path in self._marked_as_generated(undecided):
            reasons[path] = Reason(GENERATED, "its first lines say so")
        own = [path for path, reason in reasons.items() if reason is None]
        return own, {path: reason for path, reason in reasons.items() if reason}

    def _reason_by_path(self, path: str) -> Reason | None:
        if self._exclusions.excludes(path):
            return Reason(EXCLUDED)
        brought_back = self._exclusions.brings_back(path)
        if path in self._dependencies and not brought_back:
            return Reason(DEPENDENCIES, self._dependencies[path])
        if role_of(path) == "test":
            return Reason("tests")
        return None if brought_back else self._lesser_reason(path)

    def _lesser_reason(self, path: str) -> Reason | None:
        said = self._generated.of(path)
        if said:
            return Reason(GENERATED, "`linguist-generated` in .gitattributes")
        if said is None and has_generated_name(path):
            return Reason(GENERATED, "named so")
        if role_of(path) == "example":
            return Reason("examples, benchmarks and documentation")
        if _MIGRATION.search(path):
            return Reason("database migrations")
        is_built = any(path[: found.start()] in self._package_folders for found in _BUILD_FOLDER.finditer(path))
        return Reason("tooling and build output") if is_built or _TOOLING.search(path) else None

    def _may_be_generated(self, path: str) -> bool:
        return self._generated.of(path) is None and not self._exclusions.brings_back(path)

    def _marked_as_generated(self, paths: list[str]) -> list[str]:
        """Each content is looked at once. The answers are one entry of the cache, which other commands never unpack."""
        tree, cache = self._source.tree, self._source.cache
        ids = tree.ids(paths)
        marks: dict[str, bool] = cache.remember(_MARKS_KEY, dict)
        new = {blob: path for path, blob in ids.items() if blob not in marks}
        if new:
            tree.objects.prefetch(
                blob for blob, path in new.items() if path in tree.recorded and path not in tree.on_disk
            )
            if len(marks) > 2 * len(tree.entries):
                marks = {entry.id: marks[entry.id] for entry in tree.entries.values() if entry.id in marks}
            heads = ((blob, self._read(path, HEAD_BYTES)) for blob, path in new.items())
            marks = marks | {blob: has_generated_mark(head) for blob, head in heads if head}
            cache.keep(_MARKS_KEY, marks)
        return [path for path, blob in ids.items() if marks.get(blob)]

    def _read(self, path: str, limit: int | None = None) -> bytes:
        try:
            return self._source.tree.read(path, limit)
        except MissingObject:  # as in a partial clone that is offline; then there is no evidence
            return b""

    @cached_property
    def _dependencies(self) -> dict[str, str]:
        return find_dependencies(self._source.tree.entries, self._read)

    @cached_property
    def _generated(self) -> Attribute:
        return Attribute("linguist-generated", self._source.tree.entries, self._read)

    @cached_property
    def _package_folders(self) -> set[str]:
        """Each is empty, or has a slash at its end."""
        return {"", *(path[: path.rfind("/") + 1] for path in self._source.tree.entries if is_manifest(path))}
