"""What a sync to a hub costs as a vault grows, and beside the Node client.

usage: python -m benchmarks.sync [--pages N...] [--node-client PATH/TO/vault.mjs]
"""

import json
import os
import subprocess
import tempfile
from argparse import ArgumentParser
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.listening import Meter, hub, new_token
from benchmarks.timing import VAULT, Contender, commit_all, cost, race

_EDITS = count(100_000)


def make_vault(folder: Path, pages: int) -> None:
    for number in range(pages):
        file = folder / f"part{number // 100}/page{number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(
            f"# Page {number}\n\nSee [[page{number // 2}]].\n\n" + f"A line of page {number}, of no note.\n" * 100
        )
    commit_all(folder)


def edit(folder: Path) -> None:
    (folder / "part0/page0.md").write_text(f"# Page 0\n\nEdit {next(_EDITS)}.\n")


def node_sync(client: Path, folder: Path, url: str, token: str, finalize: bool = False) -> Contender:
    options = {"dir": str(folder), "url": f"{url}/api/v2/fleet/wiki-vault", "token": token, "userAgent": "node-client"}
    call = f"syncVault({json.dumps({**options, 'finalize': finalize})})"
    script = f"import {{syncVault}} from {json.dumps(client.resolve().as_uri())}; await {call};"
    return Contender(("node", "--input-type=module", "-e", script), codes=(0,))


def growth(scratch: Path, url: str, sizes: list[int]) -> None:
    print("| pages | first sync, s | nothing to send, s | one page, s | its requests | bytes sent | bytes received |")
    print("|--:|--:|--:|--:|--:|--:|--:|")
    meter = Meter(url)
    for pages in sizes:
        folder = scratch / str(pages)
        make_vault(folder, pages)
        os.environ["GROUNDVAULT_TOKEN"] = new_token(f"pages-{pages}")
        sync = Contender((*VAULT, "sync", "--remote", meter.url), codes=(0,))
        first = cost(sync, folder).seconds
        none, one = race({"none": sync, "one": sync._replace(before=partial(edit, folder))}, folder, 5).values()
        edit(folder)
        meter.sent.clear()
        meter.received.clear()
        subprocess.run(sync.argv, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        traffic = f"{meter.sent.count(b' HTTP/1.1')} | {len(meter.sent):,} | {len(meter.received):,}"
        print(f"| {pages:,} | {first:.2f} | {none.seconds:.2f} | {one.seconds:.2f} | {traffic} |", flush=True)


def beside_node(scratch: Path, url: str, client: Path) -> None:
    ours, theirs = scratch / "ours", scratch / "theirs"
    make_vault(ours, 400)
    make_vault(theirs, 400)
    os.environ["GROUNDVAULT_TOKEN"] = new_token("ours")
    sync = Contender((*VAULT, "-C", str(ours), "sync", "--remote", url), codes=(0,))
    node = node_sync(client, theirs, url, new_token("theirs"))
    race({"ours": sync, "theirs": node}, scratch, 2)
    edited = sync._replace(before=partial(edit, ours)), node._replace(before=partial(edit, theirs))
    print("\n| 400 pages | `vault sync`, s | Node client, s | ratio |\n|---|--:|--:|--:|")
    for name, (own, other) in (("nothing to send", (sync, node)), ("one page", edited)):
        mine, peer = race({"ours": own, "theirs": other}, scratch, 15).values()
        print(f"| {name} | {mine.seconds:.3f} | {peer.seconds:.3f} | {mine.seconds / peer.seconds:.2f} |")


def main() -> None:
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("--pages", nargs="*", type=int, default=[400, 40_000])
    parser.add_argument("--node-client", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, hub(Path(scratch)) as url:
        growth(Path(scratch), url, args.pages)
        if args.node_client:
            beside_node(Path(scratch), url, args.node_client)


if __name__ == "__main__":
    main()
