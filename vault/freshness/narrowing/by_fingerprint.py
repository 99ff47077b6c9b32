"""Narrowing with a file's old content out of reach, as after a squash: a stamp's fingerprints stand in for it."""

import hashlib
from collections.abc import Mapping, Sequence

from vault.freshness.narrowing.by_citation import Concern
from vault.freshness.narrowing.by_name import meant
from vault.freshness.narrowing.change import Change
from vault.freshness.pages.mentions import Mention
from vault.freshness.pages.statements import Statement
from vault.source.citations import Citation
from vault.source.syntax.source_file import SourceFile
from vault.source.syntax.syntax_diff import fingerprint

_DIGITS = 10


def fingerprints(file: SourceFile, statements: Sequence[Statement], citations: Sequence[Citation]) -> dict[str, str]:
    """Of all in a file that the paragraphs name, and of the parts of it that are cited."""
    mentions = (mention for statement in statements for mention in statement.mentions)
    found = {_key(mention): _of_mention(file, mention) for mention in mentions}
    found |= {citation.part: _of_part(file, citation) for citation in citations if citation.part}
    return {key: value for key, value in found.items() if value}


def fingerprint_changes(
    file: SourceFile,
    seen: Mapping[str, str] | None,
    statements: Sequence[Statement],
    citation: Citation,
    citing: frozenset[int],
) -> list[Change]:
    """`seen` are the fingerprints in the stamp. With none, all that the page names in the file is in doubt."""
    unseen = "differs from the stamp, and its old content is not here"
    named = []
    for number, statement in enumerate(statements):
        for mention in statement.mentions:
            now = _of_mention(file, mention)
            if seen is None and now:
                named.append(Change("stale", unseen, None, number, mention.line))
            elif seen is not None and seen.get(_key(mention), now) != now:
                named.append(Change("stale", "differs from the stamp", _key(mention), number, mention.line))
    part_differs = seen is None or (bool(citation.part) and seen.get(citation.part) != _of_part(file, citation))
    if part_differs and not named:
        return Concern(citation, citing, statements, range(len(statements))).placed(Change("stale", unseen))
    return named if named or citation.part else [Change("touched", unseen)]


def _key(mention: Mention) -> str:
    return f"{mention.owner}.{mention.name}" if mention.owner else mention.name


def _of_mention(file: SourceFile, mention: Mention) -> str:
    """Of the definitions that it means or else, as for a parameter, of the lines that hold it. Empty with neither."""
    name = mention.name.encode()
    if name not in file.words():
        return ""
    if definitions := meant(file, mention):
        return fingerprint(file, definitions, members=False, ignoring="annotations")[:_DIGITS]
    lines = file.lines()
    return _of_lines([lines[number - 1] for number in file.lines_using(mention.name)]) if mention.font == "code" else ""


def _of_part(file: SourceFile, citation: Citation) -> str:
    if citation.ranges:
        return _of_lines([line for first, last in citation.ranges for line in file.lines()[first - 1 : last]])
    return fingerprint(file, file.named(citation.definition or "") or None, ignoring="annotations")[:_DIGITS]


def _of_lines(lines: Sequence[bytes]) -> str:
    return hashlib.sha256(b"\n".join(lines)).hexdigest()[:_DIGITS] if lines else ""
