"""An agent's answers, and which of them count. A quote proves that it looked, not that it reasoned well."""

import json
import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from linkgraph.errors import Refusal
from linkgraph.page import decode
from vault.freshness.judge import Judge
from vault.freshness.stamps.questions import Question, findings_in, questions_from, still_standing, wording
from vault.git.errors import MissingObject
from vault.source.source import Source

MAX_ANSWERS_BYTES = 4 << 20
FORM = '{"answers": [{"id": "…", "verdict": "true", "path": "src/a.py", "quote": "…"}]}'

_IDEOGRAPH = "\u3040-\u9fff"  # written with no spaces between words
_TOKEN = re.compile(rf"(?P<word>[{_IDEOGRAPH}]|\w(?:\.?[^\W{_IDEOGRAPH}])*+)|[^\w\s]++")
_FEWEST_TOKENS = 3
_FEWEST_WORDS = 2

TextOf = Callable[[str], str | None]  # the text of a file that may be quoted, or None for any other path


class Quote(NamedTuple):
    path: str
    text: str


class Answer(NamedTuple):
    """`is_true` is False for "unsure". The first quote must hold, and the others are further evidence."""

    id: str
    is_true: bool
    quotes: tuple[Quote, ...] = ()
    note: str = ""


class Confirmed(NamedTuple):
    """A question that was answered `true`, with those of its quotes that hold."""

    question: Question
    quotes: tuple[Quote, ...]


class Unsettled(NamedTuple):
    """A paragraph that may not be stamped. `is_final` if the agent said "unsure", so that asking again is a waste."""

    question: Question
    why: str
    is_final: bool = False


class Settlement(NamedTuple):
    """What became of the questions about one page. One whose paragraph was rewritten or removed is in neither list."""

    confirmed: list[Confirmed]
    unsettled: list[Unsettled]

    @property
    def unsure(self) -> frozenset[str]:
        """What to give `ground` as its `unsure`."""
        return frozenset(item.question.digest for item in self.unsettled)


def read_answers(data: bytes) -> list[Answer]:
    """The answers in a file. Raises `Refusal`."""
    if len(data) > MAX_ANSWERS_BYTES:
        raise Refusal(f"the answers are over {MAX_ANSWERS_BYTES:,} bytes", "quote only a few lines for each")
    try:
        text = data.decode(json.detect_encoding(data), errors="replace")
        document = json.loads(text, strict=False)  # a model may leave a line break in a quote as it is
    except (ValueError, RecursionError) as error:
        raise Refusal(f"the answers are not JSON: {error}", f"write them as {FORM}") from error
    return answers_from(document.get("answers") if isinstance(document, dict) else document)


def answers_from(items: object) -> list[Answer]:
    """The answers in a list of JSON objects. Raises `Refusal`."""
    items = [items] if isinstance(items, dict) else items
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise Refusal("`answers` is not a list of objects", f"write them as {FORM}")
    return [_answer(item) for item in items]


def _answer(fields: dict[str, object]) -> Answer:
    more = fields.get("evidence")
    further = [item for item in (more if isinstance(more, list) else [more]) if isinstance(item, dict)]
    quotes = tuple(Quote(_text(item.get("path")), _text(item.get("quote"))) for item in [fields, *further])
    is_true = str(fields.get("verdict")).strip().lower() == "true"
    return Answer(str(fields.get("id")).strip(), is_true, quotes, _text(fields.get("note")))


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def settle(
    judge: Judge, path: str, questions: Iterable[Question], answers: Sequence[Answer], text_of: TextOf | None = None
) -> Settlement:
    """Weigh the answers against the page and the code as `judge` has them, which is after the agent's edits.

    A paragraph with a warning from `vault check` needs an answer even if it was not asked about, and no answer settles
    an error. `text_of` says which files may be quoted, if not those of the source.
    """
    text_of = text_of or source_text(judge.source)
    findings = findings_in(judge, path)
    errors = questions_from(judge, path, [item for item in findings if item.severity == "error"])
    disproved = {wording(item.text) for item in errors}
    standing = [item for item in still_standing(judge, path, questions) if wording(item.text) not in disproved]
    known = disproved | {wording(item.text) for item in standing}
    standing += [item for item in questions_from(judge, path, findings) if wording(item.text) not in known]
    given: dict[str, list[Answer]] = {}
    for answer in answers:
        given.setdefault(answer.id, []).append(answer)
    settlement = Settlement([], [Unsettled(item, "`vault check` disproves it") for item in errors])
    for question in standing:
        outcome = _weighed(question, given.get(question.id, []), text_of)
        if isinstance(outcome, Confirmed):
            settlement.confirmed.append(outcome)
        else:
            settlement.unsettled.append(outcome)
    settlement.unsettled.sort(key=lambda item: item.question.line)
    return settlement


def _weighed(question: Question, answers: list[Answer], text_of: TextOf) -> Confirmed | Unsettled:
    if not answers:
        return Unsettled(question, "it has no answer")
    if doubt := next((answer for answer in answers if not answer.is_true), None):
        return Unsettled(question, f"the agent is unsure: {doubt.note}" if doubt.note else "the agent is unsure", True)
    faults = [quote_fault(answer.quotes[0] if answer.quotes else Quote("", ""), text_of) for answer in answers]
    if all(faults):
        return Unsettled(question, faults[0] or "")
    quotes = (quote for answer in answers for quote in answer.quotes if not quote_fault(quote, text_of))
    return Confirmed(question, tuple(dict.fromkeys(quotes)))


def quote_fault(quote: Quote, text_of: TextOf) -> str | None:
    """Why a quote does not count, if it does not."""
    if not quote.path or not quote.text:
        return "its answer lacks a `path` or a `quote`"
    tokens = list(_TOKEN.finditer(quote.text))
    if len(tokens) < _FEWEST_TOKENS or sum(bool(token["word"]) for token in tokens) < _FEWEST_WORDS:
        return "its quote is too short to show anything"
    text = text_of(quote.path)
    if text is None:
        return f"its quote is from {quote.path}, which is no file of the source"
    return None if "".join(quote.text.split()) in "".join(text.split()) else f"its quote is not in {quote.path}"


def source_text(source: Source) -> TextOf:
    """Reads the source's files, but not the vault's own pages, which prove nothing. A path may end in line numbers."""

    def text_of(written: str) -> str | None:
        path = written
        if path not in source.tree.entries:
            path = re.sub(r"(?::|#L)\d[\dL:-]*\Z", "", written.replace("\\", "/"))
            path = posixpath.normpath(path.removeprefix(source.repository.root.as_posix() + "/"))
        if path not in source.tree.entries or source.in_vault(path):
            return None
        try:
            return decode(source.read(path, source.tree.ids([path])[path]))
        except MissingObject:
            return None

    return text_of
