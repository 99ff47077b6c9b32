"""A warm page view and a search through `vault serve`, beside one `grep -ri`, and the graph in Chromium.

usage: python -m benchmarks.reader VAULT [WORD...]
"""

import shutil
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import quote
from urllib.request import urlopen

from playwright.sync_api import sync_playwright

from benchmarks.listening import listening
from benchmarks.timing import Contender, race
from linkgraph.page import is_page
from vault.web.contents.addresses import page_address, url
from vault.workspace.folder_scan import folder_snapshot

_FRAMES = """async () => {
  const graph = document.querySelector(".graph").graph, start = performance.now();
  for (let frame = 0; frame < 60; frame++) { graph.centerAt(frame, 0); await new Promise(requestAnimationFrame); }
  return 60000 / (performance.now() - start);
}"""


def fetch_times(urls: Iterable[str]) -> list[float]:
    times = []
    for address in urls:
        started = time.perf_counter()
        with urlopen(address) as reply:
            reply.read()
        times.append(time.perf_counter() - started)
    return times


def measure_graph(site: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        tab, started = browser.new_page(), time.perf_counter()
        tab.goto(f"{site}/_/graph.html")
        shown = time.perf_counter() - started
        tab.wait_for_selector(".graph[data-settled]")
        settled, rate = time.perf_counter() - started, tab.evaluate(_FRAMES)
        pages = tab.locator(".graph-count").inner_text()
        print(f"\nGraph of {pages}: shown in {shown:.1f} s, settled in {settled:.1f} s, {rate:.0f} frames a second.")


def main(vault: Path, words: list[str]) -> None:
    pages = sorted(filter(is_page, folder_snapshot(vault).files))
    with listening("-C", str(vault), "serve") as site:
        views = [url(site + "/", page_address(path)) for path in pages[:: max(len(pages) // 200, 1)]]
        typed = [f"{site}/_/search.json?q={quote(word[:end])}" for word in words for end in range(1, len(word) + 1)]
        fetch_times([views[0], typed[0]])
        grep = race({"grep": Contender(("grep", "-ri", "--include=*.md", words[0], "."))}, vault, 9)["grep"].seconds
        print("| | median, ms | 95th percentile | median, times grep |\n|---|--:|--:|--:|")
        print(f"| `grep -ri` | {1000 * grep:.0f} | | 1.00 |")
        for name, times in (("page view", fetch_times(views)), ("search, at each keystroke", fetch_times(typed))):
            usual, slow = median(times), quantiles(times, n=20)[-1]
            print(f"| {name} | {1000 * usual:.1f} | {1000 * slow:.1f} | {usual / grep:.2f} |")
        measure_graph(site)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:] or ["calendar plugin", "dark theme", "daily notes"])
