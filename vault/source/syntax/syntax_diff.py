"""Whether two versions of a definition or a file differ in their code, or only in ways that matter less."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from vault.source.syntax.definitions import Definition
from vault.source.syntax.outline import MAX_SOURCE_BYTES
from vault.source.syntax.scan import Scan, words_in
from vault.source.syntax.shape import Shape, scanned_shape
from vault.source.syntax.source_file import SourceFile
from vault.source.syntax.tree_shape import tree_shape

# Each may come with those before it.
Difference = Literal["layout", "comments", "annotations", "code"]


class _Piece(NamedTuple):
    text: bytes
    is_member: bool


def difference(
    old: SourceFile,
    new: SourceFile,
    before: Sequence[Definition] | None = None,
    after: Sequence[Definition] | None = None,
    *,
    members: bool = True,
) -> Difference:
    """The weightiest way in which `before`, in the old file, differs from `after`, in the new. None is a whole file.

    "comments" takes in docstrings. "annotations" takes in imports, and the types that a program runs without: all of
    Python's, and those of TypeScript's variables. Where there is doubt, the answer is "code".
    """
    was, now = _pieces(old, before, members), _pieces(new, after, members)
    if (old.dialect, old.grammar) == (new.dialect, new.grammar):
        if was == now:
            return "layout"
        if _plainly_other_code(old, was, now):
            return "code"
    old_shapes, new_shapes = _shapes(old, was), _shapes(new, now)
    if _view(old, old_shapes, "annotations") != _view(new, new_shapes, "annotations"):
        return "code"
    if _view(old, old_shapes, "comments") != _view(new, new_shapes, "comments"):
        return "annotations"
    return "layout" if _view(old, old_shapes, "layout") == _view(new, new_shapes, "layout") else "comments"


def fingerprint(
    file: SourceFile,
    definitions: Sequence[Definition] | None = None,
    *,
    members: bool = True,
    ignoring: Literal["layout", "comments", "annotations"] = "layout",
) -> str:
    """Sixteen hex digits that two versions share exactly when `difference` finds no more than `ignoring`.

    It is made to be stored. What is digested is the source's own tokens and our marks for their grouping, and never
    the name of a node, so a grammar may rename or rearrange most nodes and leave it as it is. The price is that we
    must list the nodes that get marks. If a new grammar renames one of those, cuts a token in two, or parses what it
    could not before, the fingerprints of the code concerned change: that code is checked again, and none is passed
    unseen. Tests pin the digests, so that no release changes them unawares.
    """
    view = _view(file, _shapes(file, _pieces(file, definitions, members)), ignoring)
    return hashlib.sha256(b"".join(view)).hexdigest()[:16]


def _pieces(file: SourceFile, definitions: Sequence[Definition] | None, members: bool) -> list[_Piece]:
    if definitions is None:
        return [_Piece(file.read(), is_member=False)]
    return [_Piece(file.text(item, members=members), _is_member(file, item)) for item in definitions]


def _is_member(file: SourceFile, definition: Definition) -> bool:
    if definition.kind == "field":
        return True
    owners = file.by_name.get(definition.owner.rpartition(".")[2], ())
    return any(item.kind in ("type", "value") and item.start <= definition.start < item.end for item in owners)


def _plainly_other_code(file: SourceFile, was: list[_Piece], now: list[_Piece]) -> bool:
    """Other words outside comments, strings and imports settle it with no parse, where no word can be an annotation."""
    if file.grammar is None or file.grammar.annotations or file.dialect.spacing == "indented":
        return False
    old_words, new_words = (
        sorted(word for text, _ in pieces for word in words_in(Scan(file.dialect, text).without_imports().bare))
        for pieces in ((Counter(was) - Counter(now)).elements(), (Counter(now) - Counter(was)).elements())
    )
    return old_words != new_words


def _shapes(file: SourceFile, pieces: list[_Piece]) -> list[Shape]:
    return [_shape(file, piece) for piece in pieces]


def _shape(file: SourceFile, piece: _Piece) -> Shape:
    if len(piece.text) > MAX_SOURCE_BYTES:
        return Shape([piece.text], [piece.text], [])
    parsed = file.grammar and tree_shape(file.grammar, file.dialect, piece.text, is_member=piece.is_member)
    return parsed or scanned_shape(file.dialect, piece.text)


def _view(file: SourceFile, shapes: list[Shape], ignoring: Difference) -> list[bytes]:
    """A digest for each shape, of all that weighs more than `ignoring`."""
    digests = []
    for shape in shapes:
        tokens = shape.code if ignoring == "annotations" else shape.annotated
        comments = shape.comments if ignoring == "layout" else []
        lengths = ",".join(str(len(token)) for token in [*tokens, b"", *comments])
        digests.append(hashlib.sha256(f"{lengths};".encode() + b"".join([*tokens, *comments])).digest())
    return sorted(digests) if file.grammar and file.grammar.unordered else digests
