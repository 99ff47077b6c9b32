"""The work tree as an export may show it. Each file is read once, and those very bytes are checked and handed on."""

from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.markdown.line_index import LineIndex
from linkgraph.page import decode, has_links, is_page
from vault.git.committing import uncommitted
from vault.git.errors import MissingObject
from vault.git.repository import blob_id
from vault.publish.clearance_facts import NESTED, NOT_FETCHED, read_clearance
from vault.publish.content_checks import page_hold
from vault.publish.redaction import redacted
from vault.workspace.snapshot import Snapshot
from vault.workspace.workspace import Workspace


class Exportable:
    """`pages` has the redacted bytes of each page that may leave. `held` grows as attachments are asked for."""

    def __init__(self, work_tree: Workspace) -> None:
        self._work_tree = work_tree
        self.clearance = read_clearance(work_tree)
        self.notes = self.clearance.notes()
        self._unreadable = {**work_tree.snapshot.unreadable, **self.clearance.held}
        self.held = {
            path: reason
            for path, reason in self._unreadable.items()
            if (is_page(path) or path.endswith("/")) and not self.clearance.is_private(path)
        }
        self.pages: dict[str, bytes] = {}
        for path in work_tree.graph.pages:
            if (content := self.read(path)) is not None:
                self.pages[path] = content

    def read(self, path: str) -> bytes | None:
        """A page or attachment as it may leave. None if it is private, or if it is held back."""
        if path in self.clearance.private:
            return None
        try:
            content, reason = self._checked(path)
        except MissingObject:
            content, reason = b"", NOT_FETCHED
        except OSError as error:
            content, reason = b"", f"cannot be read: {error.strerror}"
        if reason:
            self.held[path] = reason
        return None if reason else content

    def snapshot(self) -> Snapshot:
        """The redacted pages. The other files that are not private are there by name, so that links still find them."""
        on_disk = self._work_tree.snapshot
        ids = {path: "" for path in on_disk.files if path not in self.clearance.private}
        unshown = {path: "is not exported" for path in ids if has_links(path) and path not in self.pages}
        ids |= {path: blob_id(content) for path, content in self.pages.items()}

        def read(path: str, limit: int | None) -> bytes:
            return self.pages[path][:limit] if path in self.pages else on_disk.read(path, limit)

        return Snapshot(ids, read, unshown)

    def reasons(self) -> dict[str, str]:
        """What is held back, in order. Of a nested repository, the pages are named and the folder is not."""
        return {path: reason for path, reason in sorted(self.held.items()) if reason != NESTED}

    def uncommitted_pages(self) -> list[str]:
        """Those of `pages` that are new or edited since the last commit. Outside git there is none to speak of."""
        location = self._work_tree.location
        if location.repository is None:
            return []
        edited = set(uncommitted(location.repository, location.prefix).paths)
        return [path for path in self.pages if path in edited or path not in self.clearance.facts.committed.files]

    def _checked(self, path: str) -> tuple[bytes, str | None]:
        """A file's redacted bytes, and any reason to hold it back."""
        snapshot, graph = self._work_tree.snapshot, self._work_tree.graph
        if path in self._unreadable:
            return b"", self._unreadable[path]
        if not has_links(path):
            content = snapshot.read(path)
            return content, self.clearance.hold(path, content)
        if is_page(path) and (hold := page_hold(path, graph.page(path))):
            return b"", hold.reason
        written = snapshot.read_exactly(path, MAX_PARSED_BYTES + 1)  # the places in the graph must be of these bytes
        if len(written) > MAX_PARSED_BYTES:
            return b"", f"is larger than {MAX_PARSED_BYTES:,} bytes, so its comments cannot be found"
        text = decode(written)
        self._note_open_comment(path, text)
        content = redacted(path, text, graph, self.clearance).encode()
        reason = self.clearance.hold(path, written)
        if not reason and content != written:  # taking a comment out may join the halves of a secret
            reason = self.clearance.hold(path, content)
        return content, reason

    def _note_open_comment(self, path: str, text: str) -> None:
        """Obsidian shows the text after a `%%` that is in the middle of a line and never closed. An export does not."""
        for start, _, hidden in self._work_tree.graph.page(path).comments:
            if not hidden and start < len(text):
                line = LineIndex(text).line_at(start)
                self.notes.append(f"{path}:{line}: all after this `%%` is left out, since it may be a comment")
