"""The text gives a type a member that it does not have, as in `Cart.total` or `Cart::total`.

It is an error if the type had the member when the line was written, and `vault check --fix` follows a rename. It is an
error too if all of the type's members are known and this is not among them. They are not all known where the type
inherits from another library's, makes members at run time, or is in a language where any file may add one. In a
user's manual that second case is a warning, since another library may have a type of that name.

```console
$ printf 'class ShoppingCart:\\n    def total(self):\\n        return 0\\n' > ../cart.py
$ cat cart.md
`ShoppingCart.totals()` adds up the items.
$ vault check
cart.md:1:15: error[missing-member] `ShoppingCart` has no member `totals` (cart.py:1)
  fix: did you mean `total`?
```
"""

import re
from collections.abc import Iterator

from vault.claims.code.lost_names import loss_from
from vault.claims.code.owners import Owner, owner_named, part_of
from vault.claims.code.present import RUNNING, holds_text
from vault.claims.code.witness import Witness
from vault.claims.kind import Claim, Fault, Kind, Said
from vault.claims.prose.sentences import Sentence
from vault.claims.prose.spelling import FILE_SUFFIXES, NAME, STARTS_WORD, folded, is_compound
from vault.claims.scene import Scene
from vault.source.syntax.source_file import SourceFile

_MAX_SEARCHED = 40  # files that hold both words

_MEMBER = rf"{STARTS_WORD}(?=(?P<owner>[A-Z][A-Z\d]*+[a-z]\w{{0,100}}+)(?:::|\.|\#)(?P<member>{NAME})(?![*…]|-[a-z]))"
# What a language gives to every type, or to every enum.
_WELL_KNOWN = frozenset(
    "new default clone from into tryfrom tryinto tostring toowned fmt eq cmp hash drop serialize deserialize self "
    "prototype constructor name value values valueof length class this equals hashcode gettype builder call apply "
    "bind".split()
)


def find(sentence: Sentence) -> Iterator[Said]:
    for span in sentence.spans:
        text = sentence.without_paths[span.start - sentence.start : span.end - sentence.start]
        for found in re.finditer(_MEMBER, text, re.ASCII):
            owner, member = found["owner"], found["member"]
            is_file = member in FILE_SUFFIXES and text.startswith(".", found.end("owner"))  # as in `src\Cart.cs`
            if folded(member) not in _WELL_KNOWN and not member.startswith("__") and not is_file:
                start, end = found.span("member")
                yield Said(text[found.start() : end], span.start + start, span.start + end, (owner, member))


def fits(claim: Claim, scene: Scene) -> bool:
    name, member = claim.words
    code = scene.code
    both = code.files_with_all(claim.words, RUNNING)[:_MAX_SEARCHED]
    if any(code.ask(_spells_out, file, name, member) for file in both):
        return True
    owner = owner_named(name, code)
    return owner is None or _has(owner, member)


def _spells_out(file: SourceFile, owner: str, member: str) -> bool:
    return file.uses(f"{owner}.{member}") or file.uses(f"{owner}::{member}")


def _has(owner: Owner, member: str) -> bool:
    """In any spelling, through an accessor, or as a word of its declaration, such as a tag that renames a field."""
    names = {folded(name.lstrip("#$")) for name in owner.members}
    accessors = (prefix + folded(member) for prefix in ("", "get", "set", "is"))
    return not names.isdisjoint(accessors) or any(member in part.words for part in owner.parts.values())


def judge(claim: Claim, scene: Scene, witness: Witness | None) -> Fault | None:
    name, member = claim.words
    code = scene.code
    owner = owner_named(name, code)
    assert owner
    if witness and (owner.is_known or not code.files_with(member)):
        for old in filter(None, map(witness.version_of, owner.parts)):
            part = code.ask(part_of, old, name)
            if had := [item for item in (part.members if part else ()) if item.short_name == member]:
                return loss_from(old, had[0], member, code, witness).fault(claim.subject, claim.start)
    # A type with a one-word name may well be another library's too.
    is_ours = is_compound(name) or (is_compound(member) and not code.mentions(member))
    if claim.hedged or not owner.is_known or not is_ours:
        return None
    from difflib import get_close_matches

    file, definition = owner.home
    close = get_close_matches(member, sorted(owner.members), 1)
    hint = f"did you mean `{close[0]}`?" if close else "name a member that it has"
    message = f"`{name}` has no member `{member}` ({file.path}:{definition.first_line})"
    fault = Fault("error", message, hint, file.path, definition.first_line, definition.name)
    # A binding for another language gives a type its members by their names, in strings.
    is_bound = any(
        code.ask(holds_text, item, f'"{member}"') for item in code.files_with_all(claim.words)[:_MAX_SEARCHED]
    )
    return fault if scene.is_about_the_code and not is_bound else fault.as_doubt()


KIND = Kind("missing-member", __doc__, "is not in the code", find, fits, judge)
