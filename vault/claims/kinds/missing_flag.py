"""The text gives a command-line flag that the program does not take.

It is an error if the program declared the flag when the line was written, and no code has it now in any spelling. A
flag that it never had is a warning if it is nearly one that it has. The flags of other well-known programs raise
nothing.

```console
$ echo 'parser.add_argument("--dry-run")' > ../shop.py
$ cat usage.md
Run `shop --dry-run` to see what would be sold.
$ git add .. && git commit -qm 'Describe the usage'
$ echo 'parser.add_argument("--preview")' > ../shop.py
$ vault check
usage.md:1:11: error[missing-flag] shop.py took `--dry-run` when this line was written, and no code has it since an uncommitted change
  fix: give the flag that does this now, or take it out
```
"""  # noqa: E501

import re
from collections.abc import Iterator

from vault.claims.code.outlines import uses_word
from vault.claims.code.witness import Witness
from vault.claims.kind import Claim, Fault, Kind, Said
from vault.claims.prose.samples import sample_file
from vault.claims.prose.sentences import Sentence
from vault.claims.prose.spelling import spellings
from vault.claims.scene import Scene
from vault.source.source import FileAt
from vault.source.syntax.source_file import SourceFile

_MAX_SEARCHED = 40
_STYLE_SHEETS = ("css", "scss", "less", "html", "vue")

_FLAG = r"(?<![\w-])--[a-z][a-z\d]++(?:-[a-z\d]++)*+(?![A-Za-z_*-])"
_OTHER_PROGRAM = (
    r"(?:^|[|&;$(] ?)\s*+(?:sudo )?(?:git|gh|docker|podman|kubectl|helm|curl|wget|pip3?|uv|poetry|npm|pnpm|yarn|brew|"
    r"apt|"
    r"apt-get|cargo|rustup|go|node|pytest|cmake|gcloud|aws|az|rsync|tar|grep|systemctl)\b(?!.* -- )(?! run\b)[^|&;]*\Z"
)
# How libraries for options, and `switch` statements over the arguments, name a flag.
_DECLARES = (
    r"""(?i:(?:add_?argument|option|flag|\blong|\.on|\b(?:bool|string|u?int|float|duration))\w*+\(\s*+[^\n()]{0,60}?|"""
    r"""\b(?:case|when)\b[^\n]{0,60}?|(?:==|\b(?:long|name) ?[=:]) ?)"""
    r"""["'`](?:-\w,? |-\w['"],\s*+['"])?(?:--)?%b(?![\w-])"""
    r"""|["']--%b["'] *+(?:=>|\|)|[\s|]--%b(?:=\*)?[|)]"""
)
_DERIVED = r"\#\[(?:arg|clap|structopt)\([^\]]*?\blong\b(?! *=)[^\]]*\]\s*+(?:\#\[[^\]]*\]\s*+)*+(?:pub\S* )?%b:"


def find(sentence: Sentence) -> Iterator[Said]:
    # In a style sheet it is a variable, and a program passes it to some other program.
    if "--" not in sentence.shown or sentence.paragraph.language in _STYLE_SHEETS or sample_file(sentence):
        return
    for found in re.finditer(_FLAG, sentence.shown):
        span = sentence.span_at(sentence.start + found.start())
        opening = span.start - sentence.start if span else 0
        command = sentence.shown[max(opening, found.start() - 400) : found.start()].replace("\\\n", " ")
        if not re.search(_OTHER_PROGRAM, command.rpartition("\n")[2]):
            name = found[0][2:]
            words = tuple(dict.fromkeys([*spellings(name), *spellings(name.removeprefix("no-"))]))
            yield Said(found[0], sentence.start + found.start(), sentence.start + found.end(), words)


def fits(claim: Claim, scene: Scene) -> bool:
    return any(map(scene.code.uses, claim.words))


def judge(claim: Claim, scene: Scene, witness: Witness | None) -> Fault | None:
    code, name = scene.code, claim.subject[2:]
    if witness and (found := _declared_then(claim, scene, witness)):
        file, word = found
        turn = witness.turn(file, lambda version: code.ask(uses_word, version, word))
        message = f"{file.path} took `{claim.subject}` {witness.when}, and no code has it {turn.since}"
        return Fault(
            "error", message, "give the flag that does this now, or take it out", file.path, commit=turn.commit
        )
    if not scene.doubts or claim.hedged or "-" not in name or code.mentions(name):
        return None
    nearest = code.nearest(name) or code.nearest(name.replace("-", "_")) or ""
    flag = nearest.removeprefix("--").replace("_", "-")
    if not any(code.ask(_declares, file, flag) for file in code.files_with(nearest)[:_MAX_SEARCHED] if nearest):
        return None
    return Fault("warning", f"`{claim.subject}` is not in the code", f"did you mean `--{flag}`?")


def _declared_then(claim: Claim, scene: Scene, witness: Witness) -> tuple[FileAt, str] | None:
    for word in sought(claim):
        for file in witness.own_files_with(word)[:_MAX_SEARCHED]:
            if scene.code.ask(_declares, file, claim.subject[2:]):
                return file, word
    return None


def _declares(file: SourceFile, name: str) -> bool:
    dashed, field = name.encode(), name.replace("-", "_").encode()
    ways = _DECLARES.encode() % (dashed, dashed, dashed), _DERIVED.encode() % field
    return any(re.search(way, file.scan.code) for way in ways)


def sought(claim: Claim) -> list[str]:
    name = claim.subject[2:]
    return list(dict.fromkeys([name, name.replace("-", "_")]))


KIND = Kind("missing-flag", __doc__, "is not a flag of the program", find, fits, judge, sought=sought)
