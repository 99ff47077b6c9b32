"""A finding of `vault check`, with all that its callers need beyond what is printed."""

from collections.abc import Iterable
from typing import NamedTuple

from linkgraph.edit.byte_edits import Edit
from linkgraph.rules.rule import Finding, Level
from vault.claims.catalog import KIND_NAMES, kind_named
from vault.claims.kind import Claim, Fault

_SEVERITIES = ("error", "warning", "note")


class Objection(NamedTuple):
    """What the code has against one claim."""

    finding: Finding  # its message may quote the source
    public: str  # a message that may be published: the page's own words, a place and a commit
    file: str | None  # the source file that the proof rests on, which may be gone
    definition: str | None
    commit: str | None  # that made the claim false; None if it never was true, or the change is not committed
    repair: Edit | None  # of the page, where there is one right answer


def objection_to(path: str, claim: Claim, fault: Fault, level: Level | None) -> Objection:
    """`level` is the one that the settings give the claim's kind."""
    severity = fault.severity if level in (None, "off") else level
    assert severity in ("error", "warning", "note")
    hint = f"{fault.hint}; `vault check --fix` does that" if fault.repair else fault.hint
    finding = Finding(claim.kind, severity, path, claim.line, claim.column, fault.message, hint, claim.subject)
    public = f"`{claim.subject}` {kind_named(claim.kind).verdict}"
    if fault.commit:
        public += f" since {fault.commit[:7]}"
    if fault.file:
        public += f" ({fault.file}:{fault.line})" if fault.line else f" ({fault.file})"
    return Objection(finding, public, fault.file, fault.definition, fault.commit, fault.repair)


def without_repeats(objections: Iterable[Objection]) -> list[Objection]:
    """In the order of the pages. Of those at one place, the gravest stays, and a line has each doubt once."""

    def weight(objection: Objection) -> tuple[int, int]:
        return _SEVERITIES.index(objection.finding.severity), KIND_NAMES.index(objection.finding.rule)

    kept: list[Objection] = []
    seen: set[tuple[str, int, int | str]] = set()
    for objection in sorted(objections, key=weight):
        rule, severity, path, line, column, _, _, subject = objection.finding
        definition = f"{objection.file}#{objection.definition}"
        is_said = (severity != "error" and (path, line, subject) in seen) or (
            rule == "changed-limit" and (path, line, definition) in seen
        )
        if (path, line, column) not in seen and not is_said:
            kept.append(objection)
            seen |= {(path, line, column), (path, line, subject), (path, line, definition)}
    return sorted(kept, key=lambda item: (item.finding.path, item.finding.line, item.finding.column))
