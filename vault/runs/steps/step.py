"""One step of a run, as a kind of run describes it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

Written = Mapping[str, bytes]  # the pages that an agent wrote, by path


@dataclass(frozen=True)
class Step:
    """What an agent is asked, what it may write, and what its answer must hold."""

    name: str  # in the journal
    kind: str  # what the agent finds in GROUNDVAULT_STEP
    prompt: str  # the name of a file in prompts/
    values: Callable[[], dict[str, str]]  # for the prompt, worked out when the step starts
    may_write: Callable[[str], bool]
    lacking: Callable[[Written], str | None] = lambda written: None  # what the answer still needs, if anything
    finished: Callable[[str], None] = lambda said: None  # called just before the step is journalled
    vouched: Collection[str] = ()  # pages that are stamped even if the agent leaves them alone
    page: str | None = None
    reads_source: bool = True
