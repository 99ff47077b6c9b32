"""Telling a record of the past or a plan, which describes the code of its day, from a page about the code as it is."""

import re

from linkgraph.conventions import LOG, declares_sources
from linkgraph.page import Page

_KINDS = (
    r"change-?logs?|changes|changesets?|history|news|releases|release-notes?|whats-?new|"
    r"(?:migrat(?:e|ion|ing)s?|upgrad(?:e|ing))-(?:guides?|(?:from|to)\b[^/]*|v?\d\w*)|upgrad(?:e|ing)|adrs?|decisions?|rfcs?|proposals?|"
    r"[kp]eps?|rfds?|enhancements|plans?|planning|roadmap|backlog|todos?|"
    r"post-?mortems?|retrospectives?|archived?|archives|blog|posts|journal|worklog|devlog|deprecated|versioned-docs"
)
_LAST_WORDS = r"audit|review|report|notes|log|summary|analysis|investigation|research|progress|status|handoff|prd"
_NAMED_AS_RECORD = (
    rf"(?:^|[/-])(?:{_KINDS})(?:/|-?v?[\d.x]*$)|(?:^|/)(?:change-?log|adr|rfc|plan|audit|migrating|upgrading)-"
    rf"|(?<!code)-(?:{_LAST_WORDS})$|(?:^|[/-])migrat(?:ion|ing|e)$|/(?:migration|research|reviews|audits|reports)/"
    r"|(?:^|/)specs/|(?:^|/)designs?/(?:\d{3,4}-|drafts?/)"
)
_DATED = r"(?<!\d)(?:19|20)\d\d(?:[-_./]?[01]\d[-_./]?[0-3]\d|-[01]\d)(?!\d)|(?:^|/)v?\d+\.\d+[\d.x]*(?:/|$)"
_TITLED_AS_RECORD = (
    r"\b(?:change ?log|release notes|(?:migration|upgrade) guide|(?:migrating|upgrading) (?:from|to)|post-?mortem|"
    r"(?:implementation|refactor\w*|migration|action|project|cleanup) plan|decision record|implementation summary|"
    r"(?:bug|decision|discovery|progress|session|work) log)\b|\((?:historical|archived|obsolete)\)"
    r"|\A\W*(?:adr|rfc)\b|\A\W*(?:plan|proposal|design)\s*:|更新日志|変更履歴|변경 이력"
)
_HEADER_LINE = (
    r"^[\s>*_|-]*+(?:date|status|authors?|created|deciders|日期|状态|作者|日付|ステータス|날짜|상태|작성자)[*_ ]*+"
    r"[:：|]"
    r"|^\#{2,3} (?:implementation )?status\s*(?::|$)"
)
_SAYS_IT_IS_OLD = (
    r"\b(?:th(?:is|ese) (?:\w++ )?(?:page|doc|document|guide|feature|api|module|package|design)s?(?: \w++){0,3}? "
    r"(?:deprecated|removed|obsolete|outdated|out of date|superseded|archived|no longer (?:maintained|accurate))|"
    r"(?:for|as an?) historical (?:reference|purposes|context|record)|only (?:relevant|applies) (?:for|to) older)\b"
)
# One such heading may stand in any page. Several make it a plan, a proposal or a report of a day's findings.
_HEADINGS_OF_A_PLAN = (
    r"\bpropos(?:ed|als?)\b",
    r"\b(?:implementation|migration|action|rollout|rollback|test(?:ing)?) (?:plan|priority|phases|roadmap|checklist)\b",
    r"\b(?:success|acceptance) (?:criteria|metrics)\b",
    r"\bcurrent (?:state|situation|problems?|issues)\b|\bproblem statement\b|\broot cause\b",
    r"\bexecutive summary\b",
    r"\b(?:timeline|milestones|effort|deliverables)\W*\Z",
    r"\b(?:open questions|alternatives considered|risks? (?:and|&|assessment|mitigation))",
    r"\b(?:files (?:changed|modified|to (?:change|modify|create))|changes made|lessons learned)\b",
)
_OPENING_LINES = 12
_PINNED = (
    r"\b(?:lines?|references?|locations?|citations?)\b[^.\n]{0,80}\b(?:refer|as of|at|from|against|relative to|"
    r"pinned)\b"
    r"[^.\n]{0,40}(?:\b(?:commit|revision|tag|version)\b[^.\n]{0,6}[\da-f]{7}|\b(?=[a-f]*\d)[\da-f]{7,40}\b|\bv\d+\.\d"
    r"|\b(?:that|this|the above|the same) (?:commit|revision)\b)"
)


def is_record(path: str, page: Page, text: str) -> bool:
    """Whether a page is a log, a changelog, a decision record, a plan or a migration guide, or says that it is old.

    A page that cites source means to stay true, so its name alone does not make it one: it may be about `history.py`.
    """
    opening = [line for line in text.split("\n")[page.body_line - 1 :] if line.strip()]
    if path.rpartition("/")[2].lower() == LOG or _opens_with_header(opening[:_OPENING_LINES]):
        return True
    if declares_sources(page):
        return False
    name = re.sub(r"[_ .]+(?!\d)|_|(?<=[a-z])(?=[A-Z])", "-", path.rpartition(".")[0]).lower()
    is_named_so = re.search(_NAMED_AS_RECORD, name) or re.search(_DATED, name)
    return bool(is_named_so or re.search(_TITLED_AS_RECORD, page.title or "", re.IGNORECASE)) or _is_plan(page)


def pins_its_lines(text: str) -> bool:
    """Whether a page says that its line numbers are those of some commit."""
    return re.search(_PINNED, text, re.IGNORECASE) is not None


def _is_plan(page: Page) -> bool:
    headings = [heading.lower() for _, heading, _ in page.headings]
    return sum(any(re.search(sort, heading) for heading in headings) for sort in _HEADINGS_OF_A_PLAN) > 1


def _opens_with_header(lines: list[str]) -> bool:
    for line in lines:
        if re.match(_HEADER_LINE, line, re.IGNORECASE) or re.search(_SAYS_IT_IS_OLD, line.lower().replace("*", "")):
            return True
        if line.startswith(("```", "~~~", "## ")):
            break
    return False
