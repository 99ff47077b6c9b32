"""Following renamed source files and moved lines in citations. A repair never changes a verdict."""

import re
from collections.abc import Iterator

from linkgraph.edit.byte_edits import Edit, apply_edits
from linkgraph.errors import Refusal
from linkgraph.markdown.properties import read_frontmatter
from linkgraph.markdown.read_page import parse_page
from linkgraph.page import decode
from vault.freshness.judge import Case, Judge
from vault.freshness.stamps import Stamp, read_stamp, with_stamp
from vault.freshness.verdict import Verdict
from vault.source.citations import Citation, citation_key, possible_citations

_NUMBER = re.compile(r"(?<![C\d])\d+")


def repaired(judge: Judge, verdict: Verdict, data: bytes) -> bytes | None:
    """The page with its citations as they should read now, or None if none has moved. Raises `Refusal`."""
    path, cases = verdict.path, judge.cases(verdict.path)
    # New line numbers move a citation's baseline to now, so they are written only where nothing else is amiss.
    sound = {cited.citation for cited in verdict.citations if cited.status == "fresh"}
    moves = {old: seen.now if old.text in sound else seen.now._replace(ranges=old.ranges) for old, _, seen in cases}
    moves = {old: new for old, new in moves.items() if old != new}
    if not moves:
        return None
    try:
        result = apply_edits(data, _edits(decode(data), moves))
    except UnicodeError as error:
        raise Refusal(f"{path} is not UTF-8, so its citations cannot be rewritten", "save it as UTF-8") from error
    now = {item.text for item in possible_citations(parse_page(path, result), judge.source.listing)}
    if not now >= {moves.get(old, old).text for old, _, _ in cases}:
        old, new = next(iter(moves.items()))
        raise Refusal(f"{path}: {old.text} cannot be rewritten as {new.text}", "change that citation by hand")
    stamp = _carried(judge, path, cases, moves)
    return with_stamp(path, result, stamp) if stamp else result


def _edits(text: str, moves: dict[Citation, Citation]) -> Iterator[Edit]:
    for scalar in read_frontmatter(text).scalars:
        for old, new in moves.items() if citation_key(scalar.key) else ():
            whole = re.compile(rf"(?<![\w./-]){re.escape(old.entry.written)}(?![\w./-])")
            if found := whole.search(text, scalar.start, scalar.end + 1):
                yield Edit(*found.span(), _respelled(old, new))


def _respelled(old: Citation, new: Citation) -> str:
    """In the writer's own form: `#L10-L20` stays that, and a remark stays."""
    before, path, after = old.entry.written.partition(old.path)
    if not path:
        return new.text
    shifts = {line: b[0] - a[0] for a, b in zip(old.ranges, new.ranges, strict=True) for line in a}
    ranges, space, remark = after.partition(" ") if " (" in after or " - " in after else (after, "", "")
    ranges = _NUMBER.sub(lambda number: str(int(number[0]) + shifts.get(int(number[0]), 0)), ranges)
    return before + new.path + ranges + space + remark


def _carried(judge: Judge, path: str, cases: list[Case], moves: dict[Citation, Citation]) -> Stamp | None:
    """The stamp, under the new spellings. A vault in its own repository has no other record of what new lines mean."""
    source = judge.source
    stamp = read_stamp(judge.graph.page(path))
    if stamp is None:
        if judge.workspace.inside_source or all(old.ranges == new.ranges for old, new in moves.items()):
            return None
        known = {old.text: base.commit and source.content_id(old.path, base.commit) for old, base, _ in cases}
        stamp = Stamp(cases[0][1].commit, {text: blob for text, blob in known.items() if blob}, inferred=True)
    renamed = {old.text: new for old, new in moves.items()}
    relined = {old.text for old, new in moves.items() if old.ranges != new.ranges}
    ids = {}
    for text, content_id in stamp.ids.items():
        if text in relined:
            source.tree.keep([renamed[text].path])
            content_id = source.content_id(renamed[text].path) or content_id
        ids[renamed[text].text if text in renamed else text] = content_id
    return stamp._replace(ids=ids)
