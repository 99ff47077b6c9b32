"""The text gives a constant, a setting or a parameter another value than the code does.

Values are read from prose ("defaults to 30 seconds"), from a table's Default column, from `name = 5`, and from any
number that shares a sentence with the name. Units are allowed for, so "30 seconds" agrees with `30_000`.

It is an error if the code had the stated value when the line was written, and has another now; for a name of one word,
such as `timeout`, the page has to give its owner or its file too. A default or a constant that never had the stated
value is a warning. That is an error too if there is no doubt which one is meant: the code has one value for the name,
and it is a constant's amount, or in a file that the page cites.

A YAML, TOML or JSON file can disprove a value only if the page cites or names it, or if its name says that it holds the
defaults or the settings. Any other may be just one use of the program. So may a shell script, which can disprove a
value that it never had only if the page cites or names it.

```console
$ echo 'max_failures = 3' > ../settings.py
$ cat agent.md
`max_failures` defaults to 3.
$ git add .. && git commit -qm 'Describe the agent'
$ echo 'max_failures = 5' > ../settings.py
$ vault check
agent.md:1:2: error[wrong-value] `max_failures` was 3 when this line was written, and is 5 since an uncommitted change (settings.py:1)
  fix: give the value that it has now
```
"""  # noqa: E501

import re
from collections.abc import Iterator
from typing import NamedTuple

from vault.claims.code.outlines import is_machine_made
from vault.claims.code.present import OWN
from vault.claims.code.witness import Witness
from vault.claims.kind import Claim, Fault, Kind, Said
from vault.claims.prose.literals import is_literal, literals_in
from vault.claims.prose.sentences import Sentence
from vault.claims.prose.spelling import SCRIPT_SUFFIXES, folded, is_compound, is_constant, parts_of, spellings
from vault.claims.prose.stated_values import Form, stated_values
from vault.claims.scene import Scene
from vault.source.roles import role_of
from vault.source.source import FileAt
from vault.source.syntax.dialects import suffix_of
from vault.source.syntax.facts.bindings import Binding, bindings, likely_values
from vault.source.syntax.facts.stated import agrees
from vault.source.syntax.source_file import SourceFile

_MAX_FILES = 60  # that hold a name; past it the name is too common to be followed
_FEW_FILES = 5  # the same, for a name of one word on a page that cites source
_LONGEST_SHOWN = 60

_NAMES_AN_AMOUNT = r"(?i)max|min|limit|count|num|size|depth|retr|attempts|time|delay|interval"
_HOLDS_DEFAULTS = r"(?i)default[^/]*(?:/[^/]*)?$|(?:^|/)(?:config|settings|values|application)\.\w+$"


class Statement(NamedTuple):
    name: str
    owner: str
    value: str
    form: Form
    others: tuple[str, ...]  # the sentence's other values, one of which may be the right one


class _Place(NamedTuple):
    """Where the code gives the name a value."""

    file: FileAt
    name: str  # as it is spelled there
    binding: Binding

    @property
    def holder(self) -> str:
        return self.binding.definition.name if self.binding.definition else ""

    @property
    def shown(self) -> str:
        text = " ".join(self.binding.value.text.split())
        worth = self.binding.value.worth
        is_built = worth is not None and worth.kind in ("number", "text", "boolean") and not is_literal(text)
        if is_built and worth:
            text = f"{worth.value:g}" if worth.kind == "number" else repr(worth.value)
        return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}…"

    def has(self, value: str) -> bool | None:
        if "\\" in value and value.replace("\\", "").strip("\"'") == self.shown.replace("\\", "").strip("\"'"):
            return True  # however often its backslashes are escaped
        return agrees(value, self.binding.value.worth)


def find(sentence: Sentence) -> Iterator[Said]:
    found = stated_values(sentence)
    values = [literal.text for literal in literals_in(sentence)] if found and not sentence.is_sample else []
    for chain, value, form, start in found:
        *owners, name = parts_of(chain)
        owners = owners or _table_of(sentence)
        if form == "near" and not _may_be_its_value(name, value.text):
            continue
        others = tuple(dict.fromkeys(other for other in values if other != value.text)) if form == "near" else ()
        statement = Statement(name, owners[-1] if owners else "", value.text, form, others)
        words = (name,) if is_constant(name) or form == "near" else tuple(spellings(name)[:5])
        end = value.end if start <= value.start else start + len(chain)
        yield Said(f"{chain} = {value.text}", min(start, value.start), end, words, statement)


