"""Check `vault links` against the resolutions that Obsidian itself recorded for a vault.

usage: python -m benchmarks.check_obsidian VAULT FOLDER    the folder has resolvedLinks.json and unresolvedLinks.json
"""

import json
import sys
from collections import Counter
from pathlib import Path

from vault import Vault


def main(vault: Path, records: Path) -> None:
    links = Vault(vault).links()
    for name, resolved in (("resolvedLinks", True), ("unresolvedLinks", False)):
        recorded = json.loads((records / f"{name}.json").read_bytes())
        theirs = Counter({(source, key): total for source, keys in recorded.items() for key, total in keys.items()})
        ours = Counter((link.source, link.resolved or link.target) for link in links if bool(link.resolved) == resolved)
        if ours != theirs:
            sys.exit(f"{name}: only ours {dict(ours - theirs)}, only Obsidian's {dict(theirs - ours)}")
        print(f"{name}: all {ours.total()} agree")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2])) if len(sys.argv) == 3 else sys.exit(__doc__)
