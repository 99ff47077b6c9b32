"""List the pages that describe a source file or folder, the most specific first.

examples:
  vault covers src/auth.py
  vault covers $(git diff --name-only) --json
"""

import os
from argparse import ArgumentParser, Namespace

from linkgraph.errors import GroundvaultError
from vault.cli.arguments import add_json, add_source, given_path, open_workspace
from vault.cli.output.terminal import paint, print_json, printable, say
from vault.cli.output.verdict_formats import COLOURS
from vault.freshness.coverage import covering
from vault.freshness.judge import Judge
from vault.source.source import Source


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="SOURCE_PATH", help="from here, or from the code's root")
    add_source(parser)
    add_json(parser)


def run(args: Namespace) -> int:
    judge = Judge(open_workspace(args))
    code = judge.source
    paths = [_source_path(args, code, text) for text in args.paths]
    found = {path: covering(judge.workspace, path) for path in paths}
    verdicts = judge.verdicts({page for pages in found.values() for page in pages})
    if args.json:
        rows = (
            {"source": path, "path": page, "status": verdicts[page].status, "citations": [item.text for item in cited]}
            for path, pages in found.items()
            for page, cited in pages.items()
        )
        print_json({"pages": list(rows)})
        return 0
    for path, pages in found.items():
        if pages:
            say(path)
        else:
            say(f"{path}: no page covers it" if code.matches(path) else f"{path}: the code has no such file")
        for page, cited in pages.items():
            status = verdicts[page].status
            print(f"  {printable(page)}: {paint(status, COLOURS[status])}, cites {printable(cited[0].text)}")
    return 0


def _source_path(args: Namespace, code: Source, text: str) -> str:
    root, given = code.repository.root, given_path(args, text)
    files = (given, given.parent.resolve() / given.name, root / os.path.normpath(text))
    paths = [file.relative_to(root).as_posix() for file in files if file.is_relative_to(root)]
    if not paths:
        raise GroundvaultError(f"{text} is not in the code repository {root}", "give a path in it, or pass --source")
    return next(filter(code.listing.matches, paths), paths[-1])
