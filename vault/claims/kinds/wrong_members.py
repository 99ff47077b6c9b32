"""The text lists other fields, variants or methods than a type has.

Lists are read from the declarations in samples, from code spans such as `Point { x, y }`, from sentences such as
"`Point` has the fields `x` and `y`", and from a list or a table that gives one field in each item.

It is an error if a listed member was the type's when the list was written, and is gone. It is a warning if a list that
was complete lacks a new member, or if a list that is mostly right has a member that the type never had.

```console
$ printf 'struct Point {\\n    x: i32,\\n    y: i32,\\n    depth: i32,\\n}\\n' > ../point.rs
$ cat points.md
A position is a `Point { x, y, depth }`.
$ git add .. && git commit -qm 'Describe the points'
$ printf 'struct Point {\\n    x: i32,\\n    y: i32,\\n}\\n' > ../point.rs
$ vault check
points.md:1:18: error[wrong-members] `Point` had `depth` when this line was written, and has not since an uncommitted change (point.rs:1)
  fix: list the members that it has
```
"""  # noqa: E501

import re
from collections.abc import Iterator
from typing import NamedTuple

from linkgraph.wording import listed
from vault.claims.code.owners import Owner, owner_named, part_of
from vault.claims.code.witness import Witness
from vault.claims.kind import Claim, Fault, Kind, Said
from vault.claims.prose.member_lists import MEMBERS
from vault.claims.prose.samples import is_same_language, sample_file
from vault.claims.prose.sentences import CODE, Sentence
from vault.claims.prose.spelling import NAME, folded
from vault.claims.scene import Scene
from vault.source.source import FileAt
from vault.source.syntax.definitions import Definition
from vault.source.syntax.dialects import dialect_of
from vault.source.syntax.scan import Scan

_BRACED = r"(?:(?:type|struct|interface|enum|class) )?(?P<name>[A-Z]\w*+)?(?:<[^{}]*?>)? ?(?:= ?)?(?:\w++ & )?\{"
_HAS = r"(?:\w++ )?(?:has|have|with|contains|holds|defines|exposes|carries|stores)"
_LISTS = (
    rf"{_HAS} (?:the |these |only )?(?:\w++ )?(?:{MEMBERS}):?|(?:\w++ )?(?:{MEMBERS})(?: are|:)"
    rf"|的?(?:{MEMBERS})(?:有|包括|是|为)：?"
)
_MEMBERS_OF = rf"(?:{MEMBERS}) of (?:an? |the )?{CODE}\Z"
_BETWEEN = r"[,、/]? ?(?:and|or|和|と)?"
_ELIDES = r"\.\.\.|…|\.\.\s*\}|\betc\b|\bmore\b|\bothers?\b|\bomitted\b"


class Listed(NamedTuple):
    members: tuple[str, ...]
    is_complete: bool
    sample: str  # the path of the `sample_file` that declares it, if one does
    only: str = ""  # the member that this claim is about, where each has an item of its own


def find(sentence: Sentence) -> Iterator[Said]:
    for name, start, end, shown in (*_in_braces(sentence), *_in_words(sentence), *_in_sample(sentence)):
        if len(shown.members) > 1:
            yield Said(f"{name} {{…}}", start, end, (name, *shown.members), shown)
    if sentence.member and len(sentence.member.all_names) > 1:
        owner, (member, start, end, _), members = sentence.member
        yield Said(f"{owner}.{member}", start, end, (owner, member), Listed(members, False, "", member))


def _in_braces(sentence: Sentence) -> Iterator[tuple[str, int, int, Listed]]:
    for span in sentence.spans:
        found = re.match(_BRACED, span.text) if span.text.endswith("}") else None
        if found is None:
            continue
        said_of = [
            item.chain
            for item in sentence.names
            if item.end < span.start and sentence.gap(item.end, span.start) in ("is", "=", ":")
        ]
        scan = Scan(dialect_of("list.ts"), span.text.replace(";", ",").encode("ascii", "replace"))
        entries = [scan.text(*entry) for entry in scan.entries(scan.inside(found.end() - 1))]
        members = [member[1] for entry in entries if (member := re.match(rf"(?:readonly |pub )?({NAME})", entry))]
        name = found["name"] or next((chain for chain in said_of[-1:] if re.fullmatch(r"[A-Z]\w+", chain)), None)
        if name:
            yield name, span.start, span.end, Listed(tuple(members), len(members) == len(entries), "")


