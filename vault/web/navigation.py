"""The ways around a page: the tree, its outline, its neighbours and its backlinks."""

import posixpath
from typing import NamedTuple

from vault.web.addresses import folder_address, page_address, url
from vault.web.places import label, title_heading
from vault.web.wiki import Wiki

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
    depth: int
    title: str
    id: str


def item(wiki: Wiki, root: str, path: str, here: str = "") -> Item:
    if path.endswith("/"):
        folder = path.removesuffix("/")
        return Item(posixpath.basename(folder), url(root, folder_address(folder)), "", True, here.startswith(path))
    return Item(wiki.titles[path], url(root, page_address(path)), wiki.status(path), False, path == here)


def tree(wiki: Wiki, root: str, here: str, folder: str = "") -> list[Item]:
    children, whole = wiki.folders[folder], len(wiki.titles) <= WHOLE_TREE_PAGES
    shown = children
    if not whole and len(children) > 2 * _SIBLINGS:
        name, slash, _ = here[len(folder) + bool(folder) :].partition("/")
        leading = posixpath.join(folder, name + slash)
        start = max(children.index(leading) - _SIBLINGS, 0) if leading in children else 0
        shown = children[start : start + 2 * _SIBLINGS]
    items = [item(wiki, root, path, here) for path in shown]
    for number, (path, entry) in enumerate(zip(shown, items, strict=True)):
        if entry.is_folder and (whole or entry.current):
            items[number] = entry._replace(children=tree(wiki, root, here, path.removesuffix("/")))
    return items + [Item(f"All {len(children):,}…", url(root, folder_address(folder)))] * (len(shown) < len(children))


def trail(wiki: Wiki, root: str, path: str) -> list[Item]:
    """The folders above a page or folder, from the top."""
    parts = path.removesuffix("/").split("/")[:-1]
    return [item(wiki, root, "/".join(parts[: depth + 1]) + "/") for depth in range(len(parts))]


def outline(wiki: Wiki, path: str) -> list[Section]:
    page = wiki.graph.page(path)
    headings = [heading for heading in page.headings if heading != title_heading(page)]
    top = min((level for level, _, _ in headings), default=1)
    sections = [
        Section(level - top, label(text), wiki.ids(path)[line]) for level, text, line in headings if level < top + 3
    ]
    return sections[:_MAX_OUTLINE]


def neighbours(wiki: Wiki, root: str, path: str) -> tuple[Item | None, Item | None]:
    """The chapters before and after this one."""
    if path not in wiki.chapters:
        return None, None
    padded = [None, *(item(wiki, root, chapter) for chapter in wiki.chapters), None]
    place = wiki.chapters.index(path)
    return padded[place], padded[place + 2]
