"""All that a site shows of one version of a vault."""

import posixpath
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from linkgraph.conventions import DOCS
from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.links.graph import Edge, LinkGraph
from linkgraph.page import decode, is_page
from vault.freshness.verdict import Status, Verdict
from vault.git.forge import Forge
from vault.web.addresses import file_address, page_address
from vault.web.places import label, place_ids, title_heading
from vault.workspace.snapshot import Snapshot

_HOME_NAMES = ("index.md", "home.md", "readme.md")


@dataclass(frozen=True)
class Wiki:
    """`withheld` files stay in the graph, so that a link to one does not fall to its namesake, and are never shown."""

    name: str
    snapshot: Snapshot
    graph: LinkGraph
    verdicts: Mapping[str, Verdict] = field(default_factory=dict)
    forge: Forge | None = None
    prefix: str = ""  # the folder of the vault, if it is inside its code repository
    withheld: Collection[str] = ()
    _ids: dict[str, dict[int, str]] = field(default_factory=dict, init=False)

    def shows(self, path: str) -> bool:
        return path not in self.withheld and path not in self.snapshot.unreadable

    @cached_property
    def titles(self) -> dict[str, str]:
        """Of every page that is shown, in the order in which a person would sort their paths."""
        return {path: self._title(path) for path in sorted(filter(self.shows, self.graph.pages), key=_natural)}

    @cached_property
    def addresses(self) -> dict[str, str]:
        """The page or attachment at each address."""
        files = (path for path in self.graph.paths if not is_page(path) and self.shows(path))
        return {page_address(path): path for path in self.titles} | {file_address(path): path for path in files}

    @cached_property
    def chapters(self) -> list[str]:
        return [path for path in self.titles if posixpath.dirname(path) + "/" == DOCS]

    @cached_property
    def home(self) -> str | None:
        found = (path for name in _HOME_NAMES for path in reversed(self.titles) if path.lower() == name)
        return next(found, self.chapters[0] if self.chapters else None)

    @cached_property
    def backlinks(self) -> dict[str, dict[str, Edge]]:
        """For each page, the first link to it in each other page."""
        found: dict[str, dict[str, Edge]] = {path: {} for path in self.titles}
        for source in self.titles:
            for edge in self.graph.links(source):
                if edge.resolved in found and edge.resolved != source:
                    found[edge.resolved].setdefault(source, edge)
        return found

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """What each folder holds: its folders, each with a trailing slash, and then its pages. The top is ""."""
        found: dict[str, list[str]] = {"": []}
        for path in self.titles:
            child, folder = path, posixpath.dirname(path)
            while folder not in found:
                found[folder] = [child]
                child, folder = folder + "/", posixpath.dirname(folder)
            found[folder].append(child)
        return {folder: sorted(children, key=is_page) for folder, children in found.items()}

    def status(self, path: str) -> Status:
        return self.verdicts[path].status if path in self.verdicts else "uncited"

    def text(self, path: str) -> str:
        return decode(self.snapshot.read(path, MAX_PARSED_BYTES))

    def ids(self, path: str) -> dict[int, str]:
        if path not in self._ids:
            self._ids[path] = place_ids(self.graph.page(path))
        return self._ids[path]

    def _title(self, path: str) -> str:
        page = self.graph.page(path)
        heading = title_heading(page)
        written = [*page.strings("title"), heading[1] if heading else ""]
        return label(written[0]) or posixpath.basename(path).removesuffix(".md")


def _natural(path: str) -> list[str]:
    """`2-b` before `10-a`."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), path.removesuffix(".md").casefold()).split("/")