def _in_words(sentence: Sentence) -> Iterator[tuple[str, int, int, Listed]]:
    names = sentence.names
    for number, owner in enumerate(names[:-2]):
        if not re.fullmatch(r"[A-Z]\w+", owner.chain):
            continue
        gap, before = sentence.gap(owner.end, names[number + 1].start), sentence.between(owner.start - 30, owner.start)
        names_them = re.fullmatch(_LISTS, gap) or (gap in ("are", "are:", ":") and re.search(_MEMBERS_OF, before))
        if names_them or re.fullmatch(_HAS, gap):
            members = [names[number + 1]]
            for name in names[number + 2 :]:
                if not re.fullmatch(_BETWEEN, sentence.gap(members[-1].end, name.start)):
                    break
                members.append(name)
            ends_sentence = not sentence.between(members[-1].end, sentence.end).strip(f"{CODE}.。 \n")
            shown = Listed(tuple(item.chain for item in members), bool(names_them) and ends_sentence, "")
            yield owner.chain, owner.start, members[-1].end, shown


def _in_sample(sentence: Sentence) -> Iterator[tuple[str, int, int, Listed]]:
    declares = sentence.is_sample and re.search(r"\b(?:class|struct|interface|enum|type|trait) [A-Z]", sentence.text)
    sample = sample_file(sentence) if declares else None
    for definition in sample.blocks if sample else ():
        assert sample
        text = sentence.text[definition.start : definition.end]
        if definition.kind == "type" and not definition.owner and not re.match(r"impl\b|extension\b", text):
            members = tuple(item.short_name for item in sample.members(definition.name) if item.end <= definition.end)
            shown = Listed(members, re.search(_ELIDES, text) is None, sample.path)
            yield definition.name, sentence.start + definition.start, sentence.start + definition.end, shown


def _owner(claim: Claim, scene: Scene) -> Owner | None:
    shown: Listed = claim.detail
    owner = owner_named(claim.words[0], scene.code)
    if owner is None or (shown.sample and not is_same_language(shown.sample, owner.home[0].path)):
        return None
    return owner


def _strangers(shown: Listed, owner: Owner) -> list[str]:
    known = {folded(name) for name in owner.members.union(*(part.words for part in owner.parts.values()))}
    return [name for name in shown.members if folded(name) not in known]


def _disputed(shown: Listed, owner: Owner) -> list[str]:
    return [name for name in _strangers(shown, owner) if shown.only in ("", name)]


def _unlisted(shown: Listed, members: tuple[Definition, ...]) -> list[str]:
    """The members that a list lacks, among those of the sorts that it has."""
    names = set(map(folded, shown.members))
    sorts = {item.kind for item in members if folded(item.short_name) in names}
    public = (item for item in members if item.kind in sorts and not item.short_name.startswith(("_", "#")))
    return [item.short_name for item in public if folded(item.short_name) not in names]


def fits(claim: Claim, scene: Scene) -> bool:
    shown: Listed = claim.detail
    owner = _owner(claim, scene)
    if owner is None:
        return True
    may_lack = scene.doubts and shown.is_complete and _unlisted(shown, owner.parts[owner.home[0]].members)
    return not _disputed(shown, owner) and not may_lack


def judge(claim: Claim, scene: Scene, witness: Witness | None) -> Fault | None:
    shown: Listed = claim.detail
    owner, name = _owner(claim, scene), claim.words[0]
    assert owner
    file, definition = owner.home
    place = file.path, definition.first_line, definition.name
    where, hint = f"({file.path}:{definition.first_line})", "list the members that it has"

    def members_in(version: FileAt) -> tuple[Definition, ...]:
        part = scene.code.ask(part_of, version, name)
        return part.members if part else ()

    def has_all(version: FileAt, names: list[str] | tuple[str, ...]) -> bool:
        return {folded(item.short_name) for item in members_in(version)}.issuperset(map(folded, names))

    old = witness.version_of(file) if witness else None
    strangers = _disputed(shown, owner)
    if (
        witness
        and old
        and strangers
        and has_all(old, shown.members)
        and (owner.is_known or not scene.code.uses(strangers[0]))
    ):
        turn = witness.turn(old, lambda version: has_all(version, strangers))
        message = f"`{name}` had {_quoted(strangers)} {witness.when}, and has not {turn.since} {where}"
        return Fault("error", message, hint, *place, turn.commit)
    if not scene.doubts:
        return None
    unlisted = _unlisted(shown, members_in(file)) if shown.is_complete else []
    if witness and old and unlisted and has_all(old, shown.members) and not _unlisted(shown, members_in(old)):
        turn = witness.turn(old, lambda version: not _unlisted(shown, members_in(version)))
        message = f"this list was complete {witness.when}, and `{name}` has {_quoted(unlisted)} too {turn.since}"
        message += f" {where}"
        return Fault("warning", message, hint, *place, turn.commit)
    is_plain = not claim.hedged or (bool(shown.sample) and scene.is_about_the_code)
    if strangers and is_plain and owner.is_known and 3 * len(_strangers(shown, owner)) <= len(shown.members):
        return Fault("warning", f"`{name}` has no {_quoted(strangers)} {where}", hint, *place)
    return None


def _quoted(names: list[str]) -> str:
    return listed([f"`{name}`" for name in names], 5)


KIND = Kind("wrong-members", __doc__, "has other members in the code", find, fits, judge)
