"""Parameters that went and defaults that changed. A page names them, though neither is a definition of its own."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from vault.freshness.narrowing.change import Change
from vault.freshness.narrowing.file_change import FileChange
from vault.freshness.pages.mentions import Mention
from vault.freshness.pages.statements import Statement
from vault.source.syntax.definitions import Definition
from vault.source.syntax.facts.bindings import bindings
from vault.source.syntax.facts.signatures import Parameter, parameters
from vault.source.syntax.grammars import Kind
from vault.source.syntax.source_file import SourceFile

_LONGEST_HEADER = 40  # lines
_MAY_GIVE_DEFAULT = re.compile(
    rb"\?\?|\|\||\bor\b|default|unwrap_or|getenv|\.get\(|\.pop\(|\.fetch\(|\w\s*=[^=].*[,}]", re.IGNORECASE
)
_IS_PARAMETER = "(a parameter)"


def changed_settings(
    change: FileChange, mention: Mention, statement: Statement, known: Collection[str]
) -> Iterator[Change]:
    """One for each definition in which the name's setting changed, but for those that are `known` to have that name."""
    name, old, new = mention.name, change.old, change.new
    holders: dict[Definition, bool] = {}  # with whether a lost line there may give a default
    for number in change.lines_losing(name):
        holder = old.parsed_definition_at(number)
        if holder is None or holder.name in known or (mention.owner[:1].isupper() and mention.owner not in holder.name):
            continue
        may_give_default = bool(_MAY_GIVE_DEFAULT.search(change.lost_lines[number])) or "default" in holder.name.lower()
        if may_give_default or number < holder.first_line + _LONGEST_HEADER:
            holders[holder] = may_give_default or holders.get(holder, False)
    for holder, in_body in holders.items():
        was, now = _setting(old, holder, name, in_body), new.exactly(holder.name)
        if was and now and all(was != _setting(new, namesake, name, in_body) for namesake in now):
            yield Change(
                "stale",
                f"changed its `{name}`",
                holder.name,
                old=(holder.first_line, holder.last_line),
                new=(now[0].first_line, now[0].last_line),
                restated=not statement.terms.isdisjoint(value.strip('"') for value in was),
            )


def _setting(file: SourceFile, holder: Definition, name: str, in_body: bool) -> list[str]:
    """What a definition says of a name: that it is one of its parameters, and each default that it gives to it."""
    excerpt, own = _taken_out(file.path, file.read()[holder.start : holder.end], holder.name, holder.kind)
    named = [item for whole in own for item in (whole, *whole.parts) if item.name == name]
    values = [item.default.text for item in named if item.default]
    values += [item.value.text for item in bindings(excerpt, name) if item.role == "default"] if in_body else []
    spelled = dict.fromkeys("".join(value.replace("'", '"').split()) for value in values)
    return [_IS_PARAMETER, *spelled] if named else list(spelled)


@lru_cache(1024)
def _taken_out(path: str, text: bytes, name: str, kind: Kind) -> tuple[SourceFile, list[Parameter]]:
    """A definition as a file of its own, so that no more of a large one is scanned, and its parameters."""
    alone = Definition(name, kind, 1, text.count(b"\n") + 1, 0, len(text))
    excerpt = SourceFile(path, lambda: text, lambda: [alone])
    return excerpt, (parameters(excerpt, alone) or []) if kind == "function" else []
