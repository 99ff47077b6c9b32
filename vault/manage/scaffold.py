"""The files of a new wiki."""

import json
import re
from collections.abc import Iterable
from itertools import cycle

from linkgraph.conventions import INDEX, LOG
from vault.workspace.attention_note import NOTE
from vault.workspace.config import FORMAT_VERSION
from vault.workspace.location import CONFIG_FILE, OBSIDIAN_SETTINGS

_CONFIG = f"""\
version = {FORMAT_VERSION}
preset = "wiki"  # "plain" drops the wiki conventions, for any other Obsidian vault
{{stamps}}  # "files" keeps stamps under .vault/, where they merge cleanly; "frontmatter" keeps them in the pages

# Paths, written as in .gitignore:
# ignore = ["templates/"]       # lint reports nothing on these
# unpublished = ["drafts/"]     # these stay off the server and out of exports
# source-exclude = ["vendor/"]  # source that agents do not read and no page need cover

[rules]  # each is "error", "warning", "note" or "off"; see `vault lint --explain RULE`
# orphan = "warning"
"""
INDEX_OPENING = "Every page of this wiki, with a line on what it is about."
_PER_DEVICE = ("workspace.json", "workspace-mobile.json", "workspaces.json", "cache")
_USUAL_FOLDERS = ("docs", "modules", "concepts", "flows", "decisions")
_COLOURS = (0xE69F00, 0x56B4E9, 0x009E73, 0xCC79A7, 0xD55E00, 0x0072B2, 0xF0E442)  # Okabe and Ito's, for any eye
_APP = {"alwaysUpdateLinks": True, "attachmentFolderPath": "attachments", "showInlineTitle": False}


def wiki_files(name: str, folders: Iterable[str], has_gitignore: bool, is_new: bool) -> dict[str, str]:
    """Each file by its path. `name` is the project's, and `folders` are those that the vault already has.

    A vault that is adopted keeps its stamps in frontmatter, since its scripts may read them there.
    """
    title = " ".join("".join(char if char.isalnum() or char in ".-" else " " for char in name).split())
    coloured = sorted({*folders}, key=str.lower) + [folder for folder in _USUAL_FOLDERS if folder not in folders]
    groups = [
        {"query": f"path:/^{_literally(folder)}\\//", "color": {"a": 1, "rgb": colour}}
        for folder, colour in zip(coloured, cycle(_COLOURS))
    ]
    files = {
        CONFIG_FILE: _CONFIG.format(stamps='stamps = "files"' if is_new else '# stamps = "files"'),
        INDEX: f"# {title or 'Index'}\n\n{INDEX_OPENING}\n",
        LOG: "# Log\n\nOne entry for each pass over the code, oldest first.\n",
        ".gitattributes": f"# Two branches that each add an entry keep both.\n/{LOG} merge=union\n",
        OBSIDIAN_SETTINGS: _json(_APP),
        # The index links to every page, which would pull the whole graph into one star.
        ".obsidian/graph.json": _json({"search": _without(INDEX, LOG, NOTE), "colorGroups": groups}),
    }
    heading = "# What Obsidian keeps for one device\n"
    if has_gitignore:
        files[".obsidian/.gitignore"] = heading + "".join(f"/{file}\n" for file in _PER_DEVICE)
    else:
        files[".gitignore"] = heading + "".join(f".obsidian/{file}\n" for file in _PER_DEVICE) + ".trash/\n.DS_Store\n"
    return files


def _without(*paths: str) -> str:
    """An Obsidian search for all files but these. A plain `path:log.md` would match `catalog.md` too."""
    return " ".join(f"-path:/^{_literally(path)}$/" for path in paths)


def _literally(text: str) -> str:
    """A JavaScript regular expression that matches this very text."""
    return re.sub(r"[\\/^$.*+?()\[\]{}|]", r"\\\g<0>", text)


def _json(settings: object) -> str:
    return json.dumps(settings, indent=2) + "\n"