def _may_be_its_value(name: str, value: str) -> bool:
    """For a value that only shares the name's sentence. A number in words most often counts something else."""
    is_plausible = not value[0].isalpha() or re.search(_NAMES_AN_AMOUNT, name) is not None
    return is_constant(name) or (is_compound(name) and is_plausible)


def _table_of(sentence: Sentence) -> list[str]:
    """The `[search]` with which a row or an item about that table of settings opens."""
    opening = re.match(r"[|*\s]*`\[+([\w.-]+)\]+`", sentence.paragraph.text)
    return opening[1].split(".") if opening else []


def fits(claim: Claim, scene: Scene) -> bool:
    statement: Statement = claim.detail
    likely = [worth for file, name in _holders(claim, scene) for worth in scene.code.ask(likely_values, file, name)]
    if all(agrees(statement.value, worth) for worth in likely):
        return True
    places = [place for place in _places(claim, scene) if place.binding.role != "use"]
    if statement.form == "near" and any(place.has(value) for place in places for value in statement.others):
        return True
    return not any(_differs(place, statement) for place in places)


def _differs(place: _Place, statement: Statement) -> bool:
    if statement.form == "setting" and (
        place.binding.role == "default" or suffix_of(place.file.path) in SCRIPT_SUFFIXES
    ):
        return False
    if statement.form == "near" and place.shown.startswith("0x") and not statement.value.startswith("0x"):
        return False  # such a number is made of fields, and the text may give just one
    return place.has(statement.value) is False


def _holders(claim: Claim, scene: Scene) -> Iterator[tuple[FileAt, str]]:
    """The files that hold the name, each with its spelling there."""
    for name in claim.words:
        if is_compound(name) or "-" in name or name == claim.detail.name:
            files = [file for file in scene.code.files_with(name, OWN) if _can_disprove(file.path, scene)]
            is_common = len(files) > (_MAX_FILES if _is_distinct(name) or not scene.cited else _FEW_FILES)
            if is_common:
                files = [file for file in files if file.path in scene.cited][:_MAX_FILES]
            yield from ((file, name) for file in files)


def _can_disprove(path: str, scene: Scene) -> bool:
    return role_of(path) == "program" or _is_named(path, scene) or re.search(_HOLDS_DEFAULTS, path) is not None


def _is_named(path: str, scene: Scene) -> bool:
    return path in scene.cited or path in scene.reading.paths


def _is_distinct(name: str) -> bool:
    return is_compound(name) or "-" in name or is_constant(name)


def _places(claim: Claim, scene: Scene) -> list[_Place]:
    """Those that belong to the owner that the text gives count before others."""
    statement: Statement = claim.detail
    holders = _holders(claim, scene)
    places = [_Place(file, name, item) for file, name in holders for item in scene.code.ask(_bindings, file, name)]
    if not statement.owner:
        return places
    owned = [place for place in places if folded(statement.owner) in folded(f"{place.file.path} {place.holder}")]
    return owned if owned or not is_compound(statement.name) else places


def _bindings(file: SourceFile, name: str) -> list[Binding]:
    """Less those such as `HTTP_PORT = "http.port"`, which only spell the name out."""
    found = bindings(file, name) if likely_values(file, name) and not is_machine_made(file) else []
    return [item for item in found if folded(item.value.text.strip("\"'").replace(".", "")) != folded(name)]


def judge(claim: Claim, scene: Scene, witness: Witness | None) -> Fault | None:
    statement: Statement = claim.detail
    places = _places(claim, scene)
    defining = [place for place in places if place.binding.role != "use"]
    differing = [place for place in defining if _differs(place, statement)]
    # Only a default has to be defined so. Any other statement may be about a place that sets a namesake.
    agreeing = [place for place in (defining if statement.form == "default" else places) if place.has(statement.value)]
    for place in differing if witness else ():
        assert witness
        old = witness.version_of(place.file)
        if old and _has_it(old, place, statement, scene) and not _has_it(place.file, place, statement, scene):
            return _changed(claim, scene, witness, old, place, agreeing)
    if claim.hedged or statement.form in ("near", "setting") or any(place.has(statement.value) for place in places):
        return None
    return None if _has_namesakes(statement, scene) else _never_had(claim, scene, differing, defining)


def _has_namesakes(statement: Statement, scene: Scene) -> bool:
    """Whether the page gives the name many defaults, as one does with a section for each plugin."""
    stated = (claim.detail for claim in scene.reading.claims if claim.kind == KIND.name)
    return len({item.value for item in stated if (item.name, item.form) == (statement.name, "default")}) > 2


