"""Whether a sentence asserts what it names, or only denies it, recalls it, plans it or offers it as an example."""

import re
from functools import lru_cache
from typing import Literal

from linkgraph.markdown.paragraphs import Paragraph
from vault.claims.prose.sentences import CODE, Sentence, Setting
from vault.claims.prose.spelling import parts_of

# A "hedged" thing need not be in the repository, so only its history can prove it wrong. A "void" one is not claimed.
Tone = Literal["plain", "hedged", "void"]

_REACH = 160  # characters to each side of a thing in which a word can govern it

_OTHERS = rf"(?:[\s*_,/、(]|{CODE}|\b(?:or|and|nor)\b|[或和와과や])*+"  # the other things in a list with it
_GONE = r"(?:removed|deleted|dropped|renamed|replaced|retired|deprecated|superseded|obsolete|gone|moved|merged|split)"
_DENIED_BEFORE = (
    r"(?:\b(?:no|not|never|neither|without|\w++n['’]t|no longer|instead of|rather than|in place of|unlike|avoid)"
    r"(?:[\s*_]++(?!only\b|in\b|if\b|by\b|for\b|from\b|until\b|when\b)[a-z-]++){0,2}?"
    r"|\b(?:old|older|former|legacy|obsolete|deprecated|removed|deleted|dropped|retired|renamed|replaces|replaced|"
    r"replacing|supersedes|was|were|(?:renamed|moved|migrated?|migrating|extracted|split|ported) from)(?: the)?"
    r"|\b(?:not|instead of|rather than|old|former|legacy|obsolete|deprecated|removed)(?: [a-z-]++){1,4}(?= \()"
    r"|没有|不存在|不再\w{0,3}|不要\w{0,3}|而不是|而非|旧的?|舊的?|原来的|已?(?:删除|移除)了?|取代了?|기존의?|예전의?)"
    rf"{_OTHERS}\Z"
)
_DENIED_AFTER = (
    rf"{_OTHERS}(?:[a-z-]++[\s*]++){{0,3}}?(?:(?:was|were|ha(?:s|ve) been|got)(?: \w++)? {_GONE}|"
    r"(?:is|are|will be)(?: now)? (?:removed in|gone|deprecated|obsolete|no more)|no longer|used to(?= be| exist)|"
    r"(?:does|do|did)(?: not|n['’]t) (?:\w++ )?exist|(?:is|are)(?: not|n['’]t) (?:\w++ )?(?:supported|implemented|"
    r"available|used|defined|present|a thing)|never existed|became\b)"
    rf"|{_OTHERS}(?:removed|deprecated|deleted|legacy)\b"
    rf"|{_OTHERS}\s?\w{{0,6}}?\s?(?:已被?(?:删除|移除|废弃|弃用|重命名)|不存在|不再|[はが](?:削除|廃止|存在しな|"
    rf"存在しま|ありません)|"
    r"ではなく|の代わり|삭제되었|제거되었|없습니다|없다|더 이상|대신)"
)
_RETIRED = (
    rf"{_OTHERS}(?:[a-z-]++[\s*]++){{0,2}}?(?:is|are|was|were|ha(?:s|ve) been)(?: now)?[ *]++"
    r"(?:removed (?:in|from|as of) \S*\s?v?\d|deprecated|obsolete|no longer (?:available|needed|supported)|"
    r"not needed any ?more)"
)
_PAST = (
    r"\b(?:previously|formerly|originally|historically|at the time|back then|(?<!is )(?<!are )(?<!be )used to "
    r"(?:be|have|live|exist|use|call|take|return)|(?:earlier|older|previous|prior|past|first) (?:versions?|releases?|"
    r"builds|implementations?|designs?|drafts?)|the (?:original|old) (?:[\w-]++ )?(?:implementation|design)|"
    r"(?:before|until|prior to) (?:v|version )?\d++\.\d|"
    rf"(?:was|were|ha(?:s|ve) been) (?:\w++ )?(?:renamed|removed|deleted|replaced)|we {_GONE})\b"
    rf"|\A\W*?(?:added|changed|updated|fixed|implemented|refactored|replaced|removed|renamed) (?:{CODE}|an? |the )"
    r"|以前|此前|曾经|曾經|旧版|舊版|かつて|旧バージョン|이전에는|예전에|과거에"
)
_EXAMPLE = (
    r"\b(?:e\.g\b|eg\b|for (?:example|instance)|examples?:|(?:something|names?|files?|paths?|one) like|say\b|suppose|"
    r"imagine|hypothetical|your\b|named\b|called\b|name it|create\b|add an?\b|new file)"
    r"|例如|比如|譬如|示例|假设|你的|您的|例えば|たとえば|예를 들|예:|예시"
)
_UNREAL = (
    r"\b(?:would|could|might|will (?:be|add|have|get)|planned|propos(?:ed?|al)|todo|not yet|deferred|future|eventually|"
    r"someday|consider|had\b|legacy|deprecated|no longer|removed\b|renamed\b)|\betc\b|计划|計劃|将来|予定|예정|계획"
)
_PAST_HEADING = (
    r"\A\W*+(?:v?\d++\.\d++(?:\.\w++)?\W*+(?:\d{4}-|\Z)|\d{4}-\d\d-\d\d|(?:history|before|removed|deprecated|legacy|"
    r"old|"
    r"previous|rejected|completed|done)\b(?! (?:the|you|a|starting|committing|opening|submitting)\b))"
    r"|\b(?:change ?log|release notes|what'?s new|what changed|migrat\w++ (?:from|guide|to)|upgrad\w++ (?:from|guide|"
    r"to)|"
    r"breaking changes?|version history|historical|original (?:implementation|design|approach)|alternatives|"
    r"post-?mortem|deprecat(?:ed|ions)|removed\b)|\A(?:migration|migrating|upgrading)\Z|更新日志|变更记录|変更履歴|"
    r"변경 이력"
)
_UNREAL_HEADING = (
    r"\b(?:examples?|tutorial|future|roadmap|planned|proposed|proposals?|todo|ideas?|next steps|open questions|"
    r"recommendations?|not yet|backlog|adding|add an?|creating|writing an?|your)\b|示例|例子|计划|예제|예시"
)
_PAST_COLUMN = r"\A\W*+(?:old|before|previous(?:ly)?|former(?:ly)?|legacy|deprecated|removed|original|was)\b|\A旧"
_GONE_CELL = rf"\A\W*+{_GONE}\W*+\Z"
_OLD_SAMPLE = r"\b(?:before|old|previously|instead of|wrong|bad|incorrect|don['’]t|deprecated|legacy|removed)\b|❌"


