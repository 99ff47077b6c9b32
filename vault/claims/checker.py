"""Checking pages against the code. Callers start here."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from linkgraph.page import decode, is_page
from vault.claims.blaming import CUT_OFF, Blamer, StampedAt, Testimony
from vault.claims.catalog import KIND_NAMES, kind_named
from vault.claims.code.present import Code
from vault.claims.code.witness import PastPaths, Witness
from vault.claims.documents import Document, page_documents
from vault.claims.kind import Claim
from vault.claims.objection import Objection, objection_to, without_repeats
from vault.claims.prose.reading import Reading, read_claims
from vault.claims.scene import Scene
from vault.git.errors import MissingObject
from vault.source.past_words import past_holders
from vault.source.roles import is_binary
from vault.source.source import FileAt, Source
from vault.source.word_index import indexed_words
from vault.workspace.workspace import Workspace

NOT_HERE = "against code that this clone lacks, and cannot fetch"

_PAGES_PER_WORKER = 60
_ABOUT_NAMES = ("missing-name", "outdated-sample")


class Checked(NamedTuple):
    """The outcome of a check."""

    pages: int
    objections: list[Objection]
    records: list[str]  # the pages that were passed over as records of the past
    unread: list[str]  # those that could not be read or parsed
    unproved: dict[str, int]  # for each way in which history fell short, the number of doubted claims concerned


class _Suspect(NamedTuple):
    """A claim that the present code does not bear out."""

    claim: Claim
    scene: Scene
    testimony: Testimony


def check_pages(
    workspace: Workspace,
    pages: Iterable[str] | None = None,
    *,
    errors_only: bool = False,
    changed: Collection[str] | None = None,
    stamped_at: StampedAt = lambda page: None,
) -> list[Objection]:
    """What the code has against these pages of the vault, or all of them, in their order. Raises `NoSource`.

    The options are those of `check`.
    """
    paths = sorted(filter(is_page, workspace.snapshot.files)) if pages is None else pages
    ignored = workspace.config.ignored()
    documents = page_documents(workspace, [path for path in paths if not ignored(path)])
    return check(workspace, documents, errors_only=errors_only, changed=changed, stamped_at=stamped_at).objections


def check(
    workspace: Workspace,
    documents: Sequence[Document],
    *,
    errors_only: bool = False,
    changed: Collection[str] | None = None,
    stamped_at: StampedAt = lambda page: None,
) -> Checked:
    """What the code has against these documents. It fills the workspace's caches, and leaves saving them to the caller.

    `errors_only` skips the work that only warnings need. `changed` are source files that differ from the last commit:
    only the claims that they can affect are looked at. `stamped_at` helps a wiki that is in its own repository.
    """
    source, levels = workspace.require_source(), workspace.config.rules
    readings = _readings(workspace, documents)
    # Settings can make errors of a kind's doubts.
    doubts = not errors_only or any(levels.get(name) == "error" for name in KIND_NAMES)
    code = Code(source)
    past_paths, blamer = PastPaths(code), Blamer(workspace, stamped_at)
    touched = None if changed is None else words_of_files(source, _versions(source, changed))
    unproved: Counter[str] = Counter()
    suspects: list[_Suspect] = []
    for document, reading in source.track(list(readings.items()), "Checking pages"):
        scene = Scene(document, reading, code, past_paths, doubts=doubts)
        claims = [claim for claim in reading.claims if levels.get(claim.kind) != "off"]
        if touched is not None:
            cites_one = not scene.cited.keys().isdisjoint(changed or ())
            claims = [claim for claim in claims if (not touched.isdisjoint(claim.words) if claim.words else cites_one)]
        unfit = list(_unfit(claims, scene, unproved))
        testimonies = blamer.testimonies(document, unfit) if unfit else []
        suspects += [_Suspect(claim, scene, testimony) for claim, testimony in zip(unfit, testimonies, strict=True)]
    objections = without_repeats(_judged(source, suspects, workspace, unproved))
    return Checked(
        pages=len(documents),
        objections=[item for item in objections if item.finding.severity == "error" or not errors_only],
        records=[document.path for document, reading in readings.items() if reading.is_record],
        unread=[item.path for item in documents if item not in readings or readings[item].is_opaque],
        unproved=dict(unproved),
    )


def claimed_words(workspace: Workspace, pages: Iterable[str]) -> dict[str, frozenset[str]]:
    """For each page, the words by which a changed file can bear on its errors. A cited file may do so without any."""
    readings = _readings(workspace, page_documents(workspace, pages))
    return {
        document.path: frozenset(word for claim in reading.claims for word in claim.words)
        for document, reading in readings.items()
    }


def words_of_files(source: Source, files: Iterable[FileAt]) -> set[str]:
    """The words in these versions of files and in their paths, to compare with `claimed_words`."""
    words: set[bytes] = set()
    names: set[str] = set()
    for file in files:
        names.update(file.path.split("/"))
        words |= indexed_words(file.path.encode(errors="replace"))
        if not is_binary(file.path):
            words |= indexed_words(source.read(*file))
    return names.union(b" ".join(words).decode(errors="replace").split())


def _unfit(claims: list[Claim], scene: Scene, unproved: Counter[str]) -> Iterator[Claim]:
    for claim in claims:
        try:
            if not kind_named(claim.kind).fits(claim, scene):
                yield claim
        except MissingObject:
            unproved[NOT_HERE] += 1


def _judged(
    source: Source, suspects: list[_Suspect], workspace: Workspace, unproved: Counter[str]
) -> Iterator[Objection]:
    sought: dict[str, set[str]] = defaultdict(set)
    for claim, _, testimony in suspects:
        if testimony.commit:
            sought[testimony.commit].update(kind_named(claim.kind).sought(claim))
    with suppress(MissingObject):  # each claim that is concerned will meet it again
        past_holders(source, sought)
    written = {(scene, claim.subject, testimony.commit) for claim, scene, testimony in suspects if testimony.commit}
    for claim, scene, testimony in source.track(suspects, "Looking for proof"):
        kind = kind_named(claim.kind)
        commit, is_cut_off = testimony.commit, testimony.lack == CUT_OFF
        try:
            fault = kind.judge(claim, scene, Witness(scene.code, commit, is_cut_off=is_cut_off) if commit else None)
        except MissingObject:
            unproved[NOT_HERE] += 1
            continue
        if fault and claim.kind in _ABOUT_NAMES and (scene, claim.subject, fault.commit) in written:
            hint = "that commit wrote the name in this page too: see whether it is now another library's"
            fault = fault.as_doubt()._replace(hint=hint)
        if testimony.lack and (fault is None or fault.severity != "error"):
            unproved[testimony.lack] += 1
        if fault:
            yield objection_to(scene.document.path, claim, fault, workspace.config.rules.get(claim.kind))


def _readings(workspace: Workspace, documents: Sequence[Document]) -> dict[Document, Reading]:
    """What each document that can be read claims."""
    source = workspace.require_source()

    def key(document: Document) -> tuple[str, str, str]:
        return "claims", document.path, document.blob

    def jobs(new: list[Document]) -> Iterator[tuple[tuple[str, str, str], bytes]]:
        for document in source.track(new, "Reading pages"):
            with suppress(MissingObject):
                yield key(document), document.read()

    if new := [document for document in documents if key(document) not in source.cache]:
        from vault.storage.workers import map_in_workers

        for known_as, reading in map_in_workers(_read, jobs(new), len(new) // _PAGES_PER_WORKER):
            source.cache.keep(known_as, reading)
    return {item: source.cache.remember(key(item), Reading) for item in documents if key(item) in source.cache}


def _read(job: tuple[tuple[str, str, str], bytes]) -> tuple[tuple[str, str, str], Reading]:
    from linkgraph.markdown.read_page import parse_page

    key, data = job
    _, path, _ = key
    return key, read_claims(path, parse_page("page.md", data), decode(data))


def _versions(source: Source, paths: Iterable[str]) -> Iterator[FileAt]:
    """These files as they are, and as the last commit has them."""
    for path in paths:
        if path in source.tree.entries:
            yield FileAt(path, source.tree.ids([path])[path])
        committed = source.archive.objects.find(f"{source.commit}:{path}", 0) if path.isprintable() else None
        if committed and committed.kind == "blob":
            yield FileAt(path, committed.id)
