"""The lists and tables that give one member of a type in each item or row."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from vault.claims.prose.sentences import CODE, ListedMember, NameSpan, Sentence

MEMBERS = r"fields?|variants?|methods?|members?|propert(?:y|ies)|attributes?|字段|方法|成员|变体|属性|フィールド|필드"

_TYPE = r"[A-Z][A-Z\d]*+[a-z]\w*+|[A-Z]{3,}+"


def listed_members(sentences: Sequence[Sentence]) -> Iterator[tuple[Sentence, ListedMember]]:
    """Each sentence that opens such an item or row, with the member that it gives."""
    lead: Sentence | None = None
    for is_listed, run in groupby(sentences, lambda item: item.paragraph.kind == "row" or item.paragraph.depth > 0):
        group = list(run)
        if not is_listed:
            lead = group[-1]
        elif lead and (owner := _owner(lead, group[0])):
            names = {sentence: name for sentence in group if (name := _opening_name(sentence))}
            all_names = tuple(name.chain for name in names.values())
            yield from ((sentence, ListedMember(owner, name, all_names)) for sentence, name in names.items())


def _owner(lead: Sentence, first: Sentence) -> str | None:
    """The type that the sentence before a list names, or else the nearest heading that is a type's name."""
    if lead.is_sample or not re.search(MEMBERS, " ".join([lead.prose, *first.paragraph.header[:1]]).lower()):
        return None
    if types := {name.chain for name in lead.names if re.fullmatch(_TYPE, name.chain)}:
        return types.pop() if len(types) == 1 else None
    headings = (re.fullmatch(rf"`({_TYPE})`|(\w+[a-z][A-Z]\w+)", heading) for heading in lead.setting.sections[-2:])
    return next((found[1] or found[2] for found in reversed(list(headings)) if found), None)


def _opening_name(sentence: Sentence) -> NameSpan | None:
    paragraph = sentence.paragraph
    if paragraph.kind not in ("item", "row") or paragraph.depth > 1 or sentence.start != paragraph.start:
        return None
    name = next(iter(sentence.names), None)
    opens = name and name.chain.isidentifier() and sentence.between(sentence.start, name.start).strip("|* ") == CODE
    return name if opens else None
