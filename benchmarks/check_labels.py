"""`vault check` against statements that are labelled false, or labelled as only looking so.

usage: python -m benchmarks.check_labels LABELS.json FOLDER [--list]

The file is a list of `{repo, wiki, statements: [{page, line, token, label, found}]}`. FOLDER has a checkout of each
repository at its labelled commit, under the last part of its name. A finding counts for a statement if it is on that
line, or in a sample that holds it. `--list` also prints each miss and each false alarm.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from vault import Finding, Vault


def findings_on(statement: dict[str, Any], findings: list[Finding], folder: Path) -> list[Finding]:
    lines = (folder / statement["page"]).read_text(encoding="utf-8").split("\n")[: statement["line"]]
    fences = [number for number, line in enumerate(lines, 1) if line.lstrip().startswith("```")]
    sample_start = fences[-1] if len(fences) % 2 else statement["line"]
    return [
        finding
        for finding in findings
        if finding.path == statement["page"]
        and (
            finding.line == statement["line"]
            or (finding.subject.endswith("{…}") and sample_start <= finding.line <= statement["line"])
        )
    ]


def main(labels: Path, checkouts: Path, lists: bool) -> None:
    print("| repository | pages with findings | errors | warnings | false | as errors | as warnings | errors on true |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    by_reading: Counter[str] = Counter()
    for entry in json.loads(labels.read_text(encoding="utf-8")):
        folder = checkouts / entry["repo"].rpartition("/")[2] / entry["wiki"]
        findings = Vault(folder).check()
        tally: Counter[tuple[str, str]] = Counter()
        for statement in entry["statements"]:
            severities = {finding.severity for finding in findings_on(statement, findings, folder)}
            worst = next((severity for severity in ("error", "warning") if severity in severities), "nothing")
            tally[statement["label"], worst] += 1
            if statement["label"] == "false" and "reading" in statement["found"]:
                by_reading[worst] += 1
            if lists and (worst != "error" if statement["label"] == "false" else worst != "nothing"):
                print(
                    f"    {statement['label']}, {worst}: {statement['page']}:{statement['line']} {statement['token']}"
                )
        found = Counter(finding.severity for finding in findings)
        false = sum(number for (label, _), number in tally.items() if label == "false")
        row = len({finding.path for finding in findings}), found["error"], found["warning"], false
        hits = tally["false", "error"], tally["false", "warning"], tally["true", "error"]
        print(f"| {entry['repo']} | {' | '.join(map(str, (*row, *hits)))} |")
    print(
        f"\nOf the {by_reading.total()} false statements that were found by reading, {by_reading['error']} are errors "
        f"and {by_reading['warning']} more are warnings."
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), "--list" in sys.argv) if len(sys.argv) > 2 else sys.exit(__doc__)
