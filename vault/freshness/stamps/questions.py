"""The questions that an agent must answer before a page is stamped: one for each paragraph in doubt."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from linkgraph.rules.rule import Finding
from linkgraph.wording import shortened
from vault.claims.checker import check_pages
from vault.freshness.judge import Judge
from vault.freshness.pages.statements import Statement, number_at
from vault.freshness.stamps.stamped_commits import stamped_commits
from vault.freshness.verdict import DRIFTED

ROUTINE = "nothing is known against it"
GENERAL = "about the page as a whole"  # starts the reason of a paragraph that only stands in for its page
_MAX_REASONS = 4
_LINK = re.compile(r"\[\[[^\]]*+\]\]|\[[^\[\]]*+\]\([^()]*+\)")
_SIGNPOST = re.compile(r"[\W_]*(?:(?:see|also|and|or|related|next|read)\b[\W_]*)*", re.IGNORECASE)


class Question(NamedTuple):
    """Is this paragraph true of the code? `id` stays the same when other paragraphs are edited."""

    id: str
    page: str
    line: int
    text: str  # the paragraph's lines, as the page has them
    reason: str
    digest: str  # by which a stamp knows the paragraph

    def as_json(self) -> dict[str, object]:
        return {"id": self.id, "page": self.page, "line": self.line, "text": self.text, "reason": self.reason}


def questions_about(judge: Judge, path: str, *, everything: bool = False) -> list[Question]:
    """The page's paragraphs under which code has changed, or which `vault check` doubts, in the page's order.

    With `everything`, each other paragraph that says something is asked about too.
    """
    statements = judge.history.statements(path)
    findings = findings_in(judge, path)
    reasons: dict[int, list[str]] = {}
    for finding in findings:
        reasons.setdefault(number_at(statements, finding.line), []).append(finding.message)
    evidence = judge.verdicts([path])[path].evidence
    for item in evidence:
        if item.line and not item.rule:  # one with a rule is among the findings
            known = reasons.setdefault(number_at(statements, item.line), [])
            if item.status != "touched" or not known:  # one faint reason says as much as many
                known.append(item.reason)
    opening = next((number for number, item in enumerate(statements) if item.is_prose), 0)
    # A vague change needs a question only if no other one makes the agent look.
    general = [item for item in evidence if not item.line and (item.status in DRIFTED or not reasons)]
    for item in general:
        reasons.setdefault(opening, []).append(f"{GENERAL}: {item.reason}")
    asked = _all_paragraphs(judge, path)
    for number, statement in enumerate(statements):
        if everything and _says_something(statement, asked[number].text):
            reasons.setdefault(number, [ROUTINE])
    return [asked[number]._replace(reason=_joined(reasons[number])) for number in sorted(reasons)]


def findings_in(judge: Judge, path: str) -> list[Finding]:
    """The errors and warnings of `vault check` in one page."""
    objections = check_pages(judge.workspace, [path], stamped_at=stamped_commits(judge.workspace))
    return [item.finding for item in objections if item.finding.severity != "note"]


def questions_from(judge: Judge, path: str, findings: Sequence[Finding]) -> list[Question]:
    """A question for each paragraph that holds one of these findings."""
    statements, asked = judge.history.statements(path), _all_paragraphs(judge, path)
    reasons: dict[int, list[str]] = {}
    for finding in findings:
        reasons.setdefault(number_at(statements, finding.line), []).append(finding.message)
    return [asked[number]._replace(reason=_joined(reasons[number])) for number in sorted(reasons)]


def still_standing(judge: Judge, path: str, questions: Iterable[Question]) -> list[Question]:
    """Those whose paragraphs the page still has, at the lines where they now are. A reflow is no rewriting."""
    lines: dict[str, list[int]] = {}
    for paragraph in _all_paragraphs(judge, path):
        lines.setdefault(wording(paragraph.text), []).append(paragraph.line)
    standing = []
    for question in questions:
        if places := lines.get(wording(question.text)):
            standing.append(question._replace(line=min(places, key=lambda line: abs(line - question.line))))
    return standing


def wording(text: str) -> str:
    """A paragraph's text without white space, and without the marker that another item's arrival renumbers."""
    return "".join(re.sub(r"\A\s*(?:\d{1,9}[.)]|[-*+])\s", "", text).split())


def _all_paragraphs(judge: Judge, path: str) -> list[Question]:
    """A question with no reason for each of the page's statements."""
    lines = judge.workspace.text(path).split("\n")
    seen: Counter[str] = Counter()
    found = []
    for statement in judge.history.statements(path):
        digest = statement.digest
        seen[digest] += 1
        name = f"{digest}-{seen[digest]}" if seen[digest] > 1 else digest or "page"
        text = "\n".join(lines[max(statement.line - 1, 0) : statement.last_line]).strip()
        found.append(Question(name, path, statement.line, text, "", digest))
    return found


def _says_something(statement: Statement, text: str) -> bool:
    if statement.kind in ("fence", "code", "html", "math"):
        return True
    return statement.is_prose and not _SIGNPOST.fullmatch(_LINK.sub("", text))


def _joined(reasons: list[str]) -> str:
    """The evidence comes worst first, so what is left out matters least."""
    return "; ".join(shortened(list(dict.fromkeys(reasons)), _MAX_REASONS))
