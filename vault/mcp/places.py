"""The page, and the lines of it, that an agent's words name."""

import posixpath
from pathlib import PurePath

from linkgraph.errors import GroundvaultError
from linkgraph.links.graph import LinkGraph
from linkgraph.links.suggest import Suggestions
from linkgraph.markdown.link_syntax import split_anchor, split_label
from linkgraph.page import Page, is_page
from vault.workspace.location import Location


def relative_to(root: PurePath, text: str) -> str:
    """A path as an agent may write it, absolute or with `./` or backslashes, from `root`."""
    return posixpath.normpath(text.strip().replace("\\", "/")).removeprefix(root.as_posix() + "/")


def find_place(location: Location, graph: LinkGraph, text: str) -> tuple[str, str | None]:
    """The page and any anchor in a path or a wikilink. Only the names of the vault's pages are ever looked at."""
    if text in graph.pages:
        return text, None
    name, anchor = split_anchor(split_label(text.strip().removeprefix("[[").removesuffix("]]"))[0])
    name = relative_to(location.root, name)
    for target in (name, name.removeprefix(location.prefix)):
        found = list(filter(is_page, graph.resolver.best("", target)))
        if len(found) == 1:
            return found[0], anchor
        if found:
            raise GroundvaultError(f"`{name}` could be {' or '.join(found[:10])}", "give the whole path")
    close = Suggestions(graph).for_target(name)
    hint = f"did you mean {close[0]}?" if close and is_page(close[0]) else "find its path with the search tool"
    raise GroundvaultError(f"the wiki has no page `{name}`", hint)


def section_line(graph: LinkGraph, path: str, section: str) -> int:
    written = section.strip().lstrip("#").strip()
    exact = (line for _, text, line in graph.page(path).headings if text == written)  # it may hold a `#`
    if line := next(exact, None) or graph.anchor_line(path, written):
        return line
    close = Suggestions(graph).for_anchor(path, written)
    hint = f"did you mean `{close}`?" if close else "leave out `section` to get the page with its list of sections"
    raise GroundvaultError(f"{path} has no section `{written}`", hint)


def section_around(page: Page, line: int, line_count: int) -> range:
    """The lines of the innermost section that holds `line`, with its subsections."""
    level, _, start = next((heading for heading in reversed(page.headings) if heading[2] <= line), (6, "", 1))
    end = next((at for other, _, at in page.headings if at > line and other <= level), line_count + 1)
    return range(start, end)
