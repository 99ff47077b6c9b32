"""Opening a page in the user's editor, at a line."""

import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

from linkgraph.errors import Refusal
from vault.git.editor import chosen_editor

_PLUS_LINE = "editor vi vim nvim gvim mvim nano pico emacs emacsclient micro kak joe mg ne gedit mcedit".split()
_COLON_LINE = "hx helix subl zed".split()
_GO_TO = "code code-insiders codium cursor windsurf".split()
_HINT = "choose one with `git config --global core.editor EDITOR`"


def edit(file: Path, line: int) -> None:
    """Returns when the editor has ended. Raises `Refusal`."""
    editor = chosen_editor(file.parent)
    if not editor:
        raise Refusal("git knows of no editor", _HINT)
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    # Ctrl-C is then the editor's own business. A handler, unlike SIG_IGN, is not passed on to it.
    usual = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        code = subprocess.call(f"{editor} {join(editor_arguments(editor, file, line))}", shell=True)
    finally:
        signal.signal(signal.SIGINT, usual)
    if code:
        raise Refusal(f"the editor `{editor}` ended with exit status {code}", _HINT)


def editor_arguments(editor: str, file: Path, line: int) -> list[str]:
    """An editor that is not known to take a line gets only the file."""
    program = re.match(r"""\s*(?:"([^"]*)"|'([^']*)'|(\S*))""", editor)
    path = "".join(program.groups("")) if program else ""
    name = re.split(r"[\\/]", path)[-1].lower().removesuffix(".exe").removesuffix(".cmd")
    if name in _PLUS_LINE:
        return [f"+{line}", str(file)]
    if name in _GO_TO:
        return ["--goto", f"{file}:{line}"]
    return [f"{file}:{line}" if name in _COLON_LINE else str(file)]
