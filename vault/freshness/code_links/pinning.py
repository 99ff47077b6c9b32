"""The commit at which a forge can show a place in the code."""

from vault.freshness.code_links.links import CodePlace
from vault.git.errors import MissingObject
from vault.source.listing import fixed_folder
from vault.source.moved_lines import follow_lines
from vault.source.source import Source


def pinned(source: Source, place: CodePlace) -> CodePlace | None:
    """The place with a commit that holds it, and with its lines as they are numbered there. None if no commit does.

    Unless the place names a commit that will do, it is the one that wrote the file. That is likelier to have been
    pushed than the newest, and it keeps a link the same from one export to the next.
    """
    try:
        blob = place.blob or (source.now(place.path).get(place.path) if place.path in source.tree.entries else None)
        return _pinned_file(source, place, blob) if blob else _pinned_folder(source, place)
    except MissingObject:
        return None


def _pinned_folder(source: Source, place: CodePlace) -> CodePlace | None:
    commit = place.commit or source.commit
    folder = place.path if source.listing.has(place.path) else fixed_folder(place.path)
    return CodePlace(folder, None, commit) if commit and source.then(commit, place.path) else None


def _pinned_file(source: Source, place: CodePlace, blob: str) -> CodePlace | None:
    path, lines = place.path, place.lines
    if place.commit and source.then(place.commit, path).get(path) == blob:
        return CodePlace(path, lines, place.commit)
    if commit := _commit_with(source, path, blob):
        return CodePlace(path, lines, commit)
    committed = source.then(source.commit, path).get(path) if source.commit else None
    if committed is None or (place.blob and lines is None):
        return None
    if lines:  # the file has edits that are not committed, but they may be to other lines
        lines = follow_lines(source.file(path, blob).lines(), source.file(path, committed).lines(), lines)
        if lines is None:
            return None
    return CodePlace(path, lines, _commit_with(source, path, committed) or source.commit)


def _commit_with(source: Source, path: str, blob: str) -> str | None:
    return next((write.commit.id for write in source.history.writes(path) if write.blob == blob), None)
