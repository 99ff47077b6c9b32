"""One step of a run, as a kind of run describes it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

Written = Mapping[str, bytes]  # the pages that an agent wrote, by path


class Excerpt(NamedTuple):
    """A part of a prompt that does not fit. The agent gets the `rest` as a file."""

    shown: str
    rest: str


Values = Mapping[str, str | Excerpt]


@dataclass(frozen=True)
class Step:
    """What an agent is asked, what it may write, and what its answer must hold."""

    name: str  # in the journal
    kind: str  # what the agent finds in GROUNDVAULT_STEP
    prompt: str  # the name of a file in prompts/
    values: Callable[[], Values]  # for the prompt, worked out when the step starts
    may_write: Callable[[str], bool]
    lacking: Callable[[Written], str | None] = lambda written: None  # what the answer still needs, if anything
    finished: Callable[[str], None] = lambda said: None  # called just before the step is journalled
    vouched: Collection[str] = ()  # pages whose doubted paragraphs the agent is asked about
    page: str | None = None
    reads_source: bool = True
    instructions: str = ""  # a workflow's own prompt
    questions_everything: bool = False  # the agent is asked about each paragraph, and stamps as a verifier
    quotes_pages: bool = False  # a quote from a page counts, since a chapter says only what its pages say
