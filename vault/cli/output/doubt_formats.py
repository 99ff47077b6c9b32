"""A paragraph in doubt beside the change under it, as the gate and `vault review` show it."""

import os
from collections.abc import Iterator
from pathlib import Path

from linkgraph.wording import count
from vault.cli.output.terminal import paint, printable
from vault.manage.mending.doubts import Doubt
from vault.workspace.location import Location

_LABEL_COLOURS = {"false": "red", "broken": "red", "stale": "yellow"}
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_TAB = 4


def path_from_here(location: Location, page: str) -> str:
    """A page's path as the terminal's links and the user's next command take it."""
    try:
        return Path(os.path.relpath(location.root / page)).as_posix()
    except ValueError:  # it is on another drive
        return str(location.root / page)


def beside_its_change(location: Location, doubt: Doubt, most_lines: int | None, shown: set[str]) -> Iterator[str]:
    """`most_lines` limits the paragraph and each change. A change in `shown` is not repeated; others join it."""
    place = path_from_here(location, doubt.page) + (f":{doubt.line}" if doubt.line else "")
    under = f", under “{doubt.section}”" if doubt.section else ""
    label = paint(doubt.label, _LABEL_COLOURS.get(doubt.label, "blue"))
    yield f"{paint(place, 'bold')}: {label}{printable(under)}"
    yield from _cut([f"  {paint('│', 'dim')} {_plain(line)}" for line in _lines(doubt.text)], most_lines)
    for reason, diff in {item.proof or item.reason: item.diff for item in doubt.evidence}.items():
        yield f"  {printable(reason)}" + (", as above" if diff in shown else "")
        if diff and diff not in shown:
            shown.add(diff)
            yield from _cut([f"    {_coloured(line)}" for line in _lines(diff)], most_lines)


def _lines(text: str) -> list[str]:
    return text.rstrip("\n").split("\n") if text else []


def _plain(line: str) -> str:
    return printable(line.expandtabs(_TAB))


def _coloured(line: str) -> str:
    colour = _DIFF_COLOURS.get(line[:1])
    return paint(line.expandtabs(_TAB), colour) if colour else _plain(line)


def _cut(lines: list[str], most: int | None) -> list[str]:
    if most is None or len(lines) <= most + 1:
        return lines
    return [*lines[:most], paint(f"    and {count(len(lines) - most, 'more line')}", "dim")]
