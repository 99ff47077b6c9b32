"""The text miscounts the tests of a file, or the variants, fields or methods of a type.

It is an error if the count was right when the line was written, and a warning if it was not right then either, since
the writer may have counted in another way.

```console
$ printf 'class Colour(Enum):\\n    RED = 1\\n    BLUE = 2\\n' > ../colour.py
$ cat colours.md
`Colour` has two variants.
$ git add .. && git commit -qm 'Describe the colours'
$ echo '    GREEN = 3' >> ../colour.py
$ vault check
colours.md:1:14: error[wrong-count] `Colour` had 2 variants when this line was written, and has 3
  fix: count again, or leave the number out
```
"""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from linkgraph.wording import count, listed
from vault.claims.code.owners import owner_named, part_of
from vault.claims.code.witness import Witness
from vault.claims.kind import Claim, Fault, Kind, Said
from vault.claims.prose.literals import COUNTS
from vault.claims.prose.sentences import Sentence
from vault.claims.prose.spelling import parts_of
from vault.claims.scene import Scene
from vault.source.roles import role_of
from vault.source.source import FileAt
from vault.source.syntax.scan import pattern
from vault.source.syntax.source_file import SourceFile

_NOUNS = {
    **dict.fromkeys(["tests", "test cases", "测试", "テスト", "테스트"], "test"),
    **dict.fromkeys(["variants", "变体", "バリアント"], "variant"),
    **dict.fromkeys(["fields", "字段", "フィールド", "필드"], "field"),
    **dict.fromkeys(["methods", "方法", "メソッド", "메서드"], "method"),
}
_COUNTED = (
    rf"(?<![A-Za-z\d_.~>+-])(?P<number>\d{{1,4}}|{'|'.join(COUNTS)}) ?(?:[个個つ]の?|개의 ?)?"
    rf"(?P<noun>{'|'.join(_NOUNS)})(?![A-Za-z]| (?:that|which|for|to|are|related|fail\w*|skipped|added)\b)"
)
_HAS = (
    r"(?:(?:enum|struct|class|trait|interface|type) )?(?:has|have|with|defines|declares|contains|covers|holds|有|には|"
    r"에는)?(?: (?:exactly|only|just))? ?[(（—–:|,-]?"
)
_TEST = (
    r"^[ \t]*+(?:(?:it|test)(?:\.(?:only|skip|concurrent|todo))?[( ]['\"`\s]|(?:async )?def test|func Test|"
    r"\#\[(?:\w++::)?test\b|@Test\b|\[(?:Fact|Test|TestMethod)\])"
)
_MULTIPLIED = r"\.each\b|parametrize|rstest|test_case|ParameterizedTest|\[Theory\]"


class Tally(NamedTuple):
    number: int
    noun: str
    of: tuple[str, ...]  # the paths of test files, or the name of a type


def find(sentence: Sentence) -> Iterator[Said]:
    for found in re.finditer(_COUNTED, sentence.prose) if sentence.spans else ():
        start, end = (sentence.start + offset for offset in found.span())
        noun, written = _NOUNS[found["noun"]], found["number"]
        if noun == "test":
            earlier = [(item.path, item.end) for item in sentence.paths if item.end < start and item.is_file]
        else:
            earlier = [(parts_of(item.chain)[-1], item.end) for item in sentence.names if item.end < start][-1:]
        if earlier and re.fullmatch(_HAS, sentence.gap(earlier[-1][1], start)):
            names = tuple(name for name, _ in earlier)
            number = int(written) if written.isdigit() else COUNTS.index(written) + 2
            yield Said(found[0], start, end, tuple(map(posixpath.basename, names)), Tally(number, noun, names))


def _files(tally: Tally, scene: Scene) -> list[FileAt]:
    if tally.noun != "test":
        owner = owner_named(tally.of[0], scene.code)
        is_one_type = owner and sum(part.definition is not None for part in owner.parts.values()) == 1
        return list(owner.parts) if owner and is_one_type else []
    meant = [scene.files_meant(path) for path in tally.of]
    if any(len(files) != 1 for files in meant):
        return []
    return [files[0] for files in meant if role_of(files[0].path) == "test"]


def _counted(tally: Tally, files: list[FileAt], scene: Scene) -> int | None:
    counts = [scene.code.ask(_count_in, file, tally.noun, tally.of[0]) for file in files]
    return None if None in counts else sum(filter(None, counts)) or None


def _count_in(file: SourceFile, noun: str, owner: str) -> int | None:
    if noun == "test":
        return None if pattern(_MULTIPLIED).search(file.scan.code) else len(pattern(_TEST).findall(file.scan.code))
    part = part_of(file, owner)
    wanted = "function" if noun == "method" else "field"
    return sum(item.kind == wanted and not item.short_name.startswith("_") for item in part.members) if part else 0


def fits(claim: Claim, scene: Scene) -> bool:
    tally: Tally = claim.detail
    files = _files(tally, scene)
    return tally.number in (_counted(tally, files, scene) or tally.number, _counted(tally, files[-1:], scene))


def judge(claim: Claim, scene: Scene, witness: Witness | None) -> Fault | None:
    tally: Tally = claim.detail
    files = _files(tally, scene)
    now = _counted(tally, files, scene) or 0
    what = listed([f"`{name}`" for name in tally.of])
    olds = [old for file in files if witness and (old := witness.version_of(file))]
    if witness and olds and _counted(tally, olds, scene) == tally.number:
        first, *others = olds
        commit = witness.turn(first, lambda version: _counted(tally, [version], scene) == tally.number).commit
        since = f" since {commit[:7]}" if commit and not others else ""
        message = f"{what} had {count(tally.number, tally.noun)} {witness.when}, and has {now}{since}"
        return Fault(
            "error", message, "count again, or leave the number out", files[0].path, commit=commit if since else None
        )
    if claim.hedged or tally.noun == "method":
        return None
    message = f"{what} seems to have {count(now, tally.noun)}, and not {tally.number}"
    return Fault("warning", message, "count again, or leave the number out", files[0].path)


KIND = Kind("wrong-count", __doc__, "is not the number in the code", find, fits, judge)
