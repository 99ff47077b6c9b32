"""Differences between texts and between versions, and merges of texts.

git makes them, since difflib takes seconds over a file of 40,000 lines.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from vault.git.file_lists import Version, index_environment
from vault.git.program import failure, fields, run, start
from vault.git.repository import Repository

_HUNK = re.compile(r"^@@ -(?P<old>[\d,]+) \+(?P<new>[\d,]+) @@", re.MULTILINE)
_PLAIN_DIFF = ("--no-color", "--no-ext-diff", "--no-textconv")
_CONTEXT = 2  # lines


class Hunk(NamedTuple):
    """One stretch of a unified diff, with the lines that it covers on each side."""

    old: range
    new: range
    text: str

    def around(self, old: range, new: range) -> str:
        """The part of the hunk that is in these lines of either side, with a few more to each end. It may be empty."""
        rows = []
        old_number, new_number = self.old.start, self.new.start
        for text in self.text.removesuffix("\n").split("\n")[1:]:
            in_old, in_new = text[:1] in (" ", "-"), text[:1] in (" ", "+")
            is_meant = (in_old and old_number in old) or (in_new and new_number in new)
            rows.append(_Row(old_number, new_number, text, is_meant))
            old_number += in_old
            new_number += in_new
        meant = [at for at, row in enumerate(rows) if row.is_meant]
        kept = rows[max(meant[0] - _CONTEXT, 0) : meant[-1] + 1 + _CONTEXT] if meant else []
        if not kept:
            return ""
        lost, gained = (sum(row.text[:1] in (" ", sign) for row in kept) for sign in "-+")
        return "".join([f"@@ -{kept[0].old},{lost} +{kept[0].new},{gained} @@\n", *(f"{row.text}\n" for row in kept)])


class _Row(NamedTuple):
    old: int
    new: int
    text: str
    is_meant: bool


def compare(repository: Repository, old: str, new: Version, *options: str, paths: Sequence[str] = ()) -> bytes:
    """The output of `git diff` from the commit `old` to a later version. Only this room can give it options."""
    sides = {"work tree": [old], "index": ["--cached", old], "commit": [old, new.commit]}[new.kind]
    command = ("--no-optional-locks", "diff", *_PLAIN_DIFF, *options, *sides, "--", *paths)
    return run(repository.root, *command, env=index_environment(repository))


def patch(repository: Repository, old: str, new: Version, paths: Sequence[str] = ()) -> str:
    """The unified diff from the commit `old` to a later version, with renames shown as renames."""
    return compare(repository, old, new, "-M", paths=paths).decode(errors="replace")


def changed_files(repository: Repository, old: str, new: Version) -> list[str]:
    """The paths that differ. A renamed file is listed by its new name alone."""
    return fields(compare(repository, old, new, "--name-only", "-z", "-M"))


def differing_files(repository: Repository, old: str, new: Version) -> list[str]:
    """The paths that differ. A renamed file is listed by both of its names."""
    return fields(compare(repository, old, new, "--name-only", "-z", "--no-renames"))


def added_files(repository: Repository, old: str, new: Version) -> list[str]:
    """The new files, but for renamed ones."""
    return fields(compare(repository, old, new, "--name-only", "-z", "-M", "--diff-filter=A"))


def removed_files(repository: Repository, old: str, new: Version) -> list[str]:
    """The paths that are gone, whether they were deleted or renamed."""
    return fields(compare(repository, old, new, "--name-only", "-z", "--no-renames", "--diff-filter=D"))


def hunks(old: bytes, new: bytes, context: int = 3) -> list[Hunk]:
    """The unified diff of two texts. It is empty for a binary file."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        Path(folder, "old").write_bytes(old)
        Path(folder, "new").write_bytes(new)
        process = start(Path(folder), "diff", "--no-index", f"-U{context}", *_PLAIN_DIFF, "old", "new")
        output, complaint = process.communicate()
    if process.returncode and not output:  # which must not pass for two texts that are the same
        raise failure(Path(folder), ["diff"], complaint)
    text = output.decode(errors="replace")
    heads = list(_HUNK.finditer(text))
    ends = [*(head.start() for head in heads[1:]), len(text)]
    return [
        Hunk(_lines(head["old"]), _lines(head["new"]), text[head.start() : end])
        for head, end in zip(heads, ends, strict=False)
    ]


def merged(base: bytes, ours: bytes, theirs: bytes, *, union: bool = False) -> bytes | None:
    """Both sides' changes, or None if they conflict. With `union`, a conflict keeps the lines of both."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        for name, content in (("ours", ours), ("base", base), ("theirs", theirs)):
            Path(folder, name).write_bytes(content)
        options = ["--union"] if union else []
        process = start(Path(folder), "merge-file", "-p", *options, "ours", "base", "theirs")
        output, _ = process.communicate()
    return None if process.returncode else output


def _lines(span: str) -> range:
    """The lines that a hunk's header gives as `12,3`, or as `12` if there is one."""
    first, _, count = span.partition(",")
    return range(int(first), int(first) + int(count or 1))
