"""The user's choice of editor, as git has it."""

from pathlib import Path

from vault.git.program import ask


def chosen_editor(folder: Path) -> str | None:
    """A shell command, from GIT_EDITOR, core.editor, VISUAL or EDITOR. None if git knows of none for this terminal."""
    return ask(folder, "var", "GIT_EDITOR")
