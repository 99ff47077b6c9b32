"""Where things are on a hub. A project is at `/p/NAME/`, and its revision 3 at `/p/NAME@3/`."""

import re
from typing import NamedTuple

from vault.web.contents.addresses import page_address, root_from, url

HISTORY = "_/history/"  # and a page's address, or nothing for the list of revisions
REVISIONS = "_/revisions/"  # and a number
NEWEST = "_/newest/"  # and a page's address: leads to that page's newest text, whatever it is called now
NEWS = "_/news.json"
PROGRESS = "_/progress.json"

_PLACE = re.compile(r"/p/(?P<project>[^/@]+)(?:@(?P<revision>[0-9]{1,9}))?(?:/(?P<address>.*))?", re.DOTALL)


class Place(NamedTuple):
    """An address in the site of a project. With no `revision`, it is the newest."""

    project: str
    revision: int | None
    address: str

    def link(self, address: str = "", revision: int | None = None) -> str:
        """The way from here to an address of the same project."""
        site = self.project if revision is None else f"{self.project}@{revision}"
        return url(f"{root_from(self.address)}../{site}/", address)

    def page_link(self, path: str, revision: int | None = None) -> str:
        return self.link(page_address(path), revision)

    def history_link(self, path: str, revision: int | None = None) -> str:
        return self.link(HISTORY + page_address(path), revision)

    def revision_link(self, number: int) -> str:
        return self.link(f"{REVISIONS}{number}")


def place_of(request_path: str) -> Place | None:
    found = _PLACE.fullmatch(request_path)
    if found is None:
        return None
    return Place(found["project"], int(found["revision"]) if found["revision"] else None, found["address"] or "")


def page_path(address: str) -> str:
    """The path of the page that would be at an address, or "" if none can be."""
    path = address.removesuffix(".html") + ".md"
    return next((guess for guess in (path, path.removeprefix("_")) if page_address(guess) == address), "")
