"""A place such as `client.ts:143` points at other code than the text means.

It is an error if the lines that stood there when the text was written have moved away, if the definition named beside
the place is more than five lines from it, or if the file is shorter than that. `vault check --fix` writes the new
numbers. Lines that have slipped by five or fewer, or that still reach what they meant, are a note.

Nothing is reported in a page that says which commit its line numbers refer to, or for the text of a link to a fixed
commit.

```console
$ printf 'def total(items):\\n    return sum(items)\\n' > ../cart.py
$ cat cart.md
The sum is taken by `total` (`cart.py:1-2`).
$ git add .. && git commit -qm 'Describe the cart'
$ (seq 20 | sed 's/^/# /'; cat ../cart.py) > ../new.py && mv ../new.py ../cart.py
$ vault check
cart.md:1:31: error[wrong-line] what stood at `cart.py:1-2` when this line was written has moved since an uncommitted change, and is at cart.py:21-22
  fix: write `cart.py:21-22`; `vault check --fix` does that
```
"""  # noqa: E501

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from linkgraph.edit.byte_edits import Edit
from linkgraph.wording import count
from vault.claims.code.outlines import definitions_named, line_count
from vault.claims.code.witness import Witness
from vault.claims.kind import Claim, Fault, Kind, Said
from vault.claims.prose.sentences import Sentence
from vault.claims.prose.spelling import PathMention, parts_of, ranges_in
from vault.claims.scene import Scene
from vault.source.moved_lines import LineRange, follow_lines
from vault.source.source import FileAt
from vault.source.syntax.definitions import Definition
from vault.source.syntax.source_file import SourceFile

_NEAR = 5  # lines
_SHORTEST_ANCHOR = 16  # bytes of a line that can stand for the lines around it

_JOINS = (
    r"[(（\[,:：—–|→-]? ?(?:(?:is |are )?(?:defined|declared|implemented|lives|located) )?(?:at|in|see|位于|"
    r"在)? ?[(（\[]?"
    r"|(?:function|method|class|struct|type|constant|helper|fields?|函数|方法|関数|함수) ?(?:[(（]|at|in)"
)


class Place(NamedTuple):
    path: str
    lines: LineRange
    written: str  # the numbers, as they stand at the claim's end
    names: tuple[str, ...]  # beside it, the nearest last


class _Followed(NamedTuple):
    """Where cited lines are now."""

    lines: LineRange
    is_exact: bool  # they are the very same lines, and not only some of them


def find(sentence: Sentence) -> Iterator[Said]:
    for mention in sentence.paths:
        if not mention.lines or not mention.is_file or sentence.is_pinned(mention.end + len(mention.lines)):
            continue
        if sentence.is_sample and not re.search(
            r"(?://|#|--) *(?:\w+:? )?\Z", sentence.text[: mention.start - sentence.start]
        ):
            continue  # it may be a program's output
        ranges = ranges_in(mention.lines)
        # Line 1 is a way to point at the whole file.
        names = _names_beside(mention, sentence) if len(ranges) == 1 and mention.lines != ":1" else ()
        for number, (lines, start, end) in enumerate(ranges):
            written = mention.lines[start:end]
            first = mention.end + start if number else mention.start
            place = Place(mention.path, lines, written, names)
            yield Said(
                f"{mention.path}:{written}", first, mention.end + end, (posixpath.basename(mention.path),), place
            )


def _names_beside(mention: PathMention, sentence: Sentence) -> tuple[str, ...]:
    earlier = [name for name in sentence.names if name.end < mention.start]
    if earlier and re.fullmatch(_JOINS, sentence.gap(earlier[-1].end, mention.start)):
        is_member = len(earlier) > 1 and sentence.gap(earlier[-2].end, earlier[-1].start) in ("on", "of", "in")
        is_listed = len(earlier) > 1 and re.fullmatch(
            r"[/,+→]|,? ?(?:and|or)", sentence.gap(earlier[-2].end, earlier[-1].start)
        )
        return () if is_listed else (earlier[-2 if is_member else -1].chain,)
    end = mention.end + len(mention.lines)
    later = next((name for name in sentence.names if name.start > end), None)
    return (later.chain,) if later and sentence.gap(end, later.start) in ("(", "（", "") else ()


