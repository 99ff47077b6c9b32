"""Go through the false, drifted and doubted paragraphs, each beside its evidence, and stamp those that you settle.

Answer each with a letter and Enter, as in `git add -p`. You can leave at any point, and what you settled is kept.

examples:
  vault review
  vault review modules/auth.md
  vault review --all               touched paragraphs too
"""

from argparse import ArgumentParser, Namespace
from collections import Counter

from linkgraph.errors import Refusal
from linkgraph.wording import count
from vault.cli.arguments import add_source, find_page, open_workspace
from vault.cli.output.doubt_formats import beside_its_change
from vault.cli.output.progress_line import progress_line
from vault.cli.output.terminal import paint, say
from vault.freshness.judge import Judge
from vault.freshness.verdict import Verdict
from vault.manage.editor import edit
from vault.manage.mending.doubts import Doubt, judged_pages
from vault.manage.mending.note import refresh_note
from vault.manage.mending.review import PageReview, doubts_to_review
from vault.workspace.workspace import Workspace

_LINES_AT_FIRST = 24
_KEYS = {"y": "still true", "e": "edit", "s": "skip", "m": "more", "q": "quit"}
_WORDS = {"yes": "y", "t": "y", "true": "y", "edit": "e", "skip": "s", "n": "s", "no": "s", "more": "m", "quit": "q"}
_HELP = {
    "y": "the paragraph is still true of the code: stamp it",
    "e": "open the page in your editor, at this paragraph",
    "s": "leave the paragraph as it is, for another time",
    "m": "show all of the paragraph and of the change",
    "q": "stamp what you have settled, and leave",
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("pages", nargs="*", metavar="PAGE", help="a page's path or name; by default, all")
    parser.add_argument("--all", action="store_true", help="ask about touched paragraphs too")
    add_source(parser)


def run(args: Namespace) -> int:
    workspace = open_workspace(args)
    left = _paragraphs_by_page(args, workspace)
    if not left:
        say("No paragraph needs a review.")
        return 0
    say(f"{count(left.total(), 'paragraph')} in {count(len(left), 'page')} to review, the worst first.")
    if workspace.config.stamps == "frontmatter" and max(left.values()) > 1:
        say("This vault keeps its stamps in frontmatter, so a page is stamped only once all of it is settled.")
    try:
        for page in list(left):
            if not _review(workspace, PageReview(workspace, page, args.all), left):
                break
    finally:
        refresh_note(workspace.location, workspace.given_source)
    say()
    say(f"{count(left.total(), 'paragraph')} left for another time." if left.total() else "All are settled.")
    return int(left.total() > 0)


def _paragraphs_by_page(args: Namespace, workspace: Workspace) -> Counter[str]:
    """How many each page has to review. The worst page comes first."""
    judge = Judge(workspace)
    judge.source.track = progress_line()
    named = [find_page(args, workspace.location, workspace.graph.pages, text) for text in args.pages]
    verdicts = sorted(judge.verdicts(named or judged_pages(workspace)).values(), key=Verdict.rank)
    return +Counter({verdict.path: len(doubts_to_review(judge, verdict, args.all)) for verdict in verdicts})


def _review(workspace: Workspace, review: PageReview, left: Counter[str]) -> bool:
    """Go through one page, stamp it, and note in `left` what stays open on it. False if the person has had enough."""
    try:
        goes_on = _ask_about_each(workspace, review)
    except (KeyboardInterrupt, EOFError):
        say()
        goes_on = False
    try:
        if review.stamp():
            say(f"grounded {review.page}")
        left[review.page] = len(review.unsettled())
    except Refusal as refusal:
        say(f"not grounded: {refusal.message}; {refusal.hint}")
        left[review.page] = len(review.doubts())
    return goes_on


def _ask_about_each(workspace: Workspace, review: PageReview) -> bool:
    while pending := review.pending():
        doubt = pending[0]
        key = _answer(workspace, doubt, len(pending))
        if key == "q":
            return False
        if key == "y":
            review.confirm(doubt)
        elif key == "s":
            review.skip(doubt)
        else:
            try:
                edit(workspace.location.root / doubt.page, doubt.line or 1)
            except Refusal as refusal:
                say(f"{refusal.message}; {refusal.hint}")
                review.look_again()
            else:
                review.take_edit()
    return True


def _answer(workspace: Workspace, doubt: Doubt, on_this_page: int) -> str:
    """Show a paragraph, and ask until the answer is y, e, s or q."""
    short, whole = (list(beside_its_change(workspace.location, doubt, most, set())) for most in (_LINES_AT_FIRST, None))
    print("", *short, sep="\n")
    keys = [key for key in _KEYS if not (key == "y" and doubt.is_false) and not (key == "m" and short == whole)]
    choices = ", ".join(f"{key} {_KEYS[key]}" for key in keys)
    while True:
        print(paint(f"({on_this_page} left on this page) {choices}?", "blue"), end=" ", flush=True)
        typed = input().strip().lower()
        key = _WORDS.get(typed, typed)
        if key == "m":
            print(*whole, sep="\n")
        elif key in keys:
            return key
        elif key == "y":
            say("The code disproves this, so no stamp settles it. Edit it, or put <!-- vault-ignore --> above it.")
        else:
            print(*(f"  {key}  {_HELP[key]}" for key in keys), sep="\n")
