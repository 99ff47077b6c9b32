"""What a kind of claim is, and what it reports."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from linkgraph.edit.byte_edits import Edit
from linkgraph.page import Page
from linkgraph.rules.rule import Severity

if TYPE_CHECKING:
    from vault.claims.code.witness import Witness
    from vault.claims.prose.sentences import Sentence
    from vault.claims.scene import Scene


class Said(NamedTuple):
    """A claim, as its kind finds it. `start` and `end` are offsets into the page."""

    subject: str  # what it is about, in the page's own words
    start: int
    end: int
    words: tuple[str, ...]  # only a file that holds one of these, or has it in its path, can affect it
    detail: Any = None  # whatever else the kind needs: built-in types and named tuples


class Claim(NamedTuple):
    """What was `Said`, with its kind, its place and its tone."""

    kind: str
    subject: str
    start: int
    end: int
    words: tuple[str, ...]
    detail: Any
    line: int
    column: int
    around: tuple[int, int]  # its sentence
    hedged: bool  # it may be an example or a plan, so only its history can prove it wrong


class Fault(NamedTuple):
    """What is wrong with a claim. An error is proved, a warning is a doubt, and a note is a slight inexactness."""

    severity: Severity
    message: str
    hint: str
    file: str | None = None  # the source file that the proof rests on
    line: int | None = None
    definition: str | None = None
    commit: str | None = None  # that made the claim false
    repair: Edit | None = None

    def as_doubt(self) -> "Fault":
        return self._replace(severity="warning", repair=None)


class Kind(NamedTuple):
    """One kind of claim, and how it is checked.

    `fits` says whether the code as it is bears a claim out. It is asked about every claim, so it has to be quick.
    `judge` is asked about the rest, with the code as it was when the claim was written, if that is known.
    `doc` is the manual page, as a lint rule's is. `verdict` follows a claim's subject in a finding that is published.
    """

    name: str
    doc: str | None
    verdict: str
    find: Callable[["Sentence"], Iterable[Said]]
    fits: Callable[[Claim, "Scene"], bool]
    judge: Callable[[Claim, "Scene", "Witness | None"], Fault | None]
    # The words that `judge` will look for in all the files of the witness. They are searched for all claims at once.
    sought: Callable[[Claim], Iterable[str]] = lambda claim: ()
    find_in_frontmatter: Callable[[Page, str], Iterable[Said]] = lambda page, text: ()

    @property
    def summary(self) -> str:
        return (self.doc or "").partition("\n")[0]