def fits(claim: Claim, scene: Scene) -> bool:
    """Line numbers can only be checked against what stood there."""
    return scene.reading.pins_its_lines or _file_of(claim.detail, scene) is None


def _file_of(place: Place, scene: Scene) -> FileAt | None:
    files = scene.files_meant(place.path)
    if len(files) > 1 and place.names:
        files = [file for file in files[:20] if _definitions(place, file, scene)]
    return files[0] if len(files) == 1 else None


def _definitions(place: Place, file: FileAt, scene: Scene) -> list[Definition]:
    """The definitions in a file of the name beside a place. What the name is a member of may be a variable."""
    for chain in place.names:
        parts = parts_of(chain)
        for name in dict.fromkeys([".".join(parts[-2:]), parts[-1]]):
            if found := scene.code.ask(definitions_named, file, name):
                return found
    return []


def judge(claim: Claim, scene: Scene, witness: Witness | None) -> Fault | None:
    place: Place = claim.detail
    file = _file_of(place, scene)
    assert file
    old = witness.version_of(file) if witness else None
    followed = _follow(old, file, place.lines, scene) if old else None
    named = _definitions(place, file, scene)
    if named and not _reaches(place, place.lines, file, scene):
        if claim.hedged and not (old and _reaches(place, place.lines, old, scene)):
            return None
        if not (followed and followed.is_exact and _reaches(place, followed.lines, file, scene)):
            return _defined_elsewhere(claim, file, named)
    elif named and followed and not _overlap(followed.lines, place.lines, 0) and not followed.is_exact:
        return None
    if witness and old and followed and followed.lines != place.lines:
        return _moved(claim, scene, witness, old, file, followed)
    length = scene.code.ask(line_count, file)
    if place.lines[0] > length or place.lines[1] > length + _NEAR:
        if claim.hedged and not (old and place.lines[1] <= scene.code.ask(line_count, old)):
            return None
        message = f"`{claim.subject}` is past the end of {file.path}, which has {count(length, 'line')}"
        return Fault("error", message, "give the lines where that code is, or name its definition", file.path)
    return None


def _reaches(place: Place, lines: LineRange, file: FileAt, scene: Scene) -> bool:
    """Whether some lines are at a definition of the name beside the place, or at a use of it."""
    name = parts_of(place.names[-1])[-1]
    extents = [
        scene.code.ask(_with_comments, file, item.first_line, item.last_line)
        for item in _definitions(place, file, scene)
    ]
    return any(_overlap(extent, lines, _NEAR) for extent in extents) or scene.code.ask(_is_used_near, file, name, lines)


def _overlap(one: LineRange, other: LineRange, slack: int) -> bool:
    return one[0] <= other[1] + slack and other[0] <= one[1] + slack


def _with_comments(file: SourceFile, first: int, last: int) -> LineRange:
    """Some lines, with the comment that documents them. A file's opening comment does not, nor does one in Python."""
    code, data, starts = file.scan.code, file.read(), file.scan.line_starts
    top = first
    while 1 < top < len(starts) and not file.path.endswith(".py"):
        above = slice(starts[top - 2], starts[top - 1])
        if code[above].strip() or not data[above].strip():
            return top, last
        top -= 1
    return first, last


def _is_used_near(file: SourceFile, name: str, lines: LineRange) -> bool:
    return any(_overlap((line, line), lines, _NEAR) for line in file.lines_using(name))


