"""`vault audit` beside the obvious script, which runs one `git log -1` and one `git diff` for each page.

usage: python -m benchmarks.audit WIKI_FOLDER

The script is handed each page's cited files, so it pays for no parsing and no interpreter.
"""

import shlex
import shutil
import sys
from pathlib import Path

from benchmarks.timing import VAULT, Contender, race
from vault.freshness.coverage import cited_files
from vault.workspace.location import location_at
from vault.workspace.workspace import Workspace


def main(folder: Path) -> None:
    location = location_at(folder)
    repository = location.require_repository()
    workspace = Workspace(location)
    cited = cited_files(workspace)
    script = "\n".join(
        f"git diff $(git log -1 --format=%H -- {shlex.quote(location.prefix + page)}) HEAD -- {shlex.join(files)}"
        for page, files in cited.items()
        if files
    )
    audit = (*VAULT, "-C", str(location.root), "audit")
    contenders = {
        "the obvious script": Contender(("sh", "-c", script)),
        "`vault audit`, cold": Contender(audit, lambda: shutil.rmtree(location.state_dir, ignore_errors=True)),
        "`vault audit`, warm": Contender(audit),
    }
    costs = race(contenders, repository.root, rounds=3, cpu=True)
    print("| | CPU seconds | times the script | peak MB |\n|---|--:|--:|--:|")
    for name, (seconds, megabytes) in costs.items():
        print(f"| {name} | {seconds:.2f} | {seconds / costs['the obvious script'].seconds:.2f} | {megabytes:.0f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
