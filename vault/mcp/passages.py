"""The pages that cover some source, with their paragraphs about one file or one definition in it."""

import posixpath

from linkgraph.errors import GroundvaultError
from vault.freshness.coverage import covering
from vault.freshness.judge import Judge
from vault.freshness.narrowing.by_name import meant
from vault.freshness.pages.mentions import is_distinctive
from vault.freshness.pages.statements import Statement
from vault.freshness.verdict import Verdict
from vault.manage.mending.doubts import drift_in, text_of
from vault.mcp import answers
from vault.mcp.bounds import LIST_BYTES, MAX_ITEMS, PARAGRAPH_CHARS, clip, fitting, next_offset
from vault.mcp.places import relative_to
from vault.mcp.questions import entry_of
from vault.source.citations import Citation
from vault.source.syntax.definitions import Definition
from vault.source.syntax.source_file import SourceFile
from vault.workspace.workspace import Workspace

_CITATION_BYTES = 700  # for each page
_PARAGRAPH_BYTES = 3_000


def pages_covering(workspace: Workspace, source_path: str, definition: str, offset: int) -> answers.Covers:
    judge = Judge(workspace)
    source = judge.source
    path = relative_to(source.repository.root, source_path)
    if "#" in path and not source.listing.has(path):
        path, _, definition = path.rpartition("#")
    path = source.listing.spelling(path)
    found = covering(workspace, path)
    if not found and not source.listing.matches(path):
        raise GroundvaultError(f"the code has no file or folder `{path}`", f"give a path from {source.repository.root}")
    file = source.file(path, source.tree.ids([path])[path]) if path in source.tree.entries else None
    definitions = _definitions(file, path, definition.strip().removesuffix("()"))
    about = {page: _paragraphs_about(judge, page, file, definitions) if file else [] for page in found}
    if file and definitions:
        citing = [page for page in found if any(_takes_in(cited, file, definitions) for cited in found[page])]
        found = {page: found[page] for page in found if about[page] or page in citing}
    shown = sorted(found, key=lambda page: not about[page])[offset : offset + MAX_ITEMS]
    verdicts = judge.verdicts(shown)
    pages = fitting((_cover(judge, verdicts[page], found[page], about[page]) for page in shown), LIST_BYTES)
    note = None if found else "No page describes this code. A search for its names may still find a mention."
    return answers.Covers(len(found), next_offset(offset, pages, found), note, pages)


def _definitions(file: SourceFile | None, path: str, name: str) -> list[Definition]:
    if not name:
        return []
    found = file.named(name.replace("::", ".")) if file else []
    if not found:
        raise GroundvaultError(
            f"{path} defines no `{name}`", "give the file that defines it, or leave out `definition`"
        )
    return found


def _cover(judge: Judge, verdict: Verdict, citations: list[Citation], statements: list[Statement]) -> answers.Cover:
    lines = judge.workspace.text(verdict.path).split("\n") if statements else []
    drifted = {doubt.line for doubt in drift_in(judge, verdict)}
    paragraphs = (
        answers.Paragraph(
            item.line, clip(item.section) or None, clip(text_of(item, lines), PARAGRAPH_CHARS), item.line in drifted
        )
        for item in statements
    )
    return answers.Cover(
        *entry_of(judge.workspace, verdict),
        citations=fitting((clip(cited.text) for cited in citations), _CITATION_BYTES),
        paragraphs=sorted(fitting(paragraphs, _PARAGRAPH_BYTES), key=lambda item: item.line),
        paragraphs_total=len(statements),
    )


def _paragraphs_about(judge: Judge, page: str, file: SourceFile, definitions: list[Definition]) -> list[Statement]:
    """Those that name or cite one of `definitions`, or with none, anything in the file. Prose comes first."""

    def is_wanted(found: Definition) -> bool:
        return not definitions or any(item.start <= found.start and found.end <= item.end for item in definitions)

    def names_it(statement: Statement) -> bool:
        sure = (item for item in statement.mentions if item.font == "code" or is_distinctive(item.name))
        if any(is_wanted(found) for mention in sure for found in meant(file, mention)):
            return True
        return not definitions and posixpath.basename(file.path) in statement.files

    citing = {
        number
        for subject in judge.subjects.of(page)
        if subject.kind != "inherited" and _takes_in(subject.citation, file, definitions)
        for number in subject.statements
    }
    statements = enumerate(judge.history.statements(page))
    found = [item for number, item in statements if item.line and (number in citing or names_it(item))]
    return sorted(found, key=lambda item: not item.is_prose)


def _takes_in(citation: Citation, file: SourceFile, definitions: list[Definition]) -> bool:
    """Whether a citation is of this very file and, if there are `definitions`, of their lines or their name."""
    if citation.path != file.path:
        return False
    if not definitions:
        return True
    cited = file.named(citation.definition) if citation.definition else []
    spans = [*citation.ranges, *((item.first_line, item.last_line) for item in cited)]
    return any(first <= item.last_line and item.first_line <= last for first, last in spans for item in definitions)