def _defined_elsewhere(claim: Claim, file: FileAt, named: list[Definition]) -> Fault:
    place: Place = claim.detail
    first, last = place.lines
    definition = named[0]
    lines = definition.first_line, definition.first_line if first == last else definition.last_line
    message = f"`{place.names[-1]}` is at {file.path}:{definition.first_line}, and not at line {first}"
    repair = _renumbered(claim, lines) if len(named) == 1 else None
    hint = f"write `{place.path}:{_numbers(lines)}`"
    return Fault("error", message, hint, file.path, definition.first_line, definition.name, None, repair)


def _follow(old: FileAt, new: FileAt, lines: LineRange, scene: Scene) -> _Followed | None:
    source = scene.code.source
    if old.blob == new.blob:
        return _Followed(lines, is_exact=True)
    key = "followed", old.blob, new.blob, lines
    return source.cache.remember(key, lambda: _followed(source.file(*old).lines(), source.file(*new).lines(), lines))


def _followed(old: list[bytes], new: list[bytes], cited: LineRange) -> _Followed | None:
    """Lines that changed are known by those of them that stand once in both versions."""
    first, last = cited[0], min(cited[1], len(old))
    if not b"".join(old[first - 1 : last]).strip():
        return None
    if exact := follow_lines(old, new, cited):
        return _Followed(exact, is_exact=True)
    before, after = [line.strip() for line in old], [line.strip() for line in new]
    anchors = [
        (number, after.index(line) + 1)
        for number, line in enumerate(before[first - 1 : last][:500], first)
        if len(line) >= _SHORTEST_ANCHOR and before.count(line) == 1 == after.count(line)
    ]
    if not anchors:
        return None
    (top, new_top), (bottom, new_bottom) = anchors[0], anchors[-1]
    start = max(new_top - (top - first), 1)
    return _Followed((start, max(new_bottom + last - bottom, start)), is_exact=False)


def _moved(claim: Claim, scene: Scene, witness: Witness, old: FileAt, file: FileAt, now: _Followed) -> Fault | None:
    place: Place = claim.detail
    extent = scene.code.ask(_with_comments, file, *now.lines)
    shift = abs(now.lines[0] - place.lines[0])
    shared = min(extent[1], place.lines[1]) - max(extent[0], place.lines[0]) + 1
    starts_within = place.lines[0] <= now.lines[0] <= place.lines[1]
    still_reaches = 2 * shared > place.lines[1] - place.lines[0] or (starts_within and bool(place.names))
    is_slight = shift <= _NEAR or (shared > 0 and still_reaches)
    if is_slight and not (now.is_exact and scene.doubts):
        return None

    def is_in_place(version: FileAt) -> bool:
        there = _follow(old, version, place.lines, scene)
        return there is not None and there.lines[0] == place.lines[0]

    turn = witness.turn(old, is_in_place)
    message = (
        f"what stood at `{claim.subject}` {witness.when} has moved {turn.since}, "
        f"and is at {file.path}:{_numbers(now.lines)}"
    )
    hint, repair = "those lines changed too: read them again", None
    if witness.is_cut_off:
        hint = "they may have moved before that too: fetch the whole history, and check again"
    elif now.is_exact:
        hint, repair = f"write `{place.path}:{_numbers(now.lines)}`", _renumbered(claim, now.lines)
    return Fault("note" if is_slight else "error", message, hint, file.path, now.lines[0], None, turn.commit, repair)


def _numbers(lines: LineRange) -> str:
    first, last = lines
    return str(first) if first == last else f"{first}-{last}"


def _renumbered(claim: Claim, lines: LineRange) -> Edit:
    """The new numbers, with whatever stands between the old ones. A column is no line."""
    written, numbers = claim.detail.written, iter(lines)
    return Edit(claim.end - len(written), claim.end, re.sub(r"(?<![:\d])\d+", lambda _: str(next(numbers)), written))


KIND = Kind("wrong-line", __doc__, "points at other code", find, fits, judge)
