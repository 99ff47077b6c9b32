"""The text names a file or a folder that the repository does not have.

It is an error if the path existed when the line was written. `vault check --fix` follows a file that moved. A path that
did not exist then is a warning, if its folders are the repository's own.

A path may start at the root or at the page's folder, or be the end of a longer one. Nothing is reported for a path that
git ignores, or that the code itself spells out, since the program may make that file. In a user's manual, a path in a
sample counts only in a command or a comment, and not if it leads to test data, which stands for the reader's files.
Outside a vault, the targets of links are checked too; in one, `vault lint` does that.

```console
$ mkdir ../src && echo 'print("hello")' > ../src/cmd.py
$ cat commands.md
Commands are parsed in `src/cmd.py`.
$ git add .. && git commit -qm 'Describe the commands'
$ git mv ../src/cmd.py ../src/commands.py
$ vault check
commands.md:1:25: error[missing-path] `src/cmd.py` existed when this line was written, and is src/commands.py since an uncommitted change
  fix: write `src/commands.py`; `vault check --fix` does that
```
"""  # noqa: E501

import posixpath
import re
from collections.abc import Iterator
from typing import Literal

from linkgraph.edit.byte_edits import Edit
from vault.claims.code.outlines import is_machine_made
from vault.claims.code.present import RUNNING, holds_text
from vault.claims.code.witness import Witness
from vault.claims.kind import Claim, Fault, Kind, Said
from vault.claims.prose.sentences import SHELLS, Sentence
from vault.claims.prose.spelling import SOURCE_SUFFIXES, PathMention
from vault.claims.scene import Scene
from vault.source.listing import is_pattern
from vault.source.roles import TEST_DATA, role_of
from vault.source.source import FileAt
from vault.source.syntax.dialects import suffix_of

# An "illustration" is in a sample, and may stand for a path of any project: it is printed, or it is test data.
Form = Literal["text", "link", "illustration"]

_MAX_SEARCHED = 60  # files that may spell a path out

_LINK = r"(?<=\]\()(?![a-z]+:|[#/])[\w./@+-]++(?=[#)])"
_PLACEHOLDER = (
    r"(?i:(?:^|[/_.-])(?:foo|bar|baz|my|your|some|new|x{2,}|xyz|name|file\d?|example|path/to|yyyy)(?:[/_.-]|$))"
    r"|^(?:\$|@|\.git/|node_modules/)|\.\.\.|(?:^|/)(?:[Mm]y|[Yy]our)[A-Z]|Here\b|/\w\.|^\.\w+$"
)
# Any project may have one of these, so the name alone seldom means this repository's.
_USUAL_NAME = (
    r"(?:main|index|app|setup|conftest|__init__|lib|mod|build|config|settings|utils?|test|server|client)\.\w+|"
    r".*\.config\.\w+"
)
_IMPORT = r"(?:from|import|require)[ (]+['\"]\Z"


def find(sentence: Sentence) -> Iterator[Said]:
    for mention in sentence.paths:
        before = sentence.shown[max(mention.start - sentence.start - 12, 0) : mention.start - sentence.start]
        if _can_be_checked(mention, sentence) and not re.search(_IMPORT, before):
            yield _said(mention.path, mention.start, "illustration" if _illustrates(mention, sentence) else "text")
    if "](" in sentence.text and not sentence.is_sample:
        for link in re.finditer(_LINK, sentence.text):
            if sentence.span_at(sentence.start + link.start()) is None:
                yield _said(link[0], sentence.start + link.start(), "link")


def _illustrates(mention: PathMention, sentence: Sentence) -> bool:
    if not sentence.is_sample:
        return False
    if re.search(rf"(?:^|/)(?:{TEST_DATA})(?:/|$)", mention.path):
        return True
    opening = sentence.text[: mention.start - sentence.start].rpartition("\n")[2]
    is_session = re.search(r"^\s*\$ ", sentence.text, re.MULTILINE) is not None
    is_script = sentence.paragraph.language in SHELLS and not is_session
    return not is_script and not re.search(r"^\s*\$ |(?:^|\s)(?://|\#|--|/\*) ", opening)


def _said(path: str, start: int, form: Form) -> Said:
    return Said(path, start, start + len(path), (posixpath.basename(path.rstrip("/")),), form)


def _can_be_checked(mention: PathMention, sentence: Sentence) -> bool:
    if "*" in mention.path or not mention.path.strip("./") or sentence.is_pinned(mention.end + len(mention.lines)):
        return False
    return "/" in mention.path or (mention.suffix in SOURCE_SUFFIXES and sentence.span_at(mention.start) is not None)


def fits(claim: Claim, scene: Scene) -> bool:
    code, written = scene.code, posixpath.normpath(claim.subject)
    beside = scene.from_folder(claim.subject)
    if claim.detail == "illustration" and not scene.is_about_the_code:
        return True
    if claim.detail == "link":
        if scene.document.is_page or beside is None or beside.startswith(".."):
            return True
        return beside == "." or code.source.listing.has(beside) or code.is_out_of_sight(beside)
    if code.paths_ending(_tail(written)) or code.is_out_of_sight(written) or is_pattern(written):
        return True
    # Whatever the repository never had, in folders that are not its own, is about something else.
    return not scene.past_paths.ending(_tail(written)) and not (scene.doubts and _is_doubtful(claim, scene))


def _tail(path: str) -> str:
    return re.sub(r"^(?:\.\./)+", "", path)


