"""The documents that answer "what changed?": of a project, of one revision and of one page."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from sync.hub.store import Store
from vault.web.hub.past import Change, Past, version_at
from vault.web.hub.places import HISTORY, REVISIONS, Place, page_path
from vault.web.hub.word_diff import Hunk, word_diff
from vault.web.site.documents import Site
from vault.web.site.templating import Document

_REVISIONS_SHOWN = 30
_PAGES_NAMED = 8  # for each revision in their list
_RAREST_FIRST = ("deleted", "renamed", "added", "changed")
_CHANGES_SHOWN = 20
_CHARS_SHOWN = 4_000  # of one change among others


class ShownChange(NamedTuple):
    """A change with its diff, or with as much of it as fits a list."""

    change: Change
    hunks: list[Hunk]
    whole: bool


@dataclass(frozen=True)
class HistoryPages:
    """Makes the documents for one request. `number` is the revision that `site` shows, and `newest` the last one."""

    store: Store
    past: Past
    site: Site
    place: Place
    number: int
    newest: int

    def document(self, query: Mapping[str, str]) -> Document | None:
        """The document at this place, if it is one of history's."""
        address, before = self.place.address, _number(query.get("before")) or self.newest + 1
        if address == HISTORY:
            return self._revisions(min(before, self.newest + 1))
        if address.startswith(REVISIONS):
            return self._revision(_number(address.removeprefix(REVISIONS)) or 0, _number(query.get("skip")) or 0)
        life = self.life(address.removeprefix(HISTORY))
        if not life:
            return None
        if not address.startswith(HISTORY):
            return self._gone(life)
        if "from" in query or "to" in query:
            return self._comparison(life, query)
        return self._page_history(life, before)

    def life(self, address: str) -> list[Change]:
        """The changes to the page at an address: the one that had it in this revision, or else the one that has."""
        path = page_path(address)
        return (self.past.life(path, self.number) or self.past.life(path, self.newest)) if path else []

    def _revisions(self, before: int) -> Document:
        oldest = max(before - _REVISIONS_SHOWN, 1)
        rows = []
        for number, revision in self.store.numbered_revisions(self.place.project, range(oldest, before)).items():
            changes = sorted(self.past.changes_in(number), key=lambda change: _RAREST_FIRST.index(change.kind))
            rows.append((revision, changes[:_PAGES_NAMED], len(changes[_PAGES_NAMED:])))
        return self._framed("revisions.html", "Revisions", rows=rows, older=oldest if oldest > 1 else None)

    def _revision(self, number: int, skip: int) -> Document | None:
        revision = self.store.revision(self.place.project, number)
        if revision is None:
            return None
        changes, end = self.past.changes_in(number), skip + _CHANGES_SHOWN
        return self._framed(
            "revision.html",
            f"Revision {number}",
            shown=revision,
            changes=list(map(self._shown, changes[skip:end])),
            total=len(changes),
            further=end if end < len(changes) else None,
        )

    def _page_history(self, life: list[Change], before: int) -> Document:
        earlier = [change for change in reversed(life) if change.number < before]
        changes = earlier[:_CHANGES_SHOWN]
        return self._of_page(
            "page_history.html",
            life,
            changes=list(map(self._shown, changes)),
            revisions=self.store.numbered_revisions(self.place.project, (change.number for change in changes)),
            older=changes[-1].number if len(earlier) > len(changes) else None,
            chosen=(life[-2:][0].number, life[-1].number),
        )

    def _comparison(self, life: list[Change], query: Mapping[str, str]) -> Document:
        """Revision 0 is the empty project, so it shows a page's first text as added."""
        first, last = _number(query.get("from", "0")), _number(query.get("to", str(self.newest)))
        if first is None or last is None or max(first, last) > self.newest:
            text = f"The revisions to compare are numbers, and the newest is {self.newest}."
            return self.site.framed(self.place.address, "message.html", "No such revision", status=404, text=text)
        first, last = sorted((first, last))
        old, new = version_at(life, first), version_at(life, last)
        between = [change.number for change in life if first < change.number <= last]
        return self._of_page(
            "comparison.html",
            life,
            chosen=(first, last),
            old=old,
            new=new,
            hunks=word_diff(self.past.text(old), self.past.text(new)),
            revisions=self.store.numbered_revisions(self.place.project, between[-_REVISIONS_SHOWN:]),
        )

    def _gone(self, life: list[Change]) -> Document:
        """What stands in place of a page that this revision lacks, and that another has."""
        versions = [change for change in reversed(life) if change.after][:_REVISIONS_SHOWN]
        return self._of_page("gone.html", life, title="This page is not here", status=404, versions=versions)

    def _of_page(self, template: str, life: list[Change], title: str = "", **values: Any) -> Document:
        path = life[-1].version.path
        title = title or f"History of {self.site.vault.titles.get(path, path)}"
        asked = page_path(self.place.address.removeprefix(HISTORY))
        return self._framed(template, title, here=path, life=life, asked=asked, **values)

    def _shown(self, change: Change) -> ShownChange:
        hunks = word_diff(self.past.text(change.before), self.past.text(change.after))
        fitting = _fitting(hunks)
        return ShownChange(change, fitting, whole=fitting == hunks)

    def _framed(self, template: str, title: str, **values: Any) -> Document:
        return self.site.framed(self.place.address, f"hub/{template}", title, place=self.place, **values)


def _fitting(hunks: list[Hunk]) -> list[Hunk]:
    fitting: list[Hunk] = []
    room = _CHARS_SHOWN
    for hunk in hunks:
        pieces = []
        for piece in hunk.pieces:
            pieces.append(piece._replace(text=piece.text[:room]))
            room -= len(piece.text)
            if room < 0:
                return [*fitting, hunk._replace(pieces=pieces, below="")]
        room = max(room - len(hunk.above) - len(hunk.below), 0)
        fitting.append(hunk)
    return fitting


def _number(text: str | None) -> int | None:
    return int(text) if text and re.fullmatch(r"[0-9]{1,9}", text) else None
