"""All that a site shows of one version of a vault."""

import posixpath
import re
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from linkgraph.conventions import DOCS
from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.links.graph import LinkGraph
from linkgraph.page import decode, is_page
from vault.freshness.code_links.links import PageLinks
from vault.freshness.verdict import Status, Verdict
from vault.git.forge import Forge, forge_of
from vault.web.contents.addresses import file_address, folder_address, page_address
from vault.web.contents.headings import anchor_ids, label, title_heading
from vault.workspace.snapshot import Snapshot
from vault.workspace.workspace import Workspace

_HOME_NAMES = ("index.md", "home.md", "readme.md")


@dataclass(frozen=True)
class ShownVault:
    """The pages of a vault with their titles, folders, backlinks and verdicts.

    A file that `shows` refuses stays in the graph, so that a link to it does not fall to its namesake.
    """

    name: str
    snapshot: Snapshot
    graph: LinkGraph
    verdicts: Mapping[str, Verdict] = field(default_factory=dict)
    forge: Forge | None = None
    prefix: str = ""  # the folder of the vault, if it is inside its code repository
    shows: Callable[[str], bool] = lambda path: True
    code_links: Callable[[str], PageLinks | None] = lambda path: None
    shows_source: bool = False  # the links into the code lead to the site's own view of it, and not to the forge
    private: Container[str] = ()  # the files whose very names must not show
    _ids: dict[str, dict[int, str]] = field(default_factory=dict, init=False)

    @cached_property
    def titles(self) -> dict[str, str]:
        """The title of every page that is shown, in the order in which a person would sort their paths."""
        return {path: self._title(path) for path in sorted(filter(self.shows, self.graph.pages), key=_natural)}

    @cached_property
    def addresses(self) -> dict[str, str]:
        """The page or attachment at each address."""
        files = (path for path in self.graph.paths if not is_page(path))
        return {page_address(path): path for path in self.titles} | {file_address(path): path for path in files}

    @cached_property
    def chapters(self) -> list[str]:
        """The pages of the guide, in reading order."""
        return [path for path in self.titles if posixpath.dirname(path) + "/" == DOCS]

    @cached_property
    def home(self) -> str | None:
        """The page that the site opens with."""
        found = (path for name in _HOME_NAMES for path in reversed(self.titles) if path.lower() == name)
        return next(found, self.chapters[0] if self.chapters else None)

    @cached_property
    def backlinks(self) -> dict[str, list[str]]:
        """For each page, the other pages that link to it."""
        found: dict[str, list[str]] = {path: [] for path in self.titles}
        for source in self.titles:
            for target in {edge.resolved for edge in self.graph.ways_out(source)} - {source}:
                if target in found:
                    found[target].append(source)
        return found

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """What each folder holds: its front page, its folders with a trailing slash, its other pages. The top is ""."""
        found: dict[str, list[str]] = {"": []}
        for path in self.titles:
            child, folder = path, posixpath.dirname(path)
            while folder not in found:
                found[folder] = [child]
                child, folder = folder + "/", posixpath.dirname(folder)
            found[folder].append(child)
        return {folder: sorted(children, key=_front_page_first) for folder, children in found.items()}

    def address_meant_by(self, typed: str) -> str | None:
        """Where the page or folder is whose path someone has typed or pasted as an address."""
        path = typed.removesuffix("/")
        if page := next((page for page in (path, f"{path}.md") if page in self.titles), None):
            return page_address(page)
        return folder_address(path) if path and path in self.folders else None

    def status(self, path: str) -> Status:
        return self.verdicts[path].status if path in self.verdicts else "uncited"

    def text(self, path: str) -> str:
        return decode(self.snapshot.read(path, MAX_PARSED_BYTES))

    def ids(self, path: str) -> dict[int, str]:
        if path not in self._ids:
            self._ids[path] = anchor_ids(self.graph.page(path))
        return self._ids[path]

    def _title(self, path: str) -> str:
        page = self.graph.page(path)
        _, heading, _ = title_heading(page) or (0, "", 0)
        written = next(iter(page.strings("title")), heading)
        return label(written) or posixpath.basename(path).removesuffix(".md")


def shown_workspace(
    workspace: Workspace,
    verdicts: Mapping[str, Verdict],
    shows: Callable[[str], bool],
    find_forge: Callable[[str | None, str], Forge | None] = forge_of,
    code_links: Callable[[str], PageLinks | None] = lambda path: None,
) -> ShownVault:
    """A vault on this computer. Its site is named after the code, if any is known."""
    location, source = workspace.location, workspace.source_repository
    forge = find_forge(source.setting("remote.origin.url"), workspace.config.forge) if source else None
    name = (source.root if source else location.root).name
    return ShownVault(name, workspace.snapshot, workspace.graph, verdicts, forge, location.prefix, shows, code_links)


def _front_page_first(path: str) -> tuple[bool, bool]:
    return posixpath.basename(path).lower() not in _HOME_NAMES, is_page(path)


def _natural(path: str) -> list[str]:
    """A key that sorts `2-b` before `10-a`."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), path.removesuffix(".md").casefold()).split("/")
