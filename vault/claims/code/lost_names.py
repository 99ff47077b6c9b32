"""A name that the program defined when a claim was written, and what became of it."""

from typing import NamedTuple

from linkgraph.edit.byte_edits import Edit
from vault.claims.code.outlines import declaration_of, new_name, uses_word
from vault.claims.code.present import Code
from vault.claims.code.witness import Turn, Witness
from vault.claims.kind import Fault
from vault.source.source import FileAt
from vault.source.syntax.definitions import Definition
from vault.source.syntax.source_file import SourceFile

_MAX_FILES = 40  # that held the name, in which to look for its definition


class Loss(NamedTuple):
    name: str
    file: FileAt  # as it was
    definition: Definition  # its own, or that of the function whose parameter it was
    turn: Turn
    heir: str | None  # its new name
    when: str  # as its witness says it

    def fault(self, written: str, start: int) -> Fault:
        """The error for a mention whose last part, the name, begins at this offset of the page."""
        was = f"`{written}` was defined in {self.file.path} {self.when}"
        place = (self.turn.after or self.file).path, None, self.definition.name, self.turn.commit
        if self.heir is None:
            return Fault("error", f"{was}, and is gone {self.turn.since}", "say what the code does now", *place)
        repair = Edit(start, start + len(self.name), self.heir)
        return Fault("error", f"{was}, and is `{self.heir}` {self.turn.since}", f"write `{self.heir}`", *place, repair)


def loss_of(name: str, code: Code, witness: Witness) -> Loss | None:
    """For a name that the code has ceased to use. None if the program did not define it then."""
    # Code that has become a submodule may well have the name still.
    files = [file for file in witness.own_files_with(name) if not code.is_out_of_sight(file.path)]
    declared = [(file, code.ask(declaration_of, file, name)) for file in files[:_MAX_FILES]]
    losses = [loss_from(file, definition, name, code, witness) for file, definition in declared if definition]
    if not losses:
        return None
    own = next((loss for loss in losses if loss.definition.short_name == name), losses[0])
    heirs = {loss.heir for loss in losses if loss.heir}
    return own._replace(heir=heirs.pop() if len(heirs) == 1 else None)


def loss_from(file: FileAt, definition: Definition, name: str, code: Code, witness: Witness) -> Loss:
    """For a definition that one file has lost."""
    if code.uses(name):
        turn = witness.turn(file, lambda version: code.ask(_defines, version, definition.name))
    else:
        turn = witness.turn(file, lambda version: code.ask(uses_word, version, name))
    heir = heir_in(turn, definition.name, code) if definition.short_name == name else None
    return Loss(name, file, definition, turn, heir if heir and code.uses(heir) else None, witness.when)


def heir_in(turn: Turn, name: str, code: Code) -> str | None:
    if (after := turn.after) is None:
        return None
    source = code.source
    key = "new name", *turn.before, *after, name
    return source.cache.remember(key, lambda: new_name(source.file(*turn.before), source.file(*after), name))


def _defines(file: SourceFile, name: str) -> bool:
    return name.rpartition(".")[2].encode() in file.read() and bool(file.exactly(name))
