"""The text names a function, type, field or constant that the code does not have.

It is an error if the program defined the name, outside its tests and examples, when the line was written, and no code
has it now outside comments. `vault check --fix` follows a definition that was renamed. It is only a warning if the
commit that removed the name also wrote it in the page, as one does that moves it to another library, or if a user's
manual has the name in plain text, where it may be a brand or a label.

A name in code font that the code does not have in any spelling, and did not have then, is a warning with the nearest
real name: it may be invented. There is none for a name that the sentence gives to another library, that the page's own
samples bring in, or in a page where many names are unknown, which is then about other code. A name in capitals is
doubted only if it begins as one of the code's does, or with the project's own name.

```console
$ printf 'def apply_discount(price):\\n    return price * 0.9\\n' > ../cart.py
$ cat cart.md
`apply_discount` takes a tenth off. `apply_discounts` is run for each item.
$ git add .. && git commit -qm 'Describe the cart'
$ sed -i.old s/apply_discount/reduce_price/ ../cart.py && rm ../cart.py.old
$ vault check
cart.md:1:2: error[missing-name] `apply_discount` was defined in cart.py when this line was written, and is `reduce_price` since an uncommitted change
  fix: write `reduce_price`; `vault check --fix` does that
cart.md:1:38: warning[missing-name] `apply_discounts` is not in the code
  fix: use the name that the code has, or say whose name this is
```
"""  # noqa: E501

import re
from collections.abc import Iterator
from typing import NamedTuple

from vault.claims.code.lost_names import Loss, loss_of
from vault.claims.code.variables import has_own_prefix, may_be_composed
from vault.claims.code.witness import Witness
from vault.claims.kind import Claim, Fault, Kind, Said
from vault.claims.prose.sentences import CODE, Sentence
from vault.claims.prose.spelling import (
    CHAIN,
    NAME,
    STARTS_WORD,
    compound_names,
    folded,
    is_compound,
    is_constant,
    spellings,
    words_of,
)
from vault.claims.scene import Scene
from vault.source.syntax.source_file import SourceFile

_SHORTEST_PLAIN = 4  # letters of a name that is one word

# "React's `x`", "the Node `x`", "`x` from lodash".
_OWNED_BEFORE = (
    rf"(?:(?<![Tt]he )\b\w++['’]s(?: [a-z]+)?|[a-z,(:] ?\b[A-Z][\w.+#]*[\w+#])[ *]+"
    rf"(?:{CODE}+(?:,| or| and|/) ?)*{CODE}?\Z"
)
_OWNED_AFTER = rf"{CODE}*(?: [a-z]+)? (?:from|of|in) (?:the )?(?:[A-Z]\w+|\w+ (?:library|package|crate|module))"
_LINKS_AWAY = r"[^\[\]]{0,80}+\]\(https?://"

_BRAND = r"[a-z]{0,3}[A-Z][A-Za-z\d]*+"
_PLACEHOLDER = r"_*(?i:my|your|foo)(?![a-z])|\w+Here$"
_OFTEN_MADE_UP = r"_*(?i:some|bar|old|new|example)(?![a-z])|__\w+__$|\w+(?:Error|Exception)$"


class Mention(NamedTuple):
    qualifier: str  # the `os` of `os.path.join`
    can_be_doubted: bool
    may_be_a_label: bool = False  # it is in plain text, and spelled as brands and the keys of settings are


def find(sentence: Sentence) -> Iterator[Said]:
    if sentence.is_sample:
        return
    whole = {name.start for name in sentence.names}
    for span in sentence.spans:
        text = sentence.without_paths[span.start - sentence.start : span.end - sentence.start]
        is_ours = span.start in whole and not _is_given_away(sentence, span.start, span.end)
        for number, chain in enumerate(re.finditer(rf"{STARTS_WORD}{CHAIN}", text)):
            is_named = span.start in whole and number == 0
            yield from _in_chain(chain, span.start, is_named=is_named, is_ours=is_ours and is_named)
    for found in compound_names(sentence.prose):
        start = sentence.start + found.start()
        if sentence.without_paths[found.start()] != " ":
            mention = Mention("", can_be_doubted=False, may_be_a_label="_" not in found[0])
            yield Said(found[0], start, start + len(found[0]), (found[0],), mention)


def _in_chain(chain: re.Match[str], offset: int, *, is_named: bool, is_ours: bool) -> Iterator[Said]:
    parts = list(re.finditer(NAME, chain[0]))
    is_hyphenated = chain.string.startswith("-", chain.end()) or chain.string.endswith("-", 0, chain.start())
    for part in parts:
        name, start = part[0], offset + chain.start() + part.start()
        stands_out = is_named or _is_used_as_code(name, chain.string, chain.start() + part.start())
        if is_compound(name) or (stands_out and len(name) >= _SHORTEST_PLAIN and not is_hyphenated):
            can_be_doubted = is_ours and is_compound(name) and not name.endswith("_") and not is_hyphenated
            qualifier = parts[0][0] if part.start() else ""
            yield Said(name, start, start + len(name), (name,), Mention(qualifier, can_be_doubted))


