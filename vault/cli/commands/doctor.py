"""Check git, the vault, the hook, the remote, and where the agent sends the source. Exits 1 if something needs you.

examples:
  vault doctor
  vault doctor --json
"""

import shutil
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

from linkgraph.errors import GroundvaultError
from vault.agent.settings import configured_settings, connect_agents, describe_agents
from vault.cli.arguments import add_json
from vault.cli.output.terminal import paint, print_json, printable
from vault.git.repository import Repository, git_version
from vault.manage.connect.additions import PROGRAM
from vault.manage.connect.connecting import connected_files
from vault.manage.hook_setup import check_gate, check_hook
from vault.publish.syncing import check_remote
from vault.workspace.config import load_config
from vault.workspace.location import Location, locate
from vault.workspace.source_link import find_source
from vault.workspace.workspace import Workspace

OLDEST_GIT = (2, 30)


class _Result(NamedTuple):
    """What one check found. `hint` is the next step if it found a problem."""

    name: str
    ok: bool
    message: str
    hint: str | None


def configure(parser: ArgumentParser) -> None:
    add_json(parser)


def run(args: Namespace) -> int:
    checks: dict[str, Callable[[Location], str]] = {
        "vault": _check_vault,
        "source": _check_source,
        "stamps": _check_stamps,
        "hook": check_hook,
        "gate": lambda location: check_gate(_code_of(location)),
        "connect": _check_connection,
        "remote": check_remote,
        "agent": _check_agent,
    }
    git = _result("git", _check_git)
    results = [git]
    if git.ok:
        location = locate(args.directory)
        results += [_result(name, partial(check, location)) for name, check in checks.items()]
    if args.json:
        print_json({"checks": [result._asdict() for result in results]})
    else:
        for result in results:
            _show(result)
    return 0 if all(result.ok for result in results) else 1


def _result(name: str, check: Callable[[], str]) -> _Result:
    try:
        return _Result(name, True, check(), None)
    except GroundvaultError as error:
        return _Result(name, False, error.message, error.hint)


def _show(result: _Result) -> None:
    mark = paint("ok     ", "green") if result.ok else paint("problem", "red")
    print(f"{mark} {result.name:<7} {printable(result.message)}")
    if result.hint:
        print(f"{'':<16}fix: {printable(result.hint)}")


def _check_git() -> str:
    version = "git version " + ".".join(map(str, git_version()))
    if git_version() < OLDEST_GIT:
        raise GroundvaultError(f"{version} is too old", "install git {}.{} or later".format(*OLDEST_GIT))
    return version


def _check_vault(location: Location) -> str:
    location.require_marker().require_repository()
    return f"{location.root}, with the {load_config(location).preset} preset"


def _check_stamps(location: Location) -> str:
    if load_config(location).stamps == "files":
        return "in files under .vault/"
    return 'in frontmatter, where two branches that ground a page conflict; `stamps = "files"` in .vault.toml ends that'


def _code_of(location: Location) -> Repository | None:
    """None too if the code cannot be found, which is another check's to report."""
    try:
        return Workspace(location).source_repository
    except GroundvaultError:
        return None


def _check_connection(location: Location) -> str:
    code = _code_of(location)
    files = connected_files(code) if code else []
    if not files:
        return "no agent; `vault connect` has Claude Code and Codex read the wiki and keep it true"
    if shutil.which(PROGRAM) is None:
        raise GroundvaultError(f"the agents call `{PROGRAM}`, which is not on PATH", "add its folder to PATH")
    if find_spec("mcp") is None:
        raise GroundvaultError("the MCP server cannot start", "install the `mcp` extra, groundvault[mcp]")
    return ", ".join(files)


def _check_agent(location: Location) -> str:
    return describe_agents(connect_agents(configured_settings(location)))


def _check_source(location: Location) -> str:
    source = find_source(location)
    if source and source.shallow_commits():
        return f"{source.root}, a shallow clone, where pages with no stamp cannot be judged"
    return str(source.root) if source else "none; to check pages against code, run `vault init --source REPO`"
