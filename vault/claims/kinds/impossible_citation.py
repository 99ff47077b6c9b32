"""The frontmatter cites lines past the end of a file, or a definition that the file does not have.

Such a citation was never right or has gone wrong, and either way nothing can tell whether the page is still true. A
cited file that is missing altogether is `vault lint`'s `missing-source`.

```console
$ printf 'def total(items):\\n    return sum(items)\\n' > ../cart.py
$ cat cart.md
---
files:
  - cart.py#totals
  - cart.py:40-60
---
$ vault check
cart.md:3:5: error[impossible-citation] cites cart.py#totals, but that file has no such definition
  fix: did you mean cart.py#total?
cart.md:4:5: error[impossible-citation] cites cart.py:40-60, but that file has 2 lines
  fix: cite the lines that the page is about, or a definition by its name
```
"""

import posixpath
import re
from collections.abc import Iterator

from linkgraph.markdown.line_index import LineIndex
from linkgraph.page import Page
from linkgraph.wording import count
from vault.claims.code.outlines import definitions_named, line_count, uses_word
from vault.claims.code.witness import Witness
from vault.claims.kind import Claim, Fault, Kind, Said
from vault.claims.prose.sentences import Sentence
from vault.claims.scene import Scene
from vault.source.citations import Citation, parse_citation, possible_citations
from vault.source.listing import Listing
from vault.source.source import FileAt
from vault.source.syntax.source_file import SourceFile

_SPARE_LINES = 5  # by which a range may overshoot, as one that means "to the end" often does


def find(sentence: Sentence) -> Iterator[Said]:
    return iter(())


def find_in_frontmatter(page: Page, text: str) -> Iterator[Said]:
    index = LineIndex(text)
    key_lines = {key.lower(): line for key, line in page.property_lines.items()}
    for citation in possible_citations(page, Listing(())):
        if citation.part:
            key_start = index.start_of(key_lines[citation.entry.key])
            start = max(text.find(citation.entry.written, key_start, index.start_of(page.body_line)), key_start)
            words = (posixpath.basename(citation.path),)
            yield Said(citation.text, start, start + len(citation.entry.written), words, citation.entry)


def fits(claim: Claim, scene: Scene) -> bool:
    return judge(claim, scene, None) is None


def judge(claim: Claim, scene: Scene, witness: Witness | None) -> Fault | None:
    source = scene.code.source
    citation = parse_citation(claim.detail, source.listing)
    if citation is None or citation.path not in source.tree.entries:
        return None
    file = scene.code.file(citation.path)
    return _missing_definition(citation, file, scene) if citation.definition else _missing_lines(citation, file, scene)


def _missing_lines(citation: Citation, file: FileAt, scene: Scene) -> Fault | None:
    length = scene.code.ask(line_count, file)
    if all(first <= length and last <= length + _SPARE_LINES for first, last in citation.ranges):
        return None
    message = f"cites {citation.text}, but that file has {count(length, 'line')}"
    return Fault("error", message, "cite the lines that the page is about, or a definition by its name", file.path)


def _missing_definition(citation: Citation, file: FileAt, scene: Scene) -> Fault | None:
    name = citation.definition or ""
    *owners, last = re.split(r"::|[.#]", name.rstrip("?!="))
    is_prose = scene.code.source.file(*file).dialect.style == "prose"
    if is_prose or not last.isidentifier() or scene.code.ask(definitions_named, file, ".".join([*owners, last])):
        return None
    # Where the word stands in the code, it may be defined in a way that no outline shows.
    is_used = scene.code.ask(uses_word, file, last)
    has_another_owner = bool(owners) and bool(scene.code.ask(definitions_named, file, last))
    if is_used and not has_another_owner:
        return None
    nearest = scene.code.ask(_nearest_definition, file, name)
    hint = f"did you mean {file.path}#{nearest}?" if nearest else "cite a definition that the file has, or the file"
    message = f"cites {citation.text}, but that file has no such definition"
    return Fault("warning" if is_used else "error", message, hint, file.path, definition=name)


def _nearest_definition(file: SourceFile, name: str) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(name, [item.name for item in file.all_definitions], 1)), None)


KIND = Kind("impossible-citation", __doc__, "cannot exist", find, fits, judge, find_in_frontmatter=find_in_frontmatter)
