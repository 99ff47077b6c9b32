"""Stamping a page as true of the code as it is, and keeping its stamps right when its citations are respelled."""

import hashlib
from collections.abc import Callable, Collection
from datetime import date

from linkgraph.errors import Refusal
from vault.freshness.judge import Judge
from vault.freshness.narrowing.by_fingerprint import fingerprints
from vault.freshness.pages.subjects import linked_pages
from vault.freshness.stamps.in_files import encode_stamp
from vault.freshness.stamps.in_frontmatter import read_stamp, with_stamp
from vault.freshness.stamps.stamp import Checker, Stamp
from vault.freshness.stamps.store import StoredStamp
from vault.source.source import FileAt

Contents = dict[str, bytes | None]  # the new content of files in the vault; None deletes

PERSON = Checker("person")


def ground(
    judge: Judge,
    path: str,
    checker: Checker = PERSON,
    *,
    skipped: Collection[str] = (),
    unsure: Collection[str] = (),
    commit: str | None = None,
) -> Contents | None:
    """What to write so that a page is stamped. None if it has nothing to be true of. Raises `Refusal`.

    The stamp leaves out the paragraphs with these digests: `skipped` ones keep the baseline that they had, and `unsure`
    ones are drifted until they are edited or stamped. A stamp in frontmatter is of the whole page, or is not made.
    `commit` is the one for the stamp to name, where the judge's is on no branch.
    """
    page = judge.graph.page(path)
    if page.opaque or any(
        flaw.kind in ("invalid-yaml", "not-utf8", "conflict-marker") and not page.opts_out(flaw.kind)
        for flaw in page.flaws
    ):
        raise Refusal(f"{path} cannot be read, so it cannot be stamped", "`vault lint` says what to mend")
    ids = _cited_ids(judge, path)
    pages = tuple(sorted({judge.history.digest(other) for other in linked_pages(judge.graph, path)}))
    present = judge.history.now(path).paragraphs
    doubted = present & (judge.stamps.unsure(path).intersection(skipped) | set(unsure))
    if not (ids or pages or doubted or judge.stamps.of(path)):
        return None
    stamp = Stamp(
        commit or judge.source.commit,
        ids,
        pages,
        checker=checker._replace(date=checker.date or date.today().isoformat()),
    )
    stamp = stamp._replace(unsure=doubted, asked=_state(ids, present) if doubted else "")
    left_out = doubted | present.intersection(skipped)
    if judge.workspace.config.stamps == "frontmatter":
        return _in_frontmatter(judge, path, stamp, is_whole=not left_out)
    stamp = stamp._replace(paragraphs=present - left_out, skipped=left_out - doubted, names=_names(judge, path))
    return _in_files(judge, path, stamp, left_out)


def awaits_a_person(judge: Judge, path: str) -> bool:
    """Whether an agent was unsure of the page, and neither its text nor its code has changed since."""
    asked = {stored.stamp.asked for stored in judge.stamps.of(path) if stored.stamp.unsure}
    if not asked:
        return False
    ids = {
        item.citation.text: judge.source.content_id(item.citation.path) or "" for item in judge.subjects.present(path)
    }
    return _state(ids, judge.history.now(path).paragraphs) in asked


def respelled(judge: Judge, path: str, data: bytes, change: Callable[[Stamp], Stamp]) -> Contents:
    """The page `data`, with each of its stamps changed where it is. Raises `Refusal`."""
    contents: Contents = {path: data}
    for stored in judge.stamps.of(path):
        if stored.file:
            contents |= _replacing(stored, path, change(stored.stamp))
        elif stamp := read_stamp(judge.graph.page(path)):
            contents[path] = with_stamp(path, data, change(stamp))
    return contents


def with_inferred_stamp(judge: Judge, path: str, data: bytes, stamp: Stamp) -> Contents:
    """The page `data`, with a first stamp that only writes down what history gave. Raises `Refusal`."""
    if judge.workspace.config.stamps == "frontmatter":
        return {path: with_stamp(path, data, stamp)}
    file, content = encode_stamp(path, stamp._replace(paragraphs=judge.history.now(path).paragraphs))
    return {path: data, file: content}


def _cited_ids(judge: Judge, path: str) -> dict[str, str]:
    source, ids = judge.source, {}
    for subject in judge.subjects.present(path):
        citation = subject.citation
        source.tree.keep(source.matches(citation.path))
        if (content_id := source.content_id(citation.path)) is None:
            raise Refusal(
                f"{path} cites {citation.path}, which is not in the code repository",
                "correct the citation; `vault lint --fix` follows a rename",
            )
        ids[citation.text] = content_id
    return ids


def _names(judge: Judge, path: str) -> dict[str, dict[str, str]]:
    source, statements = judge.source, judge.history.statements(path)
    citations = [subject.citation for subject in judge.subjects.present(path)]
    files = {file: blob for citation in citations for file, blob in source.now(citation.path).items()}
    source.prefetch(FileAt(*item) for item in files.items())
    found = {
        file: fingerprints(source.file(file, blob), statements, [item for item in citations if item.path == file])
        for file, blob in sorted(files.items())
    }
    return {file: names for file, names in found.items() if names}


def _state(ids: dict[str, str], paragraphs: frozenset[str]) -> str:
    return hashlib.sha256(repr((sorted(ids.items()), sorted(paragraphs))).encode(errors="replace")).hexdigest()[:12]


def _in_frontmatter(judge: Judge, path: str, stamp: Stamp, is_whole: bool) -> Contents:
    data = judge.workspace.snapshot.read_exactly(path)
    if is_whole:
        return {
            path: with_stamp(path, data, stamp),
            **dict.fromkeys(stored.file for stored in judge.stamps.of(path) if stored.file),
        }
    if not stamp.unsure:
        return {}
    old = read_stamp(judge.graph.page(path)) or Stamp(None, {}, inferred=True)
    return {path: with_stamp(path, data, old._replace(unsure=stamp.unsure, asked=stamp.asked))}


def _in_files(judge: Judge, path: str, stamp: Stamp, left_out: frozenset[str]) -> Contents:
    """An older stamp stays only for the paragraphs that the new one leaves out, so stamps do not pile up."""
    earlier = judge.stamps.of(path)
    if len(earlier) == 1 and earlier[0].file and earlier[0].page == path and _says_the_same(earlier[0].stamp, stamp):
        return {}
    contents: Contents = dict.fromkeys(judge.stamps.orphans())
    for stored in earlier:
        still_needed = left_out & (stored.stamp.paragraphs or frozenset())
        left_out -= still_needed
        cut_down = stored.stamp._replace(paragraphs=still_needed, skipped=frozenset(), unsure=frozenset(), asked="")
        contents |= _replacing(stored, path, cut_down if still_needed else None)
        if stored.file is None:
            contents[path] = with_stamp(path, judge.workspace.snapshot.read_exactly(path), None)
    return contents | dict([encode_stamp(path, stamp)])


def _says_the_same(old: Stamp, new: Stamp) -> bool:
    return old._replace(commit=None) == new._replace(commit=None)


def _replacing(stored: StoredStamp, path: str, stamp: Stamp | None) -> Contents:
    contents: Contents = {stored.file: None} if stored.file else {}
    return contents | dict([encode_stamp(path, stamp)]) if stamp else contents
