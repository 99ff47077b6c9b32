"""Which name a sentence gives which value."""

import re
from collections.abc import Iterator
from typing import Literal as OneOf
from typing import NamedTuple

from vault.claims.prose.literals import Literal, is_literal, literals_in, value_at
from vault.claims.prose.sentences import CODE, NameSpan, Sentence
from vault.claims.prose.spelling import CHAIN, is_constant, parts_of

# A "default" is called one. An "equation" sets a name beside a value. "Near" ones only share a sentence.
# A "setting" is written as a shell would set a variable, so it need not be the default.
Form = OneOf["default", "equation", "setting", "near"]

_MAX_PAIRS = 24  # of names and values that only share a sentence

_DEFAULT_IS = (
    r"(?i:\bdefault(?:s|ing|ed)?(?: value)?\b[*_]*+(?: (?:to|is|of|are)\b|[ *_]*+[:=][*_]*+)?|"
    rf"\bdefault (?:value )?(?:of |for )?{CODE}++ (?:value )?is\b)"
    r"|(?:默认|默認|預設|缺省|デフォルト|既定|기본)(?:值|値|값)?[*_]*+ ?(?:为|為|是|では|は|은|는|으로|[:：])?[*_]*+"
)
_BY_DEFAULT = rf"{CODE}*+ by default\b"
_IS = r"(?:(?:is|are)(?: currently| set to)?|of|=|:|[(（](?:currently |= ?)?|为|為|是|は|는|은|：|\|)"
_IS_NAMED = r"(?:[a-z]++ ){0,2}?[(（]"
_ASSIGNMENT = (
    rf"(?:(?:pub|export|const|static|final|let|var) |\[[\w.-]++\][. ])*+(?P<name>{CHAIN})"
    r"(?:: [\w&<>]++)? ?(?:=|: ) ?(?P<value>.+?);?"
)
_CONSTANT = r"^[ \t]*+(?:[\w()]++ )*?(?P<name>[A-Z][A-Z\d]*+_[A-Z\d_]++)(?:: [\w&<>]++)? = (?P<value>[^;#/\n]*[^;#/\s])"
_INSTRUCTS = (
    r"(?i:\b(?:set|sets|setting|pass|passes|passing|use|using|with|when|if|unless|specify|try|add)\b)|设置|設定|설정"
)
_DEFAULTS_ARE = r"(?i)\bdefault (?:config\w*|settings?)\b[^.;]{0,30}\b(?:with|sets|uses|has)\b"
_MARKED_DEFAULT = rf"{CODE}*+ ?\((?:the )?default\b(?! *(?:[:=]|is\b|to\b|value\b|[\d{CODE}]))"
_DEFAULT_COLUMN = r"(?i:\W*defaults?(?: value)?\W*)|\W*(?:默认|預設|デフォルト|既定|기본).{0,2}\W*"
_VALUE_COLUMN = r"(?i:\W*(?:value|limit)\W*)|\W*(?:值|値|값)\W*"


class Stated(NamedTuple):
    chain: str
    value: Literal
    form: Form
    start: int  # of the name, or of the value if the name is in a heading


def stated_values(sentence: Sentence) -> list[Stated]:
    """Each pair of a name and a value once, in the firmest form that it has."""
    if sentence.is_sample:
        return list(_constants(sentence))
    if not sentence.spans and not re.search(_DEFAULT_IS, sentence.prose):
        return []
    literals = literals_in(sentence)
    names = [name for name in sentence.names if not is_literal(name.chain)]
    firm = [*_in_columns(sentence, names, literals), *_defaults(sentence, names, literals), *_assignments(sentence)]
    firm += _equations(sentence, names, literals)
    found: dict[tuple[str, int], Stated] = {}
    for stated in firm:
        found.setdefault((stated.chain, stated.value.start), stated)
    taken = {stated.value.start for stated in firm if stated.form == "default"}
    free = [literal for literal in literals if literal.is_telling and literal.start not in taken]
    for name, literal in [(name, literal) for name in names for literal in free][:_MAX_PAIRS]:
        found.setdefault((name.chain, literal.start), Stated(name.chain, literal, "near", name.start))
    return list(found.values())


def _constants(sample: Sentence) -> Iterator[Stated]:
    for found in re.finditer(_CONSTANT, sample.text, re.MULTILINE) if " = " in sample.text else ():
        value = Literal(found["value"], *(sample.start + offset for offset in found.span("value")))
        yield Stated(found["name"], value, "near", sample.start + found.start("name"))


def _in_columns(sentence: Sentence, names: list[NameSpan], literals: list[Literal]) -> Iterator[Stated]:
    row = sentence.paragraph
    if row.kind != "row" or not row.cells:
        return
    subjects = [name for name in names if name.end <= row.cells[0].end]
    plain = re.fullmatch(rf"\**({CHAIN})\**", row.cells[0].text)
    for header, cell in zip(row.header[1:], row.cells[1:], strict=False):
        is_default = re.fullmatch(_DEFAULT_COLUMN, header) is not None
        value = value_at(sentence, cell.start, literals) if is_default or re.fullmatch(_VALUE_COLUMN, header) else None
        if value is None or value.end > cell.end or re.search(rf"\d|{CODE}", sentence.between(value.end + 1, cell.end)):
            continue
        form: Form = "default" if is_default else "equation"
        yield from (Stated(name.chain, value, form, name.start) for name in subjects[-1:])
        if plain:
            yield Stated(plain[1], value, form, row.cells[0].start)


