"""Making the blobs, trees and commits of drafts and manifests. dulwich forms them, and git stores them."""

import time
from collections.abc import Mapping, Sequence
from io import BytesIO

from dulwich.objects import Blob, Commit, ObjectID, ShaFile
from dulwich.pack import write_pack_objects

from vault.git.objects.object_reader import ObjectReader
from vault.git.objects.trees import Trees
from vault.git.program import run
from vault.git.repository import Entry, Repository

IDENTITY = b"groundvault <groundvault@localhost>"
# A ref must never outlive its objects in a power cut. Older versions of git know only the second setting.
_DURABLE = ("-c", "core.fsync=loose-object", "-c", "core.fsyncObjectFiles=true")


class ObjectWriter:
    """Adds objects to a repository. It moves no ref, and runs no hook."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self.trees = Trees(ObjectReader(repository))

    def write_blobs(self, contents: Mapping[str, bytes]) -> dict[str, str]:
        """Store each content, and give its id under the same key."""
        self._store([Blob.from_string(content) for content in contents.values()])
        return {key: self._repository.blob_id(content) for key, content in contents.items()}

    def write_tree(self, base: str | None, changes: Mapping[str, Entry | None]) -> str:
        """The tree of the commit or tree `base`, with these files set, or removed where the entry is None."""
        made = self.trees.edited(base, changes)
        self._store(made)
        return self.trees.id_of(made[-1])

    def write_commit(self, tree: str, parents: Sequence[str], message: str) -> str:
        commit = Commit()
        commit.tree = ObjectID(tree.encode())
        commit.parents = [ObjectID(parent.encode()) for parent in parents]
        commit.author = commit.committer = IDENTITY
        commit.author_time = commit.commit_time = int(time.time())
        commit.author_timezone = commit.commit_timezone = 0
        commit.message = message.encode(errors="replace")
        self._store([commit])
        return self.trees.id_of(commit)

    def _store(self, objects: Sequence[ShaFile]) -> None:
        if objects:
            pack = BytesIO()
            write_pack_objects(pack, objects, self.trees.format, deltify=False)
            run(self._repository.root, *_DURABLE, "unpack-objects", "-q", input=pack.getvalue())
