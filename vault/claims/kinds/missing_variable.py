"""The text names an environment variable that the program has ceased to read.

It is an error if the program read the variable when the line was written, and no code has it now. A variable that may
be put together from a prefix and the name of a setting raises nothing. One that well-known libraries read, such as
`AWS_REGION`, is a warning. One that the code never had is left to `missing-name`.

```console
$ printf 'import os\\nport = os.environ["SHOP_PORT"]\\n' > ../serve.py
$ cat serving.md
Set `SHOP_PORT` to choose the port.
$ git add .. && git commit -qm 'Describe the server'
$ echo 'port = 8080' > ../serve.py
$ vault check
serving.md:1:6: error[missing-variable] serve.py read `SHOP_PORT` when this line was written, and no code has it since an uncommitted change
  fix: say how that is set now, or take it out
```
"""  # noqa: E501

import re
from collections.abc import Iterator

from vault.claims.code.outlines import is_machine_made, uses_word
from vault.claims.code.variables import has_own_prefix, may_be_composed
from vault.claims.code.witness import Witness
from vault.claims.kind import Claim, Fault, Kind, Said
from vault.claims.prose.sentences import Sentence
from vault.claims.prose.spelling import STARTS_WORD
from vault.claims.scene import Scene
from vault.source.syntax.source_file import SourceFile

_VARIABLE = rf"{STARTS_WORD}[A-Z][A-Z\d]*+(?:_[A-Z\d]++)++(?![a-z_*<{{])"
_READ_BY_LIBRARIES = (
    r"(?:ANTHROPIC|AWS|AZURE|DOCKER|GCP|GH|GITHUB|GOOGLE|HF|HTTPS?|NO|NODE|OPENAI|OTEL|RUST|SENTRY|SSL|VAULT|XDG)_"
)
_READS = r"""(?i:env|\bvar)[^\n]{0,40}["'`]%b["'`]|\benv\.%b\b|\$\{%b:?[-=+]"""


def find(sentence: Sentence) -> Iterator[Said]:
    for found in re.finditer(_VARIABLE, sentence.without_paths) if "_" in sentence.text else ():
        yield Said(found[0], sentence.start + found.start(), sentence.start + found.end(), (found[0],))


def fits(claim: Claim, scene: Scene) -> bool:
    return scene.code.uses(claim.subject)


def judge(claim: Claim, scene: Scene, witness: Witness | None) -> Fault | None:
    name, code = claim.subject, scene.code
    files = witness.own_files_with(name) if witness else []
    reader = next((file for file in files if code.ask(_reads, file, name)), None)
    if witness is None or reader is None or may_be_composed(name, code):
        return None
    turn = witness.turn(reader, lambda version: code.ask(uses_word, version, name))
    message = f"{reader.path} read `{name}` {witness.when}, and no code has it {turn.since}"
    if re.match(_READ_BY_LIBRARIES, name) and not has_own_prefix(name, code):
        return Fault("warning", message, "see whether a library reads it now", reader.path, commit=turn.commit)
    return Fault("error", message, "say how that is set now, or take it out", reader.path, commit=turn.commit)


def _reads(file: SourceFile, name: str) -> bool:
    return not is_machine_made(file) and re.search(_READS.encode() % ((name.encode(),) * 3), file.scan.code) is not None


KIND = Kind("missing-variable", __doc__, "is not read by the code", find, fits, judge, sought=lambda claim: claim.words)
