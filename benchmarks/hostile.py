"""The time that `vault lint` takes over one hostile page, under a memory cap of 1 GB, against a page of prose.

usage: python -m benchmarks.hostile
"""

import resource
import tempfile
from pathlib import Path

from benchmarks.timing import VAULT, Contender, commit_all, cost
from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.server_limits import MAX_PAGE_BYTES

# A start, and what is repeated after it.
SHAPES = {
    "prose": ("", "Some plain words, and a few more of them, that make a paragraph.\n" * 5 + "\n"),
    **{repr(unit): ("", unit) for unit in ("[", "[[a", "[a](", "![", "`a``[[", "<a [[", "$a [[", "%%", "\\[[", "\n")},
    **{
        repr(unit): ("", unit)
        for unit in ("- a\n", "# a\n", "[a]: b\n", "[a\n", "$$a\n\n", "<!--[[", "[^a]: b\n", "a\n")
    },
    "lazy quotes": ("> " * 19, "a\n"),
    "wide table": ("|a" * 250 + "|\n" + "|-" * 250 + "|\n", "a\n"),
    "table of links": ("|a|\n|-|\n", "|[[a]]|\n"),
    "unclosed destinations": ("", "[a](<b "),
    "unclosed titles": ("", '[a](b "c '),
    "code spans": ("", "`a` "),
    "code in labels": ("", "[[a|`b`\\<]] "),
    "paragraphs": ("", "`a` $\n\n"),
    "comments": ("", "%% [[a]] %% "),
    "bases": ("", "```base\na: b\n```\n"),
    "wanted pages": ("", "[[page «»]] "),
    "missing anchors": ("", "## h«»\n[[#g«»]]\n"),
    "secrets": ("", "AKIA sk-ant- ghp_ gv_ -----BEGIN PRIVATE KEY-----\n"),
    "conflicts": ("", "<<<<<<< a\n=======\n>>>>>>> b\n"),
    "frontmatter keys": ("---\n", "k«»: v\n"),
    "frontmatter nesting": ("---\na: ", "["),
    "frontmatter aliases": ("---\na: &a [" + "x, " * 1000 + "]\n", "k«»: [*a, *a]\n"),
    "citations": ("---\nfiles: ", "**/{a,b}{c,d}«»*, "),
}


def page(start: str, unit: str, size: int) -> bytes:
    text = start + "".join(unit.replace("«»", str(number)) for number in range(size // len(unit)))
    closing = b"\n---\n" if start.startswith("---") else b""
    return text.encode()[: size - 5] + closing


def main() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    print("| page | bytes | seconds | times prose | peak MB |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "wiki").mkdir()
        (folder / "wiki/.vault.toml").write_text('preset = "wiki"')
        commit_all(folder)
        for size in (MAX_PAGE_BYTES // 8, MAX_PAGE_BYTES, MAX_PARSED_BYTES):
            costs = {}
            for name, (start, unit) in SHAPES.items():
                (folder / "wiki/a.md").write_bytes(page(start, unit, size))
                costs[name] = cost(Contender((*VAULT, "lint", "--no-cache")), folder)
            for name in ["prose", *sorted(costs, key=costs.__getitem__, reverse=True)[:5]]:
                seconds, megabytes = costs[name]
                print(
                    f"| {name} | {size:,} | {seconds:.2f} | {seconds / costs['prose'].seconds:.1f} | {megabytes:.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
