"""Whether a folder of Markdown is kept in Obsidian, which decides how its Markdown links are followed."""

from linkgraph.links.graph import Habitat
from vault.workspace.location import LEGACY_STATE_FILE, Location
from vault.workspace.snapshot import Snapshot

_SETTINGS = ".obsidian"
# Many people keep the settings out of git. Wikilinks are no sign, since Foam and other tools have them too.
_OWN_FILES = (".base", ".canvas", "/publish.css", "/publish.js")


def habitat_of(location: Location, snapshot: Snapshot) -> Habitat:
    in_obsidian = (
        any((location.root / name).exists() for name in (_SETTINGS, LEGACY_STATE_FILE))
        or any(path.startswith(f"{_SETTINGS}/") for path in snapshot.hidden)
        or any(f"/{path}".endswith(_OWN_FILES) for path in snapshot.files if not path.endswith(".md"))
    )
    return Habitat(in_obsidian, location.prefix)
