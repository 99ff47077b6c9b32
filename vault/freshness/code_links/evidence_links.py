"""Links from the evidence against a page to its code, which the page itself need not name."""

from collections.abc import Iterator
from contextlib import suppress

from vault.claims.code.present import Code
from vault.freshness.code_links.links import CodeLink, CodePlace
from vault.freshness.code_links.names import defined_in
from vault.freshness.verdict import Evidence, Verdict
from vault.git.errors import MissingObject


def evidence_key(item: Evidence) -> str:
    """What stands for a page's words in such a link. The braces keep it apart from a citation."""
    return f"{{{item.file}#{item.definition or ''}}}"


def evidence_links(code: Code, verdict: Verdict | None) -> Iterator[CodeLink]:
    """Each leads to the definition as it is now, or else to its file. Code that is gone has none."""
    for item in verdict.evidence if verdict else ():
        if item.line and item.file in code.source.tree.entries:
            with suppress(MissingObject):
                line, _ = item.paragraph or (item.line, item.line)
                yield CodeLink(evidence_key(item), line, _place(code, item))


def _place(code: Code, item: Evidence) -> CodePlace:
    found = defined_in(code, code.file(item.file), item.definition) if item.definition else None
    return CodePlace(item.file, (found.definition.first_line, found.definition.last_line) if found else None)