def _defaults(sentence: Sentence, names: list[NameSpan], literals: list[Literal]) -> Iterator[Stated]:
    for marker in re.finditer(_DEFAULT_IS, sentence.prose):
        start, end = (sentence.start + offset for offset in marker.span())
        value = value_at(sentence, end, literals)
        if value and (subject := _subject(sentence, [name for name in names if name.end < value.start], start)):
            chain, place = subject
            yield Stated(chain, value, "default", value.start if place is None else place)
    for value in literals:
        earlier = [name for name in names if name.end < value.start]
        is_default = re.match(_BY_DEFAULT, sentence.between(value.end, sentence.end))
        is_marked = re.match(_MARKED_DEFAULT, sentence.between(value.end, sentence.end))
        if is_default and earlier and re.fullmatch(_IS, sentence.gap(earlier[-1].end, value.start)):
            yield Stated(earlier[-1].chain, value, "default", earlier[-1].start)
        elif is_marked and len(earlier) <= 1 and (subject := _subject(sentence, earlier, value.start)):
            chain, place = subject
            yield Stated(chain, value, "default", value.start if place is None else place)


def _subject(sentence: Sentence, earlier: list[NameSpan], marker: int) -> tuple[str, int | None] | None:
    """What has the default: the name just before the word, or else the one that opens the item or the section."""
    paragraph = sentence.paragraph
    lead = re.match(
        rf"[*_]*+`(?:-\w, )?(?:--|\.)?({CHAIN}(?:-[a-z\d]++)*+)(?:\??:[^`]*| [<A-Z][^`]*)?`",
        paragraph.text.lstrip("| "),
    )
    has_lead = lead is not None and paragraph.kind in ("item", "row", "text")
    if earlier:
        gap = sentence.gap(earlier[-1].end, marker)
        is_type = has_lead and len(earlier) > 1 and not re.search(r"[a-z]", sentence.between(earlier[0].end, marker))
        if len(gap.split()) <= 2 and not is_type and not re.search(r"[.;,]\s*\w", gap):
            is_listed = len(earlier) > 1 and sentence.gap(earlier[-2].end, earlier[-1].start) in (
                "and",
                "/",
                "or",
                ", and",
            )
            return None if is_listed else (earlier[-1].chain, earlier[-1].start)
    if lead and has_lead and (paragraph.kind != "text" or len(earlier) <= 1):
        return lead[1], None
    heading = re.match(rf"[`*]*+(?:--)?({CHAIN}(?:-[a-z\d]++)*+)[`*]*+(?: *[<{{].*)?\Z", paragraph.section)
    opens = not sentence.between(sentence.start, marker).strip("*_ ").removeprefix("The").strip()
    return (heading[1], None) if heading and opens and paragraph.depth <= 1 and not earlier else None


def _assignments(sentence: Sentence) -> Iterator[Stated]:
    row = sentence.paragraph
    for span in sentence.spans:
        found = re.fullmatch(_ASSIGNMENT, span.text)
        if found is None or not is_literal(found["value"]):
            continue
        value = Literal(found["value"], *(span.start + offset for offset in found.span("value")))
        columns = zip(row.header, row.cells, strict=False)
        column = next((header for header, cell in columns if cell.start <= span.start < cell.end), "")
        before = sentence.between(span.start - 40, span.start)
        if re.fullmatch(_DEFAULT_COLUMN, column) or re.search(rf"(?:{_DEFAULT_IS}) *{CODE}\Z", before):
            yield Stated(found["name"], value, "default", span.start)
        elif not re.search(_INSTRUCTS, before) or re.search(
            _DEFAULTS_ARE, sentence.between(sentence.start, span.start)
        ):
            is_setting = is_constant(found["name"]) and span.text.startswith(found["name"] + "=")
            yield Stated(found["name"], value, "setting" if is_setting else "equation", span.start)


def _equations(sentence: Sentence, names: list[NameSpan], literals: list[Literal]) -> Iterator[Stated]:
    """ "`LIMIT` is 5", "`LIMIT` (5)" and "5 retries (`LIMIT`)"."""
    for name in names:
        if not is_constant(parts_of(name.chain)[-1]) or re.search(
            _INSTRUCTS, sentence.between(name.start - 25, name.start)
        ):
            continue
        for value in literals:
            follows = value.start > name.end and re.fullmatch(_IS, sentence.gap(name.end, value.start))
            leads = value.end < name.start and re.fullmatch(_IS_NAMED, sentence.gap(value.end, name.start))
            if (follows or leads) and CODE not in sentence.between(
                min(name.end, value.end) + 1, max(name.start, value.start) - 1
            ):
                yield Stated(name.chain, value, "equation", name.start)