def _has_it(file: FileAt, like: _Place, statement: Statement, scene: Scene) -> bool:
    """Whether some version of a file has the stated value at the same place."""
    there = (_Place(file, like.name, item) for item in scene.code.ask(_bindings, file, like.name))
    return any(
        place.holder == like.holder and place.binding.role != "use" and place.has(statement.value) for place in there
    )


def _changed(
    claim: Claim, scene: Scene, witness: Witness, old: FileAt, place: _Place, agreeing: list[_Place]
) -> Fault | None:
    statement: Statement = claim.detail
    rivals = [item for item in agreeing if item.file.path in scene.cited]
    if role_of(place.file.path) == "settings":  # which override what the program falls back on
        rivals = [item for item in rivals if role_of(item.file.path) == "settings"]
    is_proved = not agreeing or (place.file.path in scene.cited and not rivals)
    if not is_proved and not (scene.doubts and is_compound(statement.name) and statement.form != "near"):
        return None
    is_meant = _is_distinct(statement.name) or bool(statement.owner) or _is_named(place.file.path, scene)
    turn = witness.turn(old, lambda version: _has_it(version, place, statement, scene))
    line = place.binding.value.line
    message = (
        f"`{statement.name}` was {statement.value} {witness.when}, and is {place.shown} {turn.since} "
        f"({place.file.path}:{line})"
    )
    hint = "give the value that it has now"
    if not is_proved:
        hint = f"see which the text means: it is still {statement.value} in {agreeing[0].file.path}"
    fault = Fault("error", message, hint, place.file.path, line, place.holder, turn.commit)
    return fault if is_proved and is_meant else fault.as_doubt()


def _never_had(claim: Claim, scene: Scene, differing: list[_Place], defining: list[_Place]) -> Fault | None:
    statement: Statement = claim.detail
    name = statement.name
    differing = [place for place in differing if not _is_set_by_a_script(place, scene)]
    is_distinct = _is_distinct(name)
    is_meant = is_distinct or bool(statement.owner) or all(place.file.path in scene.cited for place in defining)
    if (
        not differing
        or not is_meant
        or (statement.form == "equation" and not is_constant(name))
        or not _is_comparable(statement, differing)
    ):
        return None
    if any(
        scene.code.ask(_stands_near, file, name, statement.value)
        for file in scene.code.files_with(name, OWN)[:_MAX_FILES]
    ):
        return None
    place = differing[0]
    has_one_value = len({item.binding.value.worth for item in differing}) == 1
    is_its_constant = is_constant(name) and place.binding.role == "definition" and not _is_text(place)
    is_proved = is_distinct and has_one_value and (is_its_constant or place.file.path in scene.cited)
    # A zero often means that the real default is worked out later.
    is_proved = is_proved and place.shown not in ("0", "-1", '""', "''", "[]")
    if not is_proved and place.shown.lower() in ("true", "false"):
        return None  # some branch sets a switch the other way
    line = place.binding.value.line
    message = f"`{name}` is {place.shown}, and not {statement.value} ({place.file.path}:{line})"
    return Fault(
        "error" if is_proved else "warning", message, "give the value that it has", place.file.path, line, place.holder
    )


def _is_set_by_a_script(place: _Place, scene: Scene) -> bool:
    """Unless the page is about that script, it is one use of the program, or has a variable of its own."""
    return suffix_of(place.file.path) in SCRIPT_SUFFIXES and not _is_named(place.file.path, scene)


def _is_comparable(statement: Statement, differing: list[_Place]) -> bool:
    """Text that is not in quotes may describe a value, as `$HOME/.cache` or `currentDirectory` do."""
    is_text = re.fullmatch(r"""["'].*["']|(?!(?:true|false)\Z)[a-z][a-z\d.-]*""", statement.value) is not None
    return is_text or not any(map(_is_text, differing))


def _is_text(place: _Place) -> bool:
    """A constant that holds text is often the key of a setting, whose value is what the page states."""
    worth = place.binding.value.worth
    return worth is not None and worth.kind in ("text", "list")


def _stands_near(file: SourceFile, name: str, value: str) -> bool:
    """Whether the code has the stated number or text on a line with the name, in some form that is not understood."""
    word = re.match(r"\W*([\w.]*)", value.replace(",", ""))
    if word is None or word[1].lower() in ("true", "false"):
        return False
    lines = file.scan.code.split(b"\n")
    near = (b" ".join(lines[line - 1 : line + 1]).replace(b"_", b"") for line in file.lines_using(name))
    return any(re.search(rb"(?<![\w.])%b(?![\w.])" % re.escape(word[1].encode()), text) for text in near)


KIND = Kind("wrong-value", __doc__, "does not hold in the code", find, fits, judge)
