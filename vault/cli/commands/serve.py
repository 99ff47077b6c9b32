"""Read the work tree in a browser. It follows each edit to a page or to the code.

examples:
  vault serve
  vault serve --port 9000 --source ../app
"""

from argparse import ArgumentParser, Namespace
from contextlib import closing

from sync.address import is_loopback
from vault.cli.arguments import add_source, open_workspace
from vault.cli.output.progress_line import progress_line
from vault.cli.output.terminal import printable, tell

DEFAULT_PORT = 8471


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=DEFAULT_PORT, metavar="N", help=f"default: {DEFAULT_PORT}")
    parser.add_argument("--host", default="127.0.0.1", metavar="H", help="default: loopback")
    add_source(parser)


def run(args: Namespace) -> int:
    from vault.cli.listening import serve
    from vault.web.local import LocalReader

    def announce(url: str) -> None:
        print(printable(f"{reader.root} is at {url}"), flush=True)

    if not is_loopback(args.host):
        tell("warning: whoever can reach this port can read every page and the source that it cites or names")
    with closing(LocalReader(lambda: open_workspace(args), [args.host], tell, progress_line())) as reader:
        serve(reader.app, args.host, args.port, announce)
    return 0
