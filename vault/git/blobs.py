"""Reading many blobs through one `git cat-file`.

The hook cannot afford dulwich's import, and only git can fetch a blob that a partial clone lacks.
"""

import subprocess
import weakref
from _thread import allocate_lock
from collections.abc import Iterable

from vault.git.repository import GitError, Repository, start_git

_CHUNK = 1 << 20


class MissingBlob(GitError):
    """The repository does not hold this content, as in a shallow clone."""


class BlobReader:
    """Safe to share between threads. The process starts on the first read and ends with the reader."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = allocate_lock()

    def sizes(self, blobs: Iterable[str]) -> dict[str, int]:
        wanted = list(dict.fromkeys(blobs))
        if not wanted:
            return {}
        output = self._repository.run("cat-file", "--batch-check=%(objectsize)", input="\n".join(wanted).encode())
        sizes = zip(wanted, output.decode().splitlines(), strict=True)
        return {blob: int(size) if size.isdecimal() else len(self.read(blob)) for blob, size in sizes}

    def read(self, blob_id: str, limit: int | None = None) -> bytes:
        """The blob's content, cut off after `limit` bytes. Raises `MissingBlob`."""
        if not blob_id.isalnum():
            raise MissingBlob(f"{blob_id!r} is not a blob id")
        with self._lock:
            if self._process is None:
                self._process = start_git(self._repository.root, "cat-file", "--batch")
                weakref.finalize(self, _stop, self._process)
            requests, replies = self._process.stdin, self._process.stdout
            assert requests and replies
            requests.write(blob_id.encode() + b"\n")
            requests.flush()
            header = replies.readline().split()
            if len(header) != 3:
                if not header:
                    self._process = None
                raise MissingBlob(f"{self._repository.root} lacks the blob {blob_id}", "run `git fetch`, or `git fsck`")
            size = int(header[2])
            content = replies.read(size if limit is None else min(size, limit))
            unread = size + 1 - len(content)
            while unread and (skipped := replies.read(min(unread, _CHUNK))):
                unread -= len(skipped)
            if unread:
                self._process = None
                raise MissingBlob(f"git stopped part-way through the blob {blob_id}", "run `git fsck`")
            return content


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.kill()  # closing its input is not enough: a forked worker may hold the pipe too
    process.communicate()
