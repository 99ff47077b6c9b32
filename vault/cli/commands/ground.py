"""Stamp pages that you have checked as true of the code in the work tree. Code and page can then go in one commit.

examples:
  vault ground modules/auth.md
  vault ground auth session --source ../app
  vault ground --all
  vault ground --staged       the paragraphs that the next commit outgrows, which the gate has shown you
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Collection
from functools import partial

from linkgraph.errors import GroundvaultError, Refusal
from vault.claims.checker import check_pages
from vault.cli.arguments import add_source, find_page, given_source
from vault.cli.output.doubt_formats import path_from_here
from vault.cli.output.finding_formats import as_text
from vault.cli.output.terminal import say, tell
from vault.freshness.judge import Judge
from vault.freshness.stamps.grounding import Contents, ground
from vault.freshness.stamps.stamped_commits import stamped_commits
from vault.git.committing import stage
from vault.git.file_lists import INDEX, WORK_TREE, unstaged_files
from vault.manage.mending.doubts import Doubt
from vault.manage.mending.note import refresh_note
from vault.manage.mending.outgrown import judge_of_change, outgrown_by_change
from vault.manage.mending.vouching import partial_stamp, save_stamp, strayed_definitions
from vault.workspace.location import locate
from vault.workspace.workspace import Workspace

_Stamping = dict[str, Callable[[], Contents | None]]  # for each page, what makes its stamp


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("pages", nargs="*", metavar="PAGE", help="a page's path or name; all of it is stamped")
    parser.add_argument("--all", action="store_true", help="every page that cites source")
    parser.add_argument("--staged", action="store_true", help="stamp against the staged code, and stage the pages")
    add_source(parser)


def run(args: Namespace) -> int:
    if (args.pages and args.all) or not (args.pages or args.all or args.staged):
        raise GroundvaultError("name the pages that you have checked, or give --all", "try `vault ground PAGE`")
    location, source, code = locate(args.directory), given_source(args), INDEX if args.staged else WORK_TREE
    workspace = Workspace(location, source=source, source_version=code)
    judge = judge_of_change(workspace) if args.staged else Judge(workspace)
    if args.pages or args.all:
        stamping = _whole_pages(args, judge)
        pages = list(stamping)
    else:
        doubts = outgrown_by_change(judge)
        stamping, pages = _outgrown_paragraphs(judge, doubts), sorted({doubt.page for doubt in doubts})
        if not doubts:
            say("Nothing to stamp: the staged code outgrows no paragraph, as the pages are on disk.")
    stages_pages = args.staged and workspace.inside_source
    edited = unstaged_files(location.require_repository(), location.prefix) if stages_pages else ()
    strays = {path: strayed_definitions(judge, path) for path in stamping}
    grounded, refused = _stamp(judge, stamping, quietly_uncited=args.all)
    for path in grounded:
        for name, file in strays[path].items():
            tell(f"{path} names `{name}`, which has moved to {file}. Add that to its `files`, or nothing watches it.")
        if location.prefix + path in edited:
            tell(f"staged your edits to {path} too, since the stamp is of the page as it is on disk")
    if stages_pages:
        stage(location.require_repository(), [location.prefix + path for path in grounded])
    has_errors = _tell_of_errors(workspace.at(WORK_TREE, source_version=code), pages)
    refresh_note(location, source)
    return int(refused or (args.staged and has_errors))


def _whole_pages(args: Namespace, judge: Judge) -> _Stamping:
    location, pages = judge.workspace.location, judge.graph.pages
    named = [find_page(args, location, pages, text) for text in args.pages]
    return {path: partial(ground, judge, path) for path in named or pages}


def _outgrown_paragraphs(judge: Judge, doubts: list[Doubt]) -> _Stamping:
    checked: dict[str, set[str]] = {}
    for doubt in doubts:
        if not doubt.is_false:
            checked.setdefault(doubt.page, set()).add(doubt.digest)
    return {path: partial(partial_stamp, judge, path, digests) for path, digests in checked.items()}


def _stamp(judge: Judge, stamping: _Stamping, quietly_uncited: bool) -> tuple[list[str], bool]:
    """The pages that were stamped, and whether any was refused.

    All stamps are made before the first is written, since a stamp may change a page that another one rests on.
    """
    made, grounded, refusals = {}, [], []
    for path, make in stamping.items():
        try:
            made[path] = make()
        except Refusal as refusal:
            refusals.append(refusal)
    for path, contents in made.items():
        if contents is None and quietly_uncited:
            continue
        try:
            save_stamp(judge, path, contents, "`vault ground`")
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            say(f"grounded {path}")
            grounded.append(path)
    for reason in refusals:
        tell(f"not grounded: {reason.message}; {reason.hint}")
    return grounded, bool(refusals)


def _tell_of_errors(workspace: Workspace, pages: Collection[str]) -> bool:
    """`workspace` has the pages as they are after the stamps, which may have moved their lines."""
    objections = check_pages(workspace, pages, errors_only=True, stamped_at=stamped_commits(workspace))
    workspace.caches.save()
    findings = [
        item.finding._replace(path=path_from_here(workspace.location, item.finding.path)) for item in objections
    ]
    if findings:
        print("\n".join(as_text(findings, "")), flush=True)
        tell("No stamp clears an error. The page stays broken until the statement is corrected.")
    return bool(findings)
