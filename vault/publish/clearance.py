"""The one decision on what may leave this computer, for a sync, an export and a run's progress alike.

A file is *private*, *held back* or cleared. A private file is removed from wherever it was published, and nothing that
leaves may name it. A held file is not sent, and its last published copy stays. Everything here is pure:
`clearance_facts` gathers what it rests on.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence, Set
from functools import cached_property
from typing import NamedTuple

from linkgraph.hazards import find_secrets
from linkgraph.links.graph import Habitat
from linkgraph.links.resolve import fold
from linkgraph.page import ATTACHMENT_SUFFIXES, Span, has_links, is_page
from linkgraph.wording import count
from sync.protocol import MAX_CAPTION_CHARS, LinkFacts, link_digest
from vault.git.forge import Forge, forge_of
from vault.publish.content_checks import content_hold
from vault.workspace.location import CONFIG_FILE
from vault.workspace.path_patterns import gitignore_matcher

_WORD = re.compile(r"\w+")
_PAGE_PATH = re.compile(r"(?<![\w./-])[\w./-]{1,300}\.md\b")
# A host starts with a letter or ends with a name, unlike the version in `react@18.2.0`.
_EMAIL_ADDRESS = re.compile(r"<?[\w.+%'\[\]-]{1,64}@(?:[\w.-]{1,255}\.[^\W\d_]{2,}|[^\W\d_][\w.-]{0,255})>?")
_RUNS_ON = re.compile(r"[\w-]|[./]\w")  # what makes a name the start of a longer one


class VaultVersion(NamedTuple):
    """What one version of a vault, the committed one or the work tree, says about privacy."""

    files: Collection[str] = ()
    unpublished: Sequence[str] = ()  # the patterns in its settings
    marked: Set[str] = frozenset()  # what says `publish: false`, what git ignores, and what another vault hides


class Facts(NamedTuple):
    """All that the decision rests on. Outside git, nothing is committed."""

    committed: VaultVersion
    work_tree: VaultVersion
    renames: Mapping[str, str]  # from a committed page that is gone from the work tree, to its name there
    unreadable: Mapping[str, str]  # why a file, or a folder with a trailing slash, cannot be read as the user sees it
    prefix: str = ""  # the vault's folder in its repository


class Clearance:
    """What may leave one vault. `private` has the private files of both versions, and `held` the unreadable others."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self._unpublished_in_commit = gitignore_matcher(facts.committed.unpublished)
        self._unpublished_on_disk = gitignore_matcher(facts.work_tree.unpublished)
        paths = {*facts.committed.files, *facts.work_tree.files}
        self._secret_names = {path for path in paths if any(find_secrets(path))}
        private = {*filter(self._is_unpublished, paths), *facts.committed.marked, *facts.work_tree.marked}
        renamed = [names for names in facts.renames.items() if not private.isdisjoint(names)]
        self.private = frozenset(private.union(self._secret_names, *renamed))
        self.held = {path: reason for path, reason in facts.unreadable.items() if not self.is_private(path)}

    def is_private(self, path: str) -> bool:
        """This answers for any path, such as that of a page which is deleted or is yet to be written."""
        return path in self.private or self._is_unpublished(path)

    def hold(self, path: str, data: bytes) -> str | None:
        """Why these very bytes must not leave as the file at `path`, which is not private."""
        if hold := content_hold(path, data):
            return hold.reason
        if not has_links(path) and b"\0" not in data and any(self.private_names(data.decode(errors="replace"))):
            return "names an unpublished file"  # pages and canvases can have such names taken out instead
        return None

    def may_quote(self, text: str) -> bool:
        """Whether a line that rides along, such as a commit's subject, is free of secrets and of private paths."""
        pages = (path.removeprefix(self.facts.prefix) for path in _PAGE_PATH.findall(text))
        return not (any(find_secrets(text)) or any(self.private_names(text)) or any(map(self._is_unpublished, pages)))

    def caption(self, text: str) -> str | None:
        """A commit's subject or its author's name as it may leave: short, and with no e-mail address. None if not."""
        if not self.may_quote(text):
            return None
        return " ".join(_EMAIL_ADDRESS.sub(" ", text).split())[:MAX_CAPTION_CHARS] or None

    def link_facts(self, habitat: Habitat, targets: Mapping[str, Set[str]]) -> LinkFacts:
        """What a hub may know of links. Each page's `targets` go as digests, since one may name a private file."""
        digests = {path: sorted(map(link_digest, targets[path])) for path in targets if not self.is_private(path)}
        return LinkFacts(habitat.obsidian, habitat.prefix if self.may_quote(habitat.prefix) else "", digests)

    def forge(self, remote: str | None, style: str = "") -> Forge | None:
        """The site that hosts the code, from its git remote, unless a token stands in the very path of the address."""
        forge = forge_of(remote, style)
        return forge if forge and not any(find_secrets(" ".join(forge))) else None

    def private_names(self, text: str) -> Iterator[Span]:
        """Where a text spells the path of a private page or attachment. The time does not grow with their number."""
        if not self.private:
            return
        for word in _WORD.finditer(text):
            end = word.end()
            for length, names in self._names_by_last_word.get(fold(word[0]), ()):
                start = end - length
                if start >= 0 and fold(text[start:end]) in names and _stands_alone(text, start, end):
                    yield start, end
                    break

    def notes(self) -> list[str]:
        """What may surprise the user in this decision. Notes end up in CI logs, so they only count private pages."""
        facts, notes = self.facts, []
        on_disk = self.private.intersection(facts.work_tree.files)
        unmarked = list(filter(is_page, on_disk - facts.work_tree.marked - self._secret_names))
        waiting = sum(not self._unpublished_on_disk(path) for path in unmarked)
        exposed = sum(map(private_only_on_disk(facts.committed.unpublished, facts.work_tree.unpublished), unmarked))
        if waiting:
            notes.append(f"the last commit keeps {count(waiting, 'page')} private, until you commit your change")
        if exposed:
            notes.append(
                f"commit {CONFIG_FILE}, or another clone will not know to keep {count(exposed, 'page')} private"
            )
        meant = gitignore_matcher([f"{entry}.md" for entry in facts.work_tree.unpublished if entry[:1] != "!"])
        if missed := sum(meant(path) and path not in self.private for path in facts.work_tree.files):
            notes.append(f"`unpublished` misses {count(missed, 'page')} that it names without `.md`, so add that")
        for path in sorted(self._secret_names):
            _, secret = next(find_secrets(path))
            notes.append(f"a file is left out, since its name holds what looks like {secret}")
        return notes

    def _is_unpublished(self, path: str) -> bool:
        return self._unpublished_in_commit(path) or self._unpublished_on_disk(path)

    @cached_property
    def _names_by_last_word(self) -> dict[str, list[tuple[int, set[str]]]]:
        """The ways to spell each private path, in groups of one length, the longest first."""
        groups: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
        for path in self.private:
            if not (is_page(path) or path.lower().endswith(ATTACHMENT_SUFFIXES)):
                continue  # pages rightly speak of a git-ignored `config.json`
            # Without its suffix, the name of a page at the top is only a word.
            spellings = {path, path.removesuffix(".md")} if "/" in path else {path}
            for name in {*spellings, *(self.facts.prefix + spelling for spelling in spellings)}:
                if words := _WORD.findall(fold(name)):
                    groups[words[-1]][len(name)].add(fold(name))
                    groups[words[-1]][len(fold(name))].add(fold(name))
        return {word: sorted(lengths.items(), reverse=True) for word, lengths in groups.items()}


def private_only_on_disk(committed: Sequence[str], work_tree: Sequence[str]) -> Callable[[str], bool]:
    """A test for the paths that another clone would publish, since the settings that forbid it are not committed."""
    in_commit, on_disk = gitignore_matcher(committed), gitignore_matcher(work_tree)
    return lambda path: on_disk(path) and not in_commit(path)


def _stands_alone(text: str, start: int, end: int) -> bool:
    """`src/notes.md` is another file than `notes.md`. A name with a folder may end any path, as in a web address."""
    before = text[max(start - 2, 0) : start]
    in_other_folder = "/" not in text[start:end] and re.fullmatch(r"\w/", before)
    return not (in_other_folder or re.search(r"[\w-]\Z", before) or _RUNS_ON.match(text, end))
