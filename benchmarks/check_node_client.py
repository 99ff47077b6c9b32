"""Check that the Node client publishes to the hub unchanged, and that its vault is then adopted with no upload.

usage: python -m benchmarks.check_node_client PATH/TO/vault.mjs
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.listening import hub, new_token
from benchmarks.sync import edit, make_vault, node_sync
from benchmarks.timing import VAULT, cost


def pages(folder: Path) -> dict[Path, bytes]:
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.md")}


def main(client: Path) -> None:
    with tempfile.TemporaryDirectory() as name, hub(Path(name)) as url:
        scratch, vault, token = Path(name), Path(name, "vault"), new_token("node")
        make_vault(vault, 400)
        for step, finalize in (("a sweep", True), ("an edit and 250 deletions", False)):
            cost(node_sync(client, vault, url, token, finalize), vault)
            subprocess.run([*VAULT, "hub", "export", "node", scratch / step], check=True, stdout=subprocess.DEVNULL)
            if pages(scratch / step) != pages(vault):
                sys.exit(f"after {step}, the hub differs from the vault")
            print(f"after {step}, the hub has the vault's {len(pages(vault))} pages")
            if finalize:
                edit(vault)
                for file in sorted(vault.rglob("*.md"))[-250:]:
                    file.unlink()
        sync = [*VAULT, "-C", str(vault), "sync", "--json", "--finalize", "--remote", url]
        result = json.loads(subprocess.check_output(sync, env={**os.environ, "GROUNDVAULT_TOKEN": token}))
        if result["uploaded"] or result["deleted"]:
            sys.exit("the vault was not adopted as it is")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
