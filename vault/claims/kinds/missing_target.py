"""The text runs a `make`, `just` or package script that the repository has ceased to have.

It is an error if a Makefile, a justfile or a `package.json` had the target when the line was written, and none has it
now. A target that never existed raises nothing, since it is most often the reader's own, or one that a plan proposes.

```console
$ printf 'unit-tests:\\n\\tpytest\\n' > ../Makefile
$ cat testing.md
Run `make unit-tests` before you commit.
$ git add .. && git commit -qm 'Describe the tests'
$ printf 'test:\\n\\tpytest\\n' > ../Makefile
$ vault check
testing.md:1:6: error[missing-target] Makefile had `unit-tests` when this line was written, and has not since an uncommitted change
  fix: give the command that does this now
```
"""  # noqa: E501

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from vault.claims.code.witness import Witness
from vault.claims.kind import Claim, Fault, Kind, Said
from vault.claims.prose.sentences import SHELLS, Sentence
from vault.claims.scene import Scene
from vault.source.source import FileAt
from vault.source.syntax.source_file import SourceFile

_MAX_FILES = 500

_COMMAND = (
    r"(?:^|[$&;] )[ \t]*+(?:[A-Z_]++=\S++ )*+(?P<runner>make|just|(?:npm|bun) run|(?:pnpm|yarn)(?: run)?) "
    r"(?P<target>[A-Za-z][\w:.-]*+)(?![=<{*/])"
)
_FILES = {
    "make": ("Makefile", "makefile", "GNUmakefile"),
    "just": ("justfile", "Justfile", ".justfile"),
    "npm": ("package.json",),
}
# `pnpm install` runs no script, whatever the scripts are named.
_BUILT_IN = frozenset(
    "add audit create dlx exec i init install link outdated pack publish remove update version".split()
)


class Run(NamedTuple):
    target: str
    files: tuple[str, ...]  # the names of those that may have it


def find(sentence: Sentence) -> Iterator[Said]:
    if sentence.is_sample and sentence.paragraph.language not in (*SHELLS, ""):
        return
    for code in sentence.code:
        for found in re.finditer(_COMMAND, code.text, re.MULTILINE):
            runner, target = found["runner"], found["target"]
            if runner in ("pnpm", "yarn") and target in _BUILT_IN:
                continue
            start, end = code.start + found.start("runner"), code.start + found.end()
            run = Run(target, _FILES.get(runner, _FILES["npm"]))
            yield Said(f"{runner} {target}", start, end, (*run.files, _first_word(target)), run)


def _first_word(target: str) -> str:
    return re.split(r"[:.]", target)[0]


def fits(claim: Claim, scene: Scene) -> bool:
    code, run = scene.code, claim.detail
    paths = [path for name in run.files for path in code.paths_ending(name) if path in code.source.tree.entries]
    files = [code.file(path) for path in paths[:_MAX_FILES]]
    if "package.json" not in run.files:  # a Makefile may include another
        files += _included(_first_word(run.target), scene)
    return any(code.ask(_may_run, file, run.target) for file in files)


def _included(word: str, scene: Scene) -> list[FileAt]:
    return sorted(file for file in scene.code.source.files_with(word) if file.path.endswith((".mk", ".just", ".inc")))


def judge(claim: Claim, scene: Scene, witness: Witness | None) -> Fault | None:
    if witness is None:
        return None
    code, (target, names) = scene.code, claim.detail
    beside = (scene.from_folder(name) for name in names)
    for path in filter(None, dict.fromkeys([*beside, *names])):
        for file in witness.files_at(path):
            if code.ask(_has_target, file, target):
                turn = witness.turn(file, lambda version: code.ask(_has_target, version, target))
                message = f"{path} had `{target}` {witness.when}, and has not {turn.since}"
                return Fault("error", message, "give the command that does this now", path, None, target, turn.commit)
    return None


def _has_target(file: SourceFile, target: str) -> bool:
    if posixpath.basename(file.path) == "package.json":
        scripts = re.search(rb'"scripts"\s*:\s*(\{)', file.read())
        return scripts is not None and f'"{target}"'.encode() in file.read()[slice(*file.scan.inside(scripts.start(1)))]
    rule = rf"^(?!\.PHONY)(?:alias |@|[^\s:=#]++ ++)*?{re.escape(target)}(?: [^:\n]*+)?:".encode()
    return re.search(rule, file.read(), re.MULTILINE) is not None


def _may_run(file: SourceFile, target: str) -> bool:
    """A pattern or a variable can stand for any target, and `pnpm vitest` runs a dependency's program."""
    if file.path.endswith(".json"):
        return f'"{target}"'.encode() in file.read()
    patterns = re.findall(rb"^([\w.-]*)%([\w.-]*) *:", file.read(), re.MULTILINE)
    fits_pattern = any(target.encode().startswith(start) and target.encode().endswith(end) for start, end in patterns)
    return fits_pattern or re.search(rb"(?<![\w-])%b(?![\w-])" % re.escape(target.encode()), _heads(file)) is not None


def _heads(file: SourceFile) -> bytes:
    """The lines that are no recipe's commands."""
    return b"\n".join(line for line in file.scan.code.split(b"\n") if not line.startswith((b"\t", b".PHONY")))


KIND = Kind("missing-target", __doc__, "has no target", find, fits, judge)