def tone_of_sentence(sentence: Sentence) -> Tone:
    """The tone that holds for everything in a sentence."""
    around = _tone_of_setting(sentence.setting)
    if around == "void" or (sentence.is_sample and _is_old_sample(sentence)):
        return "void"
    if sentence.is_sample:
        return "hedged"
    if _says(_PAST, sentence.prose):
        return "void"
    return "hedged" if _says(_UNREAL, sentence.prose) else around


def tone_at(sentence: Sentence, start: int, end: int) -> Tone:
    """The tone that the words beside one thing give it."""
    if sentence.is_sample:
        return "plain"
    if _is_in_the_past_of_a_table(sentence.paragraph, start):
        return "void"
    before, after = sentence.between(start - _REACH, start), sentence.between(end, end + _REACH)
    if _says(_DENIED_BEFORE, _last_words(before)) or re.match(_DENIED_AFTER, after, re.IGNORECASE):
        return "void"
    return "hedged" if _says(_EXAMPLE, before) else "plain"


def retired_names(sentence: Sentence) -> list[str]:
    """The names that a sentence says belong to older versions. The rest of its page may then go on to describe them."""
    names = (name for name in sentence.names if re.match(_RETIRED, sentence.between(name.end, name.end + _REACH)))
    return [parts_of(name.chain)[-1] for name in names]


def _is_in_the_past_of_a_table(row: Paragraph, start: int) -> bool:
    """Whether a place is in a column such as "Before", or in a row that is marked as "Removed"."""
    return any(
        _says(_GONE_CELL, cell.text) or (cell.start <= start < cell.end and _says(_PAST_COLUMN, header))
        for header, cell in zip(row.header, row.cells, strict=False)
    )


def _last_words(before: str) -> str:
    """Shortened, so that a pattern that has to reach the end need not be tried at many places."""
    return re.sub(f"{CODE}+", CODE, before)[-60:]


@lru_cache(64)
def _tone_of_setting(setting: Setting) -> Tone:
    sections = setting.sections
    if any(_says(_PAST_HEADING, heading) for heading in sections) or _says(_PAST, setting.introduction):
        return "void"
    if any(_says(_UNREAL_HEADING, heading) for heading in sections) or _says(_EXAMPLE, setting.introduction):
        return "hedged"
    return "plain"


def _is_old_sample(sentence: Sentence) -> bool:
    remarks = re.findall(r"^\s*+(?://|\#|--|/\*) ?(.{0,24})", sentence.text, re.MULTILINE)
    is_marked = any(re.match(rf"\W*?(?:{_OLD_SAMPLE})", remark, re.IGNORECASE) for remark in remarks)
    return is_marked or sentence.paragraph.language == "diff" or _says(_OLD_SAMPLE, sentence.setting.introduction[-30:])


def _says(expression: str, text: str) -> bool:
    """The patterns are in small letters, since a search that ignores case takes twice as long."""
    return bool(text) and re.search(expression, text.lower()) is not None
