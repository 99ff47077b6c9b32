"""`vault review`, driven through a terminal."""

import os
import pty
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.loop_sample import FEE, GREETING, NEW_FEE, NEW_PRICE, PAGE, PRICE, RENAMED_FEE, drifted, edit, sample_files
from tests.support import VAULT
from vault.manage.editor import editor_arguments

ALL_THREE = (NEW_PRICE, NEW_FEE, ("Hello", "Hi"))


def shop_with(repo, warm, *changes, stamps="files"):
    repo.commit(sample_files(stamps))
    edit(repo, *changes).commit()
    return warm.folder(repo.path)


def review(shop, warm, keys, *args, editor="false", expect=0):
    return shop.run(warm.bin / "vault", "review", *args, input=keys, env={"GIT_EDITOR": editor}, expect=expect).stdout


class Terminal:
    def __init__(self, descriptor):
        self._descriptor = descriptor

    def until(self, end):
        """What is shown, up to the text that the program then waits at."""
        shown = b""
        while end.encode() not in shown:
            try:
                shown += os.read(self._descriptor, 10_000)
            except OSError:
                pytest.fail(f"the program ended without showing {end!r}: {shown.decode()}")
        return shown.decode()

    def type(self, keys):
        os.write(self._descriptor, keys.encode())


@contextmanager
def terminal(shop, *args, expect, **env):
    """`vault` with a controlling terminal, so that Ctrl-C is a signal."""
    child, descriptor = pty.fork()
    if child == 0:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.chdir(shop.path)
        os.execve(VAULT[0], [*VAULT, *args], {**os.environ, "TERM": "xterm", "NO_COLOR": "", **env})
    try:
        yield Terminal(descriptor)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == expect
    finally:
        os.close(descriptor)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_person_edits_confirms_and_leaves_with_ctrl_c(repo, warm):
    shop = shop_with(repo, warm, *ALL_THREE)
    editor = 'printf "New word: "; read word; sed -i "s/doubles/$word/"'
    with terminal(shop, "review", GIT_EDITOR=editor, expect=1) as screen:
        first = screen.until("quit?")
        assert PRICE in first and "\x1b[32m+    return amount * 3\x1b[0m" in first
        screen.type("?\n")
        assert "open the page in your editor" in screen.until("quit?")
        screen.type("e\n")
        screen.until("New word: ")
        screen.type("triples\n")
        assert FEE in screen.until("quit?")
        screen.type("y\n")
        assert GREETING in screen.until("quit?")
        screen.type("\x03")
        assert "grounded shop.md" in screen.until("1 paragraph left")
    assert "triples" in shop.read("wiki/shop.md")
    assert drifted(shop) == {GREETING}
    assert shop.json("stale", "shop", expect=1)["pages"][0]["checked_by"]["role"] == "person"


@pytest.mark.parametrize("stamps", ["files", "frontmatter"])
def test_page_is_fresh_once_all_is_settled(repo, warm, stamps):
    shop = shop_with(repo, warm, NEW_PRICE, NEW_FEE, stamps=stamps)
    assert "All are settled" in review(shop, warm, "e\nYes\n", editor="sed -i s/doubles/triples/")
    assert shop.json("stale", "shop")["pages"][0]["status"] == "fresh"
    assert review(shop, warm, "") == "No paragraph needs a review.\n"


@pytest.mark.parametrize(("stamps", "left"), [("files", {PRICE}), ("frontmatter", {PRICE, FEE})])
def test_skipped_paragraph_is_never_stamped(repo, warm, stamps, left):
    shop = shop_with(repo, warm, NEW_PRICE, NEW_FEE, stamps=stamps)
    review(shop, warm, "s\ny\n", expect=1)
    assert drifted(shop) == left


def test_false_paragraph_cannot_be_confirmed_and_a_failed_editor_changes_nothing(repo, warm):
    shop = shop_with(repo, warm, RENAMED_FEE)
    shown = review(shop, warm, "y\ne\nq\n", expect=1)
    assert "no stamp settles it" in shown and "exit status 1" in shown
    assert shop.git("status", "--porcelain") == ""


def test_answer_does_not_hold_for_code_that_changed_after_it(repo, warm):
    shop = shop_with(repo, warm, NEW_PRICE, NEW_FEE)
    shown = review(shop, warm, "y\ne\nq\n", editor="sed -i 's/\\* 3/* 4/' app.py; true", expect=1)
    assert shown.count(PRICE) == 2
    assert drifted(shop) == {PRICE, FEE}


def test_doubt_of_the_check_is_asked_about_until_someone_vouches(repo, warm):
    shop = shop_with(repo, warm)
    edit(shop, (GREETING, "`greeting` calls `send_postcard`."), path="wiki/shop.md").commit()
    assert "doubted" in review(shop, warm, "s\n", expect=1)
    review(shop, warm, "y\n")
    assert "No paragraph" in review(shop, warm, "")


@pytest.mark.parametrize(
    ("editor", "arguments"),
    [
        ("/usr/bin/vim -n", ["+7", "a.md"]),
        ('"C:\\Program Files\\Code\\code.cmd" --wait', ["--goto", "a.md:7"]),
        ("hx", ["a.md:7"]),
        ("unknown", ["a.md"]),
    ],
)
def test_editor_opens_at_the_paragraph_if_it_can(editor, arguments):
    assert editor_arguments(editor, Path("a.md"), 7) == arguments


def test_same_sentence_under_two_headings_is_asked_about_twice(repo, warm):
    repo.commit({**sample_files(), "wiki/shop.md": f"{PAGE}\n## Again\n\n{PRICE}\n"})
    shop = edit(warm.folder(repo.path), NEW_PRICE)
    review(shop, warm, "y\ns\n", expect=1)
    assert drifted(shop) == {PRICE}
