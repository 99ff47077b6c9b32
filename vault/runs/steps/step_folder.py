"""An agent's own copy of the vault: laying it out, and finding what the agent did to it."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from linkgraph.conventions import LOG
from linkgraph.errors import GroundvaultError
from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.page import decode, has_links, is_page
from vault.freshness.stamps.answers import MAX_ANSWERS_BYTES
from vault.freshness.stamps.questions import Question
from vault.runs.steps.step import Step
from vault.storage.files import inside, write_atomically
from vault.workspace.folder_scan import folder_snapshot
from vault.workspace.snapshot import Snapshot

# In the draft, since a confined agent can write nowhere else. Nothing in a hidden folder is taken for the vault.
OWN_FILES = ".step"
QUESTIONS = f"{OWN_FILES}/questions.json"
ANSWERS = f"{OWN_FILES}/answers.json"


class Places(NamedTuple):
    """The folders that an agent works in."""

    draft: Path
    source: Path


class Harvest(NamedTuple):
    """What an agent did to its copy of the vault."""

    written: dict[str, bytes]  # the pages that it may write, and did
    stray: list[str]  # all else that it changed
    logged: str  # what it added to the log


class StepFolder:
    """Makes the folder `path`, with the pages of `snapshot` in it, but for those that are `withheld`."""

    def __init__(self, path: Path, snapshot: Snapshot, object_format: str, withheld: Callable[[str], bool]) -> None:
        self.path = path
        self._before = snapshot
        self._object_format = object_format
        self._shown = {
            name: blob
            for name, blob in snapshot.files.items()
            if has_links(name) and name not in snapshot.unreadable and not withheld(name)
        }
        path.mkdir()
        for name in self._shown:
            self._write(name, snapshot.read(name))

    def hand_over(self, questions: Sequence[Question], files: Mapping[str, str]) -> None:
        """Write what the next start of the agent is to read, and clear away the answers of the last."""
        document = {"questions": [question.as_json() for question in questions]}
        for name, text in {**files, QUESTIONS: json.dumps(document, indent=1)}.items():
            self._write(name, text.encode(errors="replace"))
        with suppress(OSError):
            (self.path / ANSWERS).unlink()

    def answers(self) -> bytes | None:
        """The content of the answers file, if the agent wrote one."""
        with suppress(GroundvaultError, OSError):
            if (file := inside(self.path, ANSWERS)).is_file():
                with file.open("rb") as stream:
                    return stream.read(MAX_ANSWERS_BYTES + 1)
        return None

    def harvest(self, step: Step) -> Harvest:
        shown, after = self._shown, folder_snapshot(self.path, self._object_format)
        changed = sorted(path for path in after.files.keys() | shown.keys() if after.files.get(path) != shown.get(path))
        present = [path for path in changed if is_page(path) and path in after.files and path not in after.unreadable]
        written = {path: after.read(path, MAX_PARSED_BYTES + 1) for path in present if step.may_write(path)}
        old_log = decode(self._before.read(LOG)) if LOG in shown else ""
        new_log = decode(after.read(LOG, MAX_PARSED_BYTES)) if LOG in present else ""
        logged = new_log.removeprefix(old_log) if new_log.startswith(old_log) else ""
        stray = [path for path in changed if path not in written and not (path == LOG and logged)]
        return Harvest(written, stray, logged)

    def _write(self, name: str, content: bytes) -> None:
        write_atomically(inside(self.path, name), content, durable=False)
