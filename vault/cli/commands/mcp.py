"""Serve the vault to a coding agent, over MCP on standard input and output. The agent starts this command itself.

tools: search, read_page, backlinks, pages_covering, drifted_pages, check, ground

examples:
  vault connect                   sets it up for Claude Code and Codex
  vault -C /path/to/wiki mcp      the command to give any other agent
  vault mcp --source ../app       for a vault that is beside its code
"""

import sys
from argparse import ArgumentParser, Namespace

from vault.cli.arguments import add_source, given_source
from vault.cli.output.terminal import tell
from vault.workspace.location import locate
from vault.workspace.source_link import find_source


def configure(parser: ArgumentParser) -> None:
    add_source(parser)


def run(args: Namespace) -> int:
    location, source = locate(args.directory), given_source(args)
    find_source(location, source)  # a wrong one should fail now, not at every call

    from vault.mcp.server import build_server

    if sys.stdin.isatty():
        tell(f"Waiting for an MCP client to ask about {location.root}. See `vault mcp --help`; Ctrl-D ends this.")
    build_server(location, source).run()
    return 0
