"""Findings as text, JSON, GitHub annotations and SARIF."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from linkgraph.rules.rule import Finding, Rule
from linkgraph.wording import count
from vault.cli.output.terminal import paint, printable
from vault.version import __version__

if TYPE_CHECKING:
    from vault.claims.kind import Kind

_COLOURS = {"error": "red", "warning": "yellow", "note": "blue"}
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_ANNOTATIONS_OF_A_LEVEL = 10  # GitHub drops any more from one step
# In a SARIF message, `{0}` stands for an argument and `[text](target)` is a link.
_SARIF_BRACES = str.maketrans({"{": "{{", "}": "}}"})
_SARIF_BRACKETS = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]"})


def as_text(findings: Sequence[Finding], prefix: str) -> Iterator[str]:
    """Like a compiler's, so that terminals and editors link it. `prefix` leads from the current folder to the vault."""
    # Painted once, since a large vault can have thousands of findings.
    bold = paint("{}", "bold")
    labels = {name: paint(name + "[{}]", colour) for name, colour in _COLOURS.items()}
    for rule, severity, path, line, column, message, hint, _ in findings:
        place = bold.format(f"{printable(prefix + path)}:{line}:{column}:")
        yield f"{place} {labels[severity].format(rule)} {printable(message)}\n  fix: {printable(hint)}"


def summary(pages: int, findings: Sequence[Finding]) -> str:
    """As in "12 pages: 1 error, 3 notes"."""
    severities = [finding.severity for finding in findings]
    counts = [count(severities.count(severity), severity) for severity in _COLOURS if severity in severities]
    return f"{count(pages, 'page')}: {', '.join(counts) or 'no problems'}"


def as_json(finding: Finding) -> dict[str, object]:
    return {name: value for name, value in finding._asdict().items() if name != "subject"}


def as_github_log(findings: Sequence[Finding], prefix: str) -> Iterator[str]:
    """Lines for a step of GitHub Actions: as many annotations as it keeps, and the other findings as plain text.

    `prefix` is the vault's path in the repository.
    """
    seen: Counter[str] = Counter()
    for finding in findings:
        seen[finding.severity] += 1
        if seen[finding.severity] <= _ANNOTATIONS_OF_A_LEVEL:
            yield _annotation(finding, prefix)
        else:
            # The runner obeys `::` at the start of a line, and `##[` anywhere in it.
            line = f"{finding.severity}: {_with_place(finding, prefix)}; fix: {finding.hint}"
            yield printable(line).replace("##[", "## [")


def _annotation(finding: Finding, prefix: str) -> str:
    file = _command_text(prefix + finding.path).replace(":", "%3A").replace(",", "%2C")
    place = f"file={file},line={finding.line},col={finding.column},title={finding.rule}"
    message = f"{_command_text(_with_place(finding, prefix))}%0Afix: {_command_text(finding.hint)}"
    return f"::{_GITHUB_LEVELS[finding.severity]} {place}::{message}"


def _with_place(finding: Finding, prefix: str) -> str:
    """A job's log shows only the message of an annotation, so the message has to say where the problem is."""
    return f"{prefix}{finding.path}:{finding.line}:{finding.column}: {finding.message} [{finding.rule}]"


def _command_text(text: str) -> str:
    return printable(text).replace("%", "%25")


def as_sarif(findings: Sequence[Finding], rules: "Sequence[Rule | Kind]", prefix: str) -> dict[str, object]:
    """A log for a code-scanning service. `prefix` is the vault's path in the repository."""
    described = [_sarif_rule(rule) for rule in rules]
    run = {
        "tool": {"driver": {"name": "groundvault", "version": __version__, "rules": described}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding, prefix) for finding in findings],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _sarif_rule(rule: "Rule | Kind") -> dict[str, object]:
    summary, manual = rule.summary.translate(_SARIF_BRACES), (rule.doc or "").translate(_SARIF_BRACES)
    return {"id": rule.name, "shortDescription": {"text": summary}, "help": {"text": manual, "markdown": manual}}


def _sarif_result(finding: Finding, prefix: str) -> dict[str, object]:
    from urllib.parse import quote

    text = printable(f"{finding.message}. Fix: {finding.hint}").translate(_SARIF_BRACKETS | _SARIF_BRACES)
    place = {
        "artifactLocation": {"uri": quote(prefix + finding.path, errors="surrogateescape")},
        "region": {"startLine": finding.line, "startColumn": finding.column},
    }
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
    }
