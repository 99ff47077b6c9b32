"""Findings as text, JSON, GitHub annotations and SARIF."""

from collections.abc import Iterator, Sequence

from linkgraph.rules.rule import Finding, Rule
from linkgraph.wording import count
from vault.cli.output.terminal import paint, printable
from vault.version import __version__

_COLOURS = {"error": "red", "warning": "yellow", "note": "blue"}
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def as_text(findings: Sequence[Finding], prefix: str) -> Iterator[str]:
    """Like a compiler's, so that terminals and editors link it. `prefix` leads from the current folder to the vault."""
    bold, labels = paint("{}", "bold"), {name: paint(name + "[{}]", colour) for name, colour in _COLOURS.items()}
    for rule, severity, path, line, column, message, hint, _ in findings:
        place = bold.format(f"{printable(prefix + path)}:{line}:{column}:")
        yield f"{place} {labels[severity].format(rule)} {printable(message)}\n  fix: {printable(hint)}"


def summary(pages: int, findings: Sequence[Finding]) -> str:
    severities = [finding.severity for finding in findings]
    counts = [count(severities.count(severity), severity) for severity in _COLOURS if severity in severities]
    return f"{count(pages, 'page')}: {', '.join(counts) or 'no problems'}"


def as_json(finding: Finding) -> dict[str, object]:
    return {name: value for name, value in finding._asdict().items() if name != "subject"}


def as_annotation(finding: Finding, prefix: str) -> str:
    """A GitHub Actions workflow command. `prefix` is the vault's path in the repository."""
    file = _command_text(prefix + finding.path).replace(":", "%3A").replace(",", "%2C")
    place = f"file={file},line={finding.line},col={finding.column},title={finding.rule}"
    message = f"{_command_text(finding.message)}%0Afix: {_command_text(finding.hint)}"
    return f"::{_GITHUB_LEVELS[finding.severity]} {place}::{message}"


def _command_text(text: str) -> str:
    return printable(text).replace("%", "%25")


def as_sarif(findings: Sequence[Finding], rules: Sequence[Rule], prefix: str) -> dict[str, object]:
    described = [
        {"id": rule.name, "shortDescription": {"text": rule.summary}, "help": {"text": rule.doc, "markdown": rule.doc}}
        for rule in rules
    ]
    run = {
        "tool": {"driver": {"name": "groundvault", "version": __version__, "rules": described}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding, prefix) for finding in findings],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _sarif_result(finding: Finding, prefix: str) -> dict[str, object]:
    from urllib.parse import quote

    # SARIF reads `[text](target)` in a message as a link.
    text = printable(f"{finding.message}. Fix: {finding.hint}").translate({ord(char): "\\" + char for char in "\\[]"})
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
