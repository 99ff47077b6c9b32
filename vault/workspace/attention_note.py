"""How to know the note that shows freshness in Obsidian. It lies in the vault's folder, and is no part of the vault.

The scan of the folder leaves it out, so no command sees it. git leaves it out by an ignore file beside it.
"""

from pathlib import Path

NOTE_FOLDER = "_groundvault"
NOTE = f"{NOTE_FOLDER}/Needs attention.md"
NOTE_MARK = "<!-- groundvault's note, format"

_HEAD_BYTES = 2048  # a plugin may put properties above the mark


def has_attention_note(root: Path) -> bool:
    """Whether the file at `NOTE` in this vault is ours. One of that name without our mark is the user's own page."""
    file = root / NOTE
    try:
        if file.is_symlink() or not file.is_file():
            return False
        with file.open("rb") as stream:
            return NOTE_MARK.encode() in stream.read(_HEAD_BYTES)
    except OSError:
        return False