def _is_used_as_code(word: str, text: str, start: int) -> bool:
    """`Cart` is in `list[Cart]`, and `total` in `a + total()`. `Options` is not in `Build Options`."""
    before, after = text[:start], text[start + len(word) :]
    is_marked = re.search(r"(?:[<(\[&.:]|[:,>|=] |new )\Z", before[-4:]) or re.match(r"[<\[.]|::| \{", after)
    return after.startswith("(") or (word.istitle() and bool(is_marked))


def _is_given_away(sentence: Sentence, start: int, end: int) -> bool:
    before, after = sentence.between(start - 120, start), sentence.between(end, end + 40)
    is_linked = re.compile(_LINKS_AWAY).match(sentence.text, end - sentence.start)
    return bool(is_linked or re.search(_OWNED_BEFORE, before) or re.match(_OWNED_AFTER, after))


def fits(claim: Claim, scene: Scene) -> bool:
    return scene.code.uses(claim.subject)


def judge(claim: Claim, scene: Scene, witness: Witness | None) -> Fault | None:
    name = claim.subject
    loss = loss_of(name, scene.code, witness) if witness else None
    if loss and scene.may_mean(loss) and (is_compound(name) or _is_meant_by_one_word(loss, scene)):
        if _is_namesake(claim.detail, loss, scene):
            return None
        fault = loss.fault(name, claim.start)
        return fault.as_doubt() if claim.detail.may_be_a_label and not scene.is_about_the_code else fault
    if not scene.doubts or not _is_doubtful(claim, scene) or (witness and witness.files_with(name)):
        return None
    nearest = scene.code.nearest(name)
    is_our_variable = is_constant(name) and has_own_prefix(name, scene.code)
    if not (scene.is_about_the_code or is_our_variable or (nearest and _is_made_of_own_words(name, scene))):
        return None
    hint = f"did you mean `{nearest}`?" if nearest else "use the name that the code has, or say whose name this is"
    return Fault("warning", f"`{name}` is not in the code", hint)


def _is_meant_by_one_word(loss: Loss, scene: Scene) -> bool:
    """In a user's manual, such a word is more often a value or a label than the variable that was spelled like it."""
    is_prominent = loss.definition.kind in ("type", "function")
    return loss.definition.short_name == loss.name and (is_prominent or scene.is_about_the_code)


def _is_namesake(mention: Mention, loss: Loss, scene: Scene) -> bool:
    """A brand outlives the variant that was named for it, and another library's `ts.find` was not our `find`."""
    if mention.may_be_a_label:
        return bool(re.fullmatch(_BRAND, loss.name)) and loss.definition.kind in ("field", "value")
    qualifier = mention.qualifier
    if folded(qualifier) in folded(loss.definition.owner):
        return False
    is_another_type = qualifier[0].isupper() and bool(loss.definition.owner) and not scene.code.files_with(qualifier)
    return is_another_type or scene.code.ask(SourceFile.imports, loss.file, qualifier)


def _is_doubtful(claim: Claim, scene: Scene) -> bool:
    mention: Mention = claim.detail
    name, code = claim.subject, scene.code
    if claim.hedged or not mention.can_be_doubted or name in scene.reading.sample_words or scene.has_many_unknown_names:
        return False
    if len(name) < _SHORTEST_PLAIN or re.match(_PLACEHOLDER, name):
        return False
    if re.match(_OFTEN_MADE_UP, name) and not code.nearest(name):
        return False
    if any(code.uses(spelling) for spelling in spellings(name)[1:]) or code.mentions(name) or code.has_file_named(name):
        return False
    if name.endswith("s") and name[0].isupper() and code.uses(name[:-1]):  # several values of one type
        return False
    if is_constant(name) and not _has_known_prefix(name, scene):
        return False
    return not (mention.qualifier and _is_foreign(mention.qualifier, scene))


def _has_known_prefix(name: str, scene: Scene) -> bool:
    """An unknown constant is most often another program's environment variable, or one of ours that is put together."""
    code, prefix = scene.code, name.partition("_")[0]
    return not may_be_composed(name, code) and (has_own_prefix(name, code) or code.has_words_starting(f"{prefix}_"))


def _is_made_of_own_words(name: str, scene: Scene) -> bool:
    return all(scene.code.mentions(word) or scene.code.mentions(word.capitalize()) for word in words_of(name))


def _is_foreign(qualifier: str, scene: Scene) -> bool:
    code = scene.code
    files = code.files_with(qualifier)
    is_imported = any(code.ask(SourceFile.imports, file, qualifier) for file in files[:10])
    return not files or (is_imported and qualifier.islower() and not code.has_file_named(qualifier))


KIND = Kind("missing-name", __doc__, "is not in the code", find, fits, judge, sought=lambda claim: claim.words)
