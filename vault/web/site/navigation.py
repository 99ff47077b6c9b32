"""The ways around a page: the tree, its outline, its neighbours and its backlinks."""

import posixpath
from typing import NamedTuple

from vault.web.contents.addresses import folder_address, page_address, url
from vault.web.contents.headings import label, title_heading
from vault.web.contents.shown_vault import ShownVault

UNFOLDED_PAGES = 30  # in a larger vault, only the way to the page is unfolded
WHOLE_TREE_PAGES = 400  # in a larger vault, other folders are links
_SIBLINGS = 25  # on each side, in a large folder
_MAX_OUTLINE = 200


class Item(NamedTuple):
    """A link to a page or folder. A folder whose `children` are None is opened by its link."""

    title: str
    href: str
    status: str = ""
    is_folder: bool = False
    current: bool = False  # this page, or a folder that holds it
    children: "list[Item] | None" = None


class Section(NamedTuple):
    """A line of a page's outline."""

    depth: int
    title: str
    id: str


def item(vault: ShownVault, root: str, path: str, here: str = "") -> Item:
    """The link to a page, or to a folder with a trailing slash, as seen from the page `here`."""
    if path.endswith("/"):
        folder = path.removesuffix("/")
        return Item(posixpath.basename(folder), url(root, folder_address(folder)), "", True, here.startswith(path))
    return Item(vault.titles[path], url(root, page_address(path)), vault.status(path), False, path == here)


def tree(vault: ShownVault, root: str, here: str, folder: str = "") -> list[Item]:
    """What a folder holds, with the way to the page `here` unfolded."""
    children, whole = vault.folders[folder], len(vault.titles) <= WHOLE_TREE_PAGES
    shown = children
    if not whole and len(children) > 2 * _SIBLINGS:
        name, slash, _ = here.removeprefix(f"{folder}/").partition("/")
        leading = posixpath.join(folder, name + slash)
        start = max(children.index(leading) - _SIBLINGS, 0) if leading in children else 0
        shown = children[start : start + 2 * _SIBLINGS]
    items = [item(vault, root, path, here) for path in shown]
    for number, (path, entry) in enumerate(zip(shown, items, strict=True)):
        if entry.is_folder and (whole or entry.current):
            items[number] = entry._replace(children=tree(vault, root, here, path.removesuffix("/")))
    if len(shown) < len(children):
        items.append(Item(f"All {len(children):,}…", url(root, folder_address(folder))))
    return items


def trail(vault: ShownVault, root: str, path: str) -> list[Item]:
    """The folders above a page or folder, from the top."""
    parts = path.removesuffix("/").split("/")[:-1]
    return [item(vault, root, "/".join(parts[: depth + 1]) + "/") for depth in range(len(parts))]


def outline(vault: ShownVault, path: str) -> list[Section]:
    """The top three levels of a page's headings."""
    page = vault.graph.page(path)
    headings = [heading for heading in page.headings if heading != title_heading(page)]
    top = min((level for level, _, _ in headings), default=1)
    sections = [
        Section(level - top, label(text), vault.ids(path)[line]) for level, text, line in headings if level < top + 3
    ]
    return sections[:_MAX_OUTLINE]


def neighbours(vault: ShownVault, root: str, path: str) -> tuple[Item | None, Item | None]:
    """The chapters before and after this one."""
    if path not in vault.chapters:
        return None, None
    padded = [None, *(item(vault, root, chapter) for chapter in vault.chapters), None]
    place = vault.chapters.index(path)
    return padded[place], padded[place + 2]
