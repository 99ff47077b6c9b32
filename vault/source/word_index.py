"""Which contents hold a word. Each is read once, so a commit or an edit costs only the files that it changed."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain

from vault.git.errors import MissingObject
from vault.storage.cache import CacheFile

_LONGEST_WORD = 120
_BUCKETS = 4096
_FEWEST_TO_SETTLE = 100  # contents; fewer do not repay writing the large file again
_SPARE_BYTES = 500_000  # of the words of recent contents that are not in use, kept for other versions
_SPARE_SETTLED = 2_000  # contents, beyond three times those in use

_IN_WORDS = bytes(byte if chr(byte).isalnum() or chr(byte) in "_-" or byte > 127 else ord(" ") for byte in range(256))
_DASH = ord("-")  # a byte is found several times as fast as a text of one byte
_DIGITS = frozenset(b"0123456789")

Reader = Callable[[list[str]], Iterable[tuple[str, bytes]]]  # gives each of these blobs that it can, with its bytes


def indexed_words(data: bytes) -> set[bytes]:
    """The words of a text, less its numbers. `--dry-run` gives itself, `dry-run`, `dry` and `run`."""
    words = set(data.translate(_IN_WORDS).split())
    for dashed in [word for word in words if _DASH in word]:
        words.update(dashed.split(b"-"), [dashed.strip(b"-")])
    return {word for word in words if 0 < len(word) <= _LONGEST_WORD and word[0] not in _DIGITS}


class WordIndex:
    """The words of contents, by their blob ids.

    Most are *settled*: in buckets of lines such as `word 3 17`, which are searched without being taken apart. The
    latest are *recent*: each is a list of its words, in a small file that is quick to write again.
    """

    def __init__(self, settled_file: CacheFile, recent_file: CacheFile) -> None:
        self._settled_file = settled_file
        self._recent_file = recent_file
        settled = settled_file.load()
        self._blobs: list[str] = settled.get("blobs", [])
        self._buckets: list[bytes] = settled.get("buckets", [b""] * _BUCKETS)
        self._recent: dict[str, bytes] = recent_file.load()  # the oldest first
        self._recent_holders: dict[bytes, list[str]] = defaultdict(list)
        for blob, words in self._recent.items():
            self._note(blob, words.split())
        self._in_use: set[str] = set()
        self._failure: tuple[Collection[str], MissingObject] | None = None

    def cover(self, blobs: Collection[str], read: Reader) -> None:
        """Take in those of these contents that are new. If one is missing, asking again fails at once."""
        if self._failure:
            asked, error = self._failure
            if asked is blobs:
                raise MissingObject(error.message, error.hint)
        try:
            self._take_in(blobs, read)
        except MissingObject as missing:
            self._failure = blobs, missing
            raise

    def _take_in(self, blobs: Collection[str], read: Reader) -> None:
        self._in_use.update(blobs)
        new = sorted(set(blobs).difference(self._blobs, self._recent))
        if not new:
            return
        if len(new) + len(self._in_use.intersection(self._recent)) < max(_FEWEST_TO_SETTLE, len(blobs) // 40):
            self._add_recent(read(new))
            return
        if len(self._blobs) > 3 * len(blobs) + _SPARE_SETTLED and self._in_use.issubset(blobs):
            self._blobs, self._buckets = [], [b""] * _BUCKETS
            new = sorted(set(blobs).difference(self._recent))
        self._settle(read(new))

    def blobs_with(self, word: str) -> Iterator[str]:
        """Every content that holds a word, whether it is in use or not."""
        sought = word.encode(errors="replace")
        bucket, opening = self._buckets[_bucket_of(sought)], b"\n%b " % sought
        at = bucket.find(opening)
        while at >= 0:
            end = bucket.index(b"\n", at + 1)
            yield from (self._blobs[int(number)] for number in bucket[at + len(opening) : end].split())
            at = bucket.find(opening, end)
        yield from self._recent_holders.get(sought, ())

    def words(self) -> set[bytes]:
        """The words of every content, whether it is in use or not."""
        import re

        return {*re.findall(rb"\n(\S+)", b"".join(self._buckets)), *self._recent_holders}

    def _note(self, blob: str, words: Iterable[bytes]) -> None:
        for word in words:
            self._recent_holders[word].append(blob)

    def _add_recent(self, contents: Iterable[tuple[str, bytes]]) -> None:
        for blob, data in contents:
            words = indexed_words(data)
            self._recent[blob] = b" ".join(words)
            self._note(blob, words)
        kept, spare = [], _SPARE_BYTES
        for blob in reversed(self._recent):
            if blob not in self._in_use:
                spare -= len(self._recent[blob])
            if blob in self._in_use or spare > 0:
                kept.append(blob)
        self._recent_file.save({blob: self._recent[blob] for blob in reversed(kept)})

    def _settle(self, contents: Iterable[tuple[str, bytes]]) -> None:
        recent = [(blob, set(words.split())) for blob, words in self._recent.items() if blob in self._in_use]
        blobs = list(self._blobs)
        numbers: dict[bytes, bytearray] = defaultdict(bytearray)
        for blob, words in chain(recent, ((blob, indexed_words(data)) for blob, data in contents)):
            number = b" %d" % len(blobs)
            blobs.append(blob)
            for word in words:
                numbers[word] += number
        buckets = [bytearray(bucket or b"\n") for bucket in self._buckets]
        for word, listed in numbers.items():
            buckets[_bucket_of(word)] += word + listed + b"\n"
        self._blobs, self._buckets = blobs, [bytes(bucket) for bucket in buckets]
        self._recent.clear()
        self._recent_holders.clear()
        self._settled_file.save({"blobs": self._blobs, "buckets": self._buckets})
        self._recent_file.save({})


def _bucket_of(word: bytes) -> int:
    return zlib.crc32(word) % _BUCKETS
