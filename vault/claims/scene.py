"""A page and the code together: what the page's paths mean, and which files it is about."""

import posixpath
import re
from functools import cached_property

from linkgraph.page import decode
from vault.claims.code.lost_names import Loss
from vault.claims.code.present import Code
from vault.claims.code.witness import PastPaths
from vault.claims.documents import Document, is_for_developers
from vault.claims.prose.reading import Reading
from vault.claims.prose.spelling import spellings
from vault.source.citations import parse_citation
from vault.source.source import FileAt

_MAX_CITED_FILES = 200
_FEW_NAMES = 5
_FEW_SHARE = 0.25


class Scene:
    """What a kind is given with each claim. With `doubts` off, it may skip whatever only a warning would need."""

    def __init__(self, document: Document, reading: Reading, code: Code, past: PastPaths, *, doubts: bool) -> None:
        self.document = document
        self.reading = reading
        self.code = code
        self.past_paths = past
        self.doubts = doubts

    def from_folder(self, written: str) -> str | None:
        """A path, taken from the page's own folder."""
        if self.document.source_path is None:
            return None
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.document.source_path), written))

    def files_meant(self, written: str) -> list[FileAt]:
        """The files that a path may mean. If it is only the end of several, those that the page is about win."""
        entries = self.code.source.tree.entries
        exact = [path for path in (self.from_folder(written), posixpath.normpath(written)) if path and path in entries]
        found = [path for path in self.code.paths_ending(posixpath.normpath(written)) if path in entries]
        about = [path for path in found if path in self.cited] or [path for path in found if path in self.reading.paths]
        chosen = (exact[:1] or about) if "/" in written else (about or exact[:1])
        return [self.code.file(path) for path in chosen or found]

    def may_mean(self, loss: Loss) -> bool:
        """Whether the page can have meant a name that is gone.

        A manual means a parameter only beside its function, and not a module that was named for what it does.
        """
        if self.is_about_the_code:
            return True
        definition = loss.definition
        if definition.short_name == loss.name:
            return not (definition.kind == "module" and loss.name.islower())
        return self.has_word(definition.short_name) or self.has_word(definition.owner)

    def has_word(self, word: str) -> bool:
        return bool(word) and re.search(rf"\b{re.escape(word)}\b", decode(self.document.read()), re.ASCII) is not None

    @cached_property
    def is_about_the_code(self) -> bool:
        """Whether the page is for those who work on this repository. A user's manual names the reader's things too."""
        document = self.document
        path = document.source_path or document.path
        return document.is_page or bool(self.reading.cited) or is_for_developers(path)

    @cached_property
    def has_many_unknown_names(self) -> bool:
        """Whether so many of the page's names are not in the code that it has to be about something else."""
        names = {claim.subject for claim in self.reading.claims if claim.kind == "missing-name"}
        unknown = [name for name in names if not any(map(self.code.mentions, spellings(name)))]
        return len(unknown) > max(_FEW_NAMES, len(names) * _FEW_SHARE)

    @cached_property
    def cited(self) -> dict[str, str]:
        """The files that the frontmatter cites, each with the label by which the text refers to it."""
        source = self.code.source
        citations = filter(None, (parse_citation(entry, source.listing) for entry in self.reading.cited))
        return {
            path: citation.entry.label
            for citation in citations
            for path in source.matches(citation.path)[:_MAX_CITED_FILES]
        }