def _is_doubtful(claim: Claim, scene: Scene) -> bool:
    """Whether a path that may never have existed is clearly meant to be one of this repository."""
    path, listing = posixpath.normpath(claim.subject), scene.code.source.listing
    folder = posixpath.dirname(path)
    if claim.hedged or claim.detail == "link" or not folder or re.search(_PLACEHOLDER, path):
        return False
    if suffix_of(path) in SOURCE_SUFFIXES and scene.is_about_the_code:
        return listing.has(path.partition("/")[0])
    is_whole = "." in posixpath.basename(path) or claim.subject.endswith("/")
    return is_whole and "/" in folder and listing.has(folder) and not path.startswith(".")


def judge(claim: Claim, scene: Scene, witness: Witness | None) -> Fault | None:
    written = posixpath.normpath(claim.subject)
    found = _then(claim, scene, witness) if witness else None
    if not found and not (scene.doubts and _is_doubtful(claim, scene)):
        return None
    if claim.detail != "link" and _is_spelled_in_code(_tail(written), scene):
        return None
    if scene.code.is_ignored(found[0] if found else _tail(written)):
        return None
    if found and witness:
        path, files = found
        is_built = path == files[0].path and not suffix_of(path) and scene.code.ask(is_machine_made, files[0])
        return None if is_built else _gone(claim, scene, witness, path, files)
    namesakes = scene.code.paths_ending(posixpath.basename(written))
    hint = f"did you mean {namesakes[0]}?" if len(namesakes) == 1 else "give a path that exists, or take it out"
    return Fault("warning", f"`{claim.subject}` is not in the repository", hint)


def _then(claim: Claim, scene: Scene, witness: Witness) -> tuple[str, list[FileAt]] | None:
    """The one path that the text meant when it was written, with its files."""
    written, beside = posixpath.normpath(claim.subject), scene.from_folder(claim.subject)
    exact = [beside] if claim.detail == "link" else [written, beside]
    is_bare = "/" not in claim.subject and claim.detail != "link"
    if is_bare and (claim.hedged or re.fullmatch(_USUAL_NAME, written)):
        return None
    is_one_folder = "/" not in written and not is_bare and claim.detail != "link"
    if is_one_folder and (claim.hedged or not scene.is_about_the_code):
        return None
    for path in exact:
        if path and not path.startswith("..") and (files := witness.files_at(path)):
            return path, files
    if claim.detail == "link" or claim.hedged or claim.subject.startswith("."):
        return None
    longer = {path: witness.files_at(path) for path in scene.past_paths.ending(written)[:_MAX_SEARCHED]}
    own = [(path, files) for path, files in longer.items() if files and _is_own(files[0].path, scene)]
    return own[0] if len(own) == 1 else None


def _is_own(path: str, scene: Scene) -> bool:
    """An example's or a fixture's files are named as the reader's are."""
    return role_of(path) == "program" or (scene.is_about_the_code and role_of(path) in ("test", "settings"))


def _is_spelled_in_code(path: str, scene: Scene) -> bool:
    words = re.findall(r"[A-Za-z_][\w-]*", path, re.ASCII)
    files = scene.code.files_with_all(words, RUNNING) if words else []
    programs = [file for file in files if role_of(file.path) == "program"][:_MAX_SEARCHED]
    return any(scene.code.ask(holds_text, file, path) for file in programs)


def _gone(claim: Claim, scene: Scene, witness: Witness, path: str, files: list[FileAt]) -> Fault:
    moved = _moved_to(path, files, scene, witness)
    last = witness.turn(files[0], lambda version: f"{version.path}/".startswith(f"{path}/"))
    was = f"`{claim.subject}` existed {witness.when}"
    if moved is None:
        hint = "say where that code is now, or take the path out"
        return Fault("error", f"{was}, and is gone {last.since}", hint, path, commit=last.commit)
    new = _respelled(claim, scene, path, moved)
    repair = Edit(claim.start, claim.end, new) if re.fullmatch(r"[\w./@+\[\]-]+", new) else None
    return Fault(
        "error", f"{was}, and is {moved} {last.since}", f"write `{new}`", moved, None, None, last.commit, repair
    )


def _moved_to(path: str, files: list[FileAt], scene: Scene, witness: Witness) -> str | None:
    """Where a file went, or a folder whose files went together."""
    places = set()
    for file in files[:_MAX_SEARCHED]:
        below = file.path.removeprefix(path)
        successor = scene.code.source.successor(file.path, file.blob, witness.commit)
        places.add(successor.removesuffix(below) if successor and successor.endswith(below) else None)
    return places.pop() if len(places) == 1 else None


def _respelled(claim: Claim, scene: Scene, old: str, new: str) -> str:
    """The new path, from the same folder as the old one was written."""
    written = posixpath.normpath(claim.subject)
    slash = "/" if claim.subject.endswith("/") else ""
    if claim.detail == "link" or written.startswith(".."):
        way = posixpath.relpath(f"/{new}", f"/{scene.from_folder('.')}")
    elif "/" not in written and old != written and len(scene.code.paths_ending(posixpath.basename(new))) == 1:
        way = posixpath.basename(new)
    else:
        way = new.removeprefix(old.removesuffix(written))
    keeps_dot = claim.subject.startswith("./") and not way.startswith(".")
    return f"./{way}{slash}" if keeps_dot else way + slash


KIND = Kind("missing-path", __doc__, "is not in the repository", find, fits, judge)
