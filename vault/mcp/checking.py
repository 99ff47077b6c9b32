"""The tools with which an agent makes a page true again: `check` and `ground`."""

from collections.abc import Sequence
from pathlib import Path

from vault.claims.changes import check_change
from vault.claims.documents import with_code
from vault.freshness.judge import Judge
from vault.freshness.stamps.answers import Answer, Settlement, settle
from vault.freshness.stamps.grounding import ground
from vault.freshness.stamps.questions import Question, questions_about
from vault.freshness.stamps.stamp import Checker
from vault.freshness.stamps.stamped_commits import stamped_commits
from vault.freshness.verdict import DRIFTED
from vault.git.file_lists import WORK_TREE
from vault.manage.mending.note import refresh_note
from vault.manage.mending.vouching import save_stamp
from vault.mcp import answers
from vault.mcp.bounds import LIST_BYTES, MAX_ITEMS, PARAGRAPH_CHARS, clip, fitting, next_offset, sendable
from vault.mcp.places import find_place, relative_to
from vault.source.roles import is_markdown
from vault.workspace.workspace import Workspace

_REASON_CHARS = 600
_HOW_TO_ANSWER = "Read the source. Rewrite each paragraph that is false, and answer for each that is true."
_ALL_AT_ONCE = "This page can only be stamped whole, so give all of the answers in one call."


def check(workspace: Workspace, names: Sequence[str], offset: int) -> answers.Findings:
    workspace = with_code(workspace)
    chosen = [_document(workspace, name) for name in names]
    checked = check_change(workspace, chosen, None, stamped_commits(workspace))
    found = sorted((item.finding for item in checked.objections), key=lambda item: item.severity != "error")
    rows = (
        answers.Finding(item.rule, item.severity, sendable(item.path), item.line, clip(item.message), clip(item.hint))
        for item in found[offset : offset + MAX_ITEMS]
    )
    findings = fitting(rows, LIST_BYTES)
    note = None if found else "The code disproves nothing here. That does not show that the pages are true."
    errors = sum(item.severity == "error" for item in found)
    return answers.Findings(len(found), next_offset(offset, findings, found), note, checked.pages, errors, findings)


def _document(workspace: Workspace, name: str) -> Path:
    """A page, or some other Markdown file of the code repository."""
    source = workspace.require_source()
    path = relative_to(source.repository.root, name)
    if name not in workspace.graph.pages and is_markdown(path) and path in source.tree.entries:
        return source.repository.root / path
    page, _ = find_place(workspace.location, workspace.graph, name)
    return workspace.location.root / page


def ground_page(workspace: Workspace, name: str, given: Sequence[Answer], agent: str) -> answers.Grounded:
    path, _ = find_place(workspace.location, workspace.graph, name)
    judge = Judge(workspace)
    questions = questions_about(judge, path)
    settlement = settle(judge, path, questions, given)
    stamped = _stamp(judge, path, settlement, Checker("writer", agent))
    if stamped:
        refresh_note(workspace.location, workspace.given_source)
        judge = Judge(workspace.at(WORK_TREE))
    faults = {item.question.id: item.why for item in settlement.unsettled}
    confirmed = {item.question.id for item in settlement.confirmed} if stamped else set()
    still_open = [question for question in questions_about(judge, path) if question.id not in confirmed]
    rows = (_open_question(question, faults.get(question.id) if given else None) for question in still_open)
    notes = [_HOW_TO_ANSWER] if still_open else []
    if settlement.confirmed and not stamped:
        notes.append(_ALL_AT_ONCE)
    if strays := {answer.id for answer in given} - {question.id for question in questions}:
        notes.append(clip(f"No open question has the id {', '.join(sorted(strays))}."))
    status = judge.verdicts([path])[path].status
    return answers.Grounded(
        sendable(path), status, stamped, fitting(rows, LIST_BYTES), len(still_open), " ".join(notes) or None
    )


def _stamp(judge: Judge, path: str, settlement: Settlement, checker: Checker) -> bool:
    """Stamp what the agent has confirmed or has written itself, and record what it is unsure of.

    A paragraph with no valid answer stays as it is, so that the agent can try again.
    """
    unsure = {item.question.digest for item in settlement.unsettled if item.is_final}
    skipped = settlement.unsure - unsure
    has_written = not settlement.unsettled and not judge.history.is_committed(path)
    if not (settlement.confirmed or unsure or has_written):
        return False
    evidence = judge.verdicts([path])[path].evidence
    # Any stamp would clear what is about the page as a whole.
    if skipped and any(item.status in DRIFTED and not item.line for item in evidence):
        return False
    if skipped and judge.workspace.config.stamps == "frontmatter":
        return False
    save_stamp(judge, path, ground(judge, path, checker, skipped=skipped, unsure=unsure), "the MCP server")
    return True


def _open_question(question: Question, fault: str | None) -> answers.OpenQuestion:
    text, reason = clip(question.text, PARAGRAPH_CHARS), clip(question.reason, _REASON_CHARS)
    return answers.OpenQuestion(question.id, question.line, text, reason, fault and clip(fault))
