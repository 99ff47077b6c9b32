"""`vault check` beside docrot, in CPU time: with no cache, and after each of a repository's last commits.

usage: python -m benchmarks.check_speed DOCROT REPOSITORY WIKI

DOCROT is that program, from PyPI. It keeps no cache, and runs as it comes, from the repository's root.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import VAULT, Contender, git, race

_ROUNDS = 5


def main(docrot: str, repository: Path, wiki: str) -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        git(folder, "clone", "-q", str(repository.resolve()), ".")
        pending = git(folder, "rev-list", "--first-parent", f"--max-count={_ROUNDS + 1}", "HEAD").split()

        def advance() -> None:
            git(folder, "reset", "-q", "--hard", pending.pop())

        def forget() -> None:
            shutil.rmtree(folder / ".git" / "groundvault", ignore_errors=True)

        advance()
        check = (*VAULT, "-C", wiki, "check")
        contenders = {
            "docrot": Contender((docrot, "check")),
            "`vault check`, cold": Contender(check, forget),
            "`vault check`, after one more commit": Contender(check, advance),
        }
        costs = race(contenders, folder, _ROUNDS, cpu=True)
    print("| | CPU seconds | times docrot | peak MB |\n|---|--:|--:|--:|")
    for name, cost in costs.items():
        print(f"| {name} | {cost.seconds:.2f} | {cost.seconds / costs['docrot'].seconds:.2f} | {cost.megabytes:.0f} |")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    _, docrot, repository, wiki = sys.argv
    main(docrot, Path(repository), wiki)
