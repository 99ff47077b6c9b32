"""Following renamed source files and moved lines in citations. A repair never changes a verdict."""

import re
from collections.abc import Iterator

from linkgraph.edit.byte_edits import Edit, apply_edits
from linkgraph.errors import Refusal
from linkgraph.markdown.properties import read_frontmatter
from linkgraph.markdown.read_page import parse_page
from linkgraph.page import decode
from vault.freshness.changes.cases import Case
from vault.freshness.judge import Judge
from vault.freshness.stamps.grounding import Contents, respelled, with_inferred_stamp
from vault.freshness.stamps.stamp import Stamp
from vault.freshness.verdict import Verdict
from vault.source.citations import Citation, citation_key, possible_citations
from vault.source.source import Source

_NUMBER = re.compile(r"(?<![C\d])\d+")


def repaired(judge: Judge, verdict: Verdict) -> Contents:
    """What to write so that the frontmatter's citations read as they should now. Raises `Refusal`."""
    path = verdict.path
    if not any(cited.moved_to for cited in verdict.citations):
        return {}
    cases = [case for case in judge.cases(path) if case.subject.kind == "frontmatter"]
    # New line numbers move a citation's baseline to now, so they are written only where its lines are as they were.
    moves = {
        case.citation: case.now._replace(ranges=case.citation.ranges) if case.found or case.lost else case.now
        for case in cases
    }
    moves = {old: new for old, new in moves.items() if old != new}
    if not moves:
        return {}
    data = judge.workspace.snapshot.read_exactly(path)
    try:
        result = apply_edits(data, _edits(decode(data), moves))
    except UnicodeError as error:
        raise Refusal(f"{path} is not UTF-8, so its citations cannot be rewritten", "save it as UTF-8") from error
    now = {item.text for item in possible_citations(parse_page(path, result), judge.source.listing)}
    if not now >= {moves.get(case.citation, case.citation).text for case in cases}:
        old, new = next(iter(moves.items()))
        raise Refusal(f"{path}: {old.text} cannot be rewritten as {new.text}", "change that citation by hand")
    relines = any(old.ranges != new.ranges for old, new in moves.items())
    if relines and not judge.stamps.of(path) and not judge.workspace.inside_source:
        # A vault in its own repository has no other record of which code the new numbers mean.
        return with_inferred_stamp(judge, path, result, _carried(judge.source, _inferred(judge.source, cases), moves))
    return respelled(judge, path, result, lambda stamp: _carried(judge.source, stamp, moves))


def _edits(text: str, moves: dict[Citation, Citation]) -> Iterator[Edit]:
    for scalar in read_frontmatter(text).scalars:
        for old, new in moves.items() if citation_key(scalar.key) else ():
            whole = re.compile(rf"(?<![\w./-]){re.escape(old.entry.written)}(?![\w./-])")
            if found := whole.search(text, scalar.start, scalar.end + 1):
                yield Edit(*found.span(), _in_same_form(old, new))


def _in_same_form(old: Citation, new: Citation) -> str:
    """In the writer's own form: `#L10-L20` stays that, and a remark stays."""
    before, path, after = old.entry.written.partition(old.path)
    if not path:
        return new.text
    shifts = {line: b[0] - a[0] for a, b in zip(old.ranges, new.ranges, strict=True) for line in a}
    ranges, space, remark = after.partition(" ") if " (" in after or " - " in after else (after, "", "")
    ranges = _NUMBER.sub(lambda number: str(int(number[0]) + shifts.get(int(number[0]), 0)), ranges)
    return before + new.path + ranges + space + remark


def _inferred(source: Source, cases: list[Case]) -> Stamp:
    """The baselines that history gave, as a stamp."""
    known = {
        case.citation.text: source.content_id(case.citation.path, case.baseline.commit)
        for case in cases
        if case.baseline.commit
    }
    return Stamp(cases[0].baseline.commit, {text: blob for text, blob in known.items() if blob}, inferred=True)


def _carried(source: Source, stamp: Stamp, moves: dict[Citation, Citation]) -> Stamp:
    """The stamp, under the new spellings."""
    ids, names = dict(stamp.ids), dict(stamp.names)
    for old, new in moves.items():
        if old.text in ids:
            ids[new.text] = ids.pop(old.text)
        if old.ranges != new.ranges and new.text in ids:
            source.tree.keep([new.path])
            ids[new.text] = source.content_id(new.path) or ids[new.text]
        for file in [file for file in names if (file + "/").startswith(old.path + "/")]:
            prints = names.pop(file)
            parts = {new.part if key == old.part else key: value for key, value in prints.items()}
            names[new.path + file.removeprefix(old.path)] = parts
    return stamp._replace(ids=ids, names=names)
