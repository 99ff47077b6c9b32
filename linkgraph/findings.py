"""Running rules, and telling what a change introduces from what was there before."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from operator import attrgetter, itemgetter

from linkgraph.conventions import INDEX, is_index
from linkgraph.links.graph import LinkGraph
from linkgraph.page import has_links
from linkgraph.rules.rule import Finding, Level, Preset, Rule
from linkgraph.rules.scope import Scope


def run_rules(
    rules: Iterable[Rule], preset: Preset, levels: Mapping[str, Level], scope: Scope, reported: Callable[[str], bool]
) -> list[Finding]:
    """The findings in `reported` paths whose pages have not opted out, in the order of the vault."""
    findings = []
    for rule in rules:
        level = levels.get(rule.name) or (rule.wiki if preset == "wiki" else rule.plain)
        if level == "off":
            continue
        for path, line, column, message, hint, subject, severity in rule.check(scope):
            if reported(path) and not _opts_out(scope.graph, path, rule):
                chosen = severity if severity and rule.name not in levels else level
                findings.append(Finding(rule.name, chosen, path, line, column, message, hint, subject))
    return in_order(findings)


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=attrgetter("path", "line", "column", "rule"))


def _opts_out(graph: LinkGraph, path: str, rule: Rule) -> bool:
    return path in graph.paths and has_links(path) and graph.page(path).opts_out(rule.name)


def affected(before: LinkGraph, after: LinkGraph, edited: Collection[str]) -> set[str]:
    """The paths, old and new, that can have gained a finding between two states. `edited` pages are in both."""
    paths = _changed_and_their_linkers(before, after, edited)
    # A page that lost a link may now be an orphan, or missing from the index.
    return paths.union(*(_targets(before, path) - _targets(after, path) for path in paths if has_links(path)))


def outdated(before: LinkGraph, after: LinkGraph, edited: Collection[str]) -> set[str]:
    """Like `affected`, with the paths that can have lost a finding too."""
    paths = _changed_and_their_linkers(before, after, edited)
    return paths.union(*(_targets(before, path) ^ _targets(after, path) for path in paths if has_links(path)))


def changes_hints(before: LinkGraph, after: LinkGraph, edited: Collection[str]) -> bool:
    """Whether a page has another title or alias, which a dead link anywhere may have meant."""
    versions = ((before.page(path), after.page(path)) for path in edited)
    return any((old.title, old.strings("aliases")) != (new.title, new.strings("aliases")) for old, new in versions)


def _changed_and_their_linkers(before: LinkGraph, after: LinkGraph, edited: Collection[str]) -> set[str]:
    came_or_went = set(before.paths).symmetric_difference(after.paths)
    indexes = filter(is_index, [*came_or_went, *edited])
    if INDEX in came_or_went or any(_is_opaque(before, path) != _is_opaque(after, path) for path in indexes):
        return {*before.paths, *after.paths}
    retitled = [path for path in edited if _places(before, path) != _places(after, path)]
    return {*came_or_went, *edited, *after.linkers([*came_or_went, *retitled])}


def _is_opaque(graph: LinkGraph, path: str) -> bool:
    return path in graph.paths and has_links(path) and graph.page(path).opaque


def _places(graph: LinkGraph, path: str) -> object:
    """All that the anchor of a link to this page depends on."""
    page = graph.page(path)
    headings = [(level, text) for level, text, _ in sorted((*page.headings, *page.inner_headings), key=itemgetter(2))]
    names = [{name for name, _ in places} for places in (page.blocks, page.named_places)]
    return page.opaque, page.includes_text, headings, names


def _targets(graph: LinkGraph, path: str) -> set[str]:
    return {edge.resolved for edge in graph.ways_out(path) if edge.resolved} if path in graph.paths else set()


def introduced(after: list[Finding], before: list[Finding], renames: Mapping[str, str]) -> list[Finding]:
    """The findings of `after` beyond those of `before`, which may have moved to other lines or with their pages."""
    old = Counter((finding.rule, renames.get(finding.path, finding.path), finding.subject) for finding in before)
    new = []
    for finding in after:
        key = finding.rule, finding.path, finding.subject
        if old[key]:
            old[key] -= 1
        else:
            new.append(finding)
    return new
