"""How well search ranks, judged by a vault's own links: the words of a link should find the page that it leads to.

usage: python -m benchmarks.search_ranking VAULT...

Only labels that are not the page's name count. The peer is SQLite's FTS5 as it comes, with Porter's stemmer.
"""

import re
import sqlite3
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from linkgraph.links.graph import LinkGraph
from linkgraph.markdown.plain_text import page_title
from linkgraph.page import decode, is_page
from vault.search.index import SearchIndex
from vault.search.words import bare
from vault.workspace.folder_scan import folder_snapshot
from vault.workspace.page_cache import PageCache

_LABEL = re.compile(r"\[\[[^\]|]*\|([^\]]+)\]\]|\[([^\[\]]+)\]\(")


def labelled_links(graph: LinkGraph, texts: dict[str, str]) -> Iterator[tuple[str, str]]:
    for source, text in texts.items():
        lines = text.split("\n")
        for _, link, target, _ in graph.links(source):
            match = _LABEL.match(lines[link.line - 1], link.column - 1)
            if match and target and target != source and is_page(target):
                label = match[1] or match[2]
                if bare(label) not in ("", bare(Path(target).stem), bare(page_title(target, graph.page(target)))):
                    yield label, target


def stock_search(texts: dict[str, str]) -> Callable[[str], list[str]]:
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE pages USING fts5(path, text, tokenize=porter)")
    database.executemany("INSERT INTO pages VALUES (?, ?)", texts.items())

    def search(query: str) -> list[str]:
        words = " ".join(f'"{word}"' for word in re.findall(r"\w+", query)) or '""'
        return [path for (path,) in database.execute("SELECT path FROM pages(?) ORDER BY rank LIMIT 5", [words])]

    return search


def score(search: Callable[[str], list[str]], cases: set[tuple[str, str]]) -> str:
    answers = [(search(label), target) for label, target in cases]
    first = sum(found[:1] == [target] for found, target in answers)
    listed = sum(target in found for found, target in answers)
    return f"first {first / len(cases):.0%}, in the first five {listed / len(cases):.0%}"


def measure(root: Path) -> None:
    snapshot = folder_snapshot(root)
    graph = PageCache().graph(snapshot)
    texts = {path: decode(snapshot.read(path)) for path in graph.pages}
    cases = set(labelled_links(graph, texts))
    index = SearchIndex()
    index.update(snapshot, graph)
    print(f"{root}: {len(cases)} labelled links")
    if cases:
        print(f"  vault search  {score(lambda query: [found.path for found in index.search(query, 5)], cases)}")
        print(f"  stock FTS5    {score(stock_search(texts), cases)}")


if __name__ == "__main__":
    for argument in sys.argv[1:] or sys.exit(__doc__):
        measure(Path(argument))
