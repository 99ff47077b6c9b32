"""The questions of one try of a step, the agent's answers, and the stamps that those earn."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from linkgraph.conventions import is_index, is_topic
from linkgraph.errors import Refusal
from linkgraph.rules.rule import Finding
from vault.agent.adapters.interface import Agent
from vault.freshness.judge import Judge
from vault.freshness.stamps.answers import (
    Answer,
    Quote,
    Settlement,
    TextOf,
    Unsettled,
    quote_fault,
    read_answers,
    settle,
    source_text,
)
from vault.freshness.stamps.grounding import Contents, ground
from vault.freshness.stamps.questions import GENERAL, Question, questions_about, questions_from, still_standing, wording
from vault.freshness.stamps.stamp import Checker
from vault.runs.record.exchanges import Exchange
from vault.runs.record.run import Doubt
from vault.runs.steps.review import Problem, Review, review, with_stamps_restored
from vault.runs.steps.step import Step, Written
from vault.runs.steps.step_folder import Places
from vault.runs.workbench import Workbench

_MAX_ASKINGS = 2  # of one question


class Result(NamedTuple):
    """What would come of a step if it ended now, and what is still worth asking of the agent."""

    contents: Contents  # the pages, with their stamps
    unsure: dict[str, list[Doubt]]  # for each page that was weighed, the paragraphs that are not settled
    exchanges: list[Exchange]
    review: Review
    open_questions: list[Question]


def opening_questions(judge: Judge, step: Step) -> list[Question]:
    pages = [path for path in step.vouched if path in judge.graph.paths]
    return [item for path in pages for item in questions_about(judge, path, everything=step.questions_everything)]


class Inquiry:
    """Follows one try from its first prompt through its repairs. `questions` are those that the agent has now."""

    def __init__(self, bench: Workbench, step: Step, places: Places) -> None:
        self._bench = bench
        self._step = step
        self._places = places
        self._opening = opening_questions(bench.judge(), step)
        self._askings: Counter[str] = Counter()
        self._answers: list[Answer] = []
        self._is_answering = False  # as against a program that knows nothing of questions
        self._unreadable: list[Problem] = []
        self._agent = ""
        self.questions = self._opening

    def hear(self, agent: Agent, answers_file: bytes | None) -> None:
        """Take in how one start of the agent ended. A new answer replaces those to the same question."""
        self._askings.update({question.id for question in self.questions})
        self._is_answering |= answers_file is not None or agent.must_answer
        self._agent, self._unreadable = agent.name, []
        try:
            new = read_answers(answers_file) if answers_file is not None else []
        except Refusal as refusal:
            self._unreadable = [Problem(refusal.message, refusal.hint or "")]
            return
        replaced = {answer.id for answer in new}
        self._answers = [*(answer for answer in self._answers if answer.id not in replaced), *map(self._local, new)]

    def _local(self, answer: Answer) -> Answer:
        """An agent may give a file by its whole path, as it read it."""
        draft, source = self._places

        def local(path: str) -> str:
            return (path.removeprefix(f"{draft}/") if self._step.quotes_pages else path).removeprefix(f"{source}/")

        return answer._replace(quotes=tuple(Quote(local(path), text) for path, text in answer.quotes))

    def problems(self, result: Result) -> list[Problem]:
        """What a repair is to mend. Answers that cannot be read matter only while a question is open."""
        return [*result.review.problems, *(self._unreadable if result.open_questions else ())]

    def weigh(self, harvested: Written) -> Result:
        """Review and stamp the pages as the agent has left them."""
        old = self._bench.judge()
        written = with_stamps_restored(old.workspace, harvested)
        new = self._bench.judge(written)
        vouched = [path for path in self._step.vouched if path in new.graph.paths]
        found = review(old, new, written.keys(), vouched)
        result = Result(dict(written), {}, [], found, [])
        for path in dict.fromkeys([*vouched, *written]) if not found.barriers else ():
            flaws = [finding for finding in found.flaws if finding.path == path]
            self._weigh_page(result, old, new, path, flaws, is_changed=path in written and _is_reworded(old, new, path))
        return result

    def _weigh_page(
        self, result: Result, old: Judge, new: Judge, path: str, flaws: list[Finding], is_changed: bool
    ) -> None:
        opening = [question for question in self._opening if question.page == path]
        if self._step.quotes_pages and not (is_changed or self._is_answering or new.verdicts([path])[path].drifted):
            return  # the chapter goes on lagging behind its pages, and nothing else is held against it
        # A program that gives no answers vouches for a page by changing it.
        binding = opening if self._is_answering or not is_changed else []
        if opening and _mends_citation(old, new, path):
            binding = [question for question in binding if not question.reason.startswith(GENERAL)]
        text_of = self._quotable(new)
        settlement = settle(new, path, binding, self._answers, text_of)
        skipped = self._not_asked(old, new, path)
        flawed = [Unsettled(item, "the agent did not mend it", True) for item in questions_from(new, path, flaws)]
        known = {item.question.id for item in flawed}
        others = [item for item in settlement.unsettled if item.question.id not in known]
        unsettled = [*flawed, *(item for item in others if item.question.digest not in skipped)]
        settlement = settlement._replace(unsettled=sorted(unsettled, key=lambda item: item.question.line))
        result.open_questions.extend(self._worth_asking(settlement))
        result.exchanges.extend(self._exchanges(new, opening, settlement, text_of))
        if not (is_changed or opening or unsettled):
            return
        result.unsure[path] = [_doubt(item) for item in settlement.unsettled]
        if is_changed or self._is_answering:
            self._stamp(result, new, path, settlement.unsure, skipped, is_changed)

    def _stamp(
        self, result: Result, judge: Judge, path: str, unsure: Collection[str], skipped: set[str], is_changed: bool
    ) -> None:
        verifies = self._step.questions_everything and self._is_answering
        checker = Checker("verifier" if verifies else "writer", self._agent)
        run = self._bench.run
        commit = run.since if run.staged else run.commit  # no other clone will have the commit of an index
        try:
            result.contents.update(ground(judge, path, checker, skipped=skipped, unsure=unsure, commit=commit) or {})
        except Refusal as refusal:
            if is_changed:
                result.review.barriers.append(Problem(refusal.message, refusal.hint or ""))
            elif not unsure:
                result.unsure[path].append(Doubt(1, refusal.message, "it cannot be stamped"))

    def _not_asked(self, old: Judge, new: Judge, path: str) -> set[str]:
        """The paragraphs that were in doubt in a page which the step may edit but is not to vouch for, as an index."""
        if path in self._step.vouched or path not in old.graph.paths:
            return set()
        return {question.digest for question in still_standing(new, path, questions_about(old, path))}

    def _worth_asking(self, settlement: Settlement) -> Iterator[Question]:
        if self._askings and not self._is_answering:
            return
        for question, why, is_final in settlement.unsettled:
            if not is_final and self._askings[question.id] < _MAX_ASKINGS:
                was_asked = question.id in self._askings
                yield (
                    question._replace(reason=f"{question.reason}; asked again, since {why}") if was_asked else question
                )

    def _exchanges(
        self, judge: Judge, opening: list[Question], settlement: Settlement, text_of: TextOf
    ) -> Iterator[Exchange]:
        for question, quotes in settlement.confirmed:
            yield Exchange(question.page, question.text, question.reason, "confirmed", list(quotes))
        for question, why, _ in settlement.unsettled:
            yield Exchange(question.page, question.text, question.reason, "unsure", why=why)
        kept = {item.id for item in still_standing(judge, opening[0].page, opening)} if opening else set()
        for question in opening:
            if question.id not in kept:
                given = (quote for answer in self._answers if answer.id == question.id for quote in answer.quotes)
                valid = [quote for quote in given if not quote_fault(quote, text_of)]
                yield Exchange(question.page, question.text, question.reason, "rewritten", valid)

    def _quotable(self, judge: Judge) -> TextOf:
        in_source = source_text(judge.source)

        def text_of(path: str) -> str | None:
            if self._step.quotes_pages and path in judge.graph.paths and (is_topic(path) or is_index(path)):
                return judge.workspace.text(path)
            return in_source(path)

        return text_of


def _is_reworded(old: Judge, new: Judge, path: str) -> bool:
    """A change to white space alone leaves a page as it was."""
    return path not in old.graph.paths or wording(old.workspace.text(path)) != wording(new.workspace.text(path))


def _mends_citation(old: Judge, new: Judge, path: str) -> bool:
    """Whether a broken citation is gone, which is all that the page as a whole was asked about."""
    broken = {cited.citation for cited in old.verdicts([path])[path].citations if cited.status == "broken"}
    return bool(broken) and broken.isdisjoint(subject.citation.text for subject in new.subjects.of(path))


def _doubt(unsettled: Unsettled) -> Doubt:
    return Doubt(unsettled.question.line, unsettled.question.reason, unsettled.why)
