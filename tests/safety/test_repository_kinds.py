"""The main flows, in every kind of repository.

To be quick, a repository is of several kinds at once. The long mode tries each kind alone, both with the wiki inside the
code's repository and with it beside: SAFETY_EACH_KIND=1 scripts/test tests/safety/test_repository_kinds.py
"""

import os
from itertools import product

import pytest

from tests.safety.repository_kinds import KINDS, mixed
from tests.safety.sample import (
    AGENT,
    LAYOUTS,
    assert_refs_intact,
    assert_sound,
    code_files,
    module,
    under,
    users_refs,
    wiki_files,
)
from tests.support import page

MIXTURES = [
    ("reftable + sha-256 + images in LFS", "beside"),
    ("blobless + sparse index", "inside"),
    ("blobless and offline", "beside"),
    ("shallow + linked work tree", "inside"),
    ("a submodule + with submodules", "beside"),
    ("encrypted", "inside"),
    ("odd storage settings + odd output settings and signing", "beside"),
]
CASES = list(product(KINDS, LAYOUTS)) if os.environ.get("SAFETY_EACH_KIND") else MIXTURES
# These lie outside a sparse checkout, or in a submodule.
FAR_CODE = {"lib/far.py": module("far")}
FAR_PAGES = {
    "archive/far.md": page("Far", "`work_far` is unlike [[b]].", ["lib/far.py"]),
    "archive/map.png": b"\x89PNG",
}


class Checkout:
    """The code and the wiki, in repositories of one kind."""

    def __init__(self, kind, layout, code_history, wiki_history, warm, folder, server):
        if layout == "inside":
            history = [code | under("wiki", wiki) for code, wiki in zip(code_history, wiki_history, strict=True)]
            self.code = self.repo = kind.make(folder / "code", history)
            self.wiki = warm.folder(self.code.path / "wiki")
        else:
            self.code = kind.make(folder / "code", code_history)
            self.repo = kind.make(folder / "wiki", wiki_history)
            self.wiki = warm.folder(self.repo.path)
        self._env = AGENT | server.env

    def vault(self, *args, expect=0):
        return self.wiki.vault(*args, env=self._env, expect=expect)

    def commit(self, expect=0):
        """Commit all as the user does, with the hook."""
        self.repo.git("add", "-A")
        return self.repo.run("git", "commit", "-q", "--allow-empty", "-m", "Change", expect=expect).stderr


@pytest.mark.parametrize(("name", "layout"), CASES)
def test_main_flows_work_and_leave_the_repository_sound(name, layout, warm, plain, tmp_path, request):
    kind = mixed(name.split(" + "))
    if kind.needs_new_git:
        request.getfixturevalue("new_git")
    code_history = [code_files("ab") | FAR_CODE, {"README": "A sample.\n"}]
    wiki_history = [wiki_files("ab") | FAR_PAGES, {"log.md": "# Log\n\nIt has no entries.\n"}]
    checkout = Checkout(kind, layout, code_history, wiki_history, warm, tmp_path, plain)
    refs = {repo: users_refs(repo) for repo in (checkout.code, checkout.repo)}

    checkout.vault("init", ".", "--source", checkout.code.path)
    checkout.vault("ground", "a", "b")
    checkout.commit()
    rename_pages(checkout, kind)
    mend_drift(checkout, kind)
    publish(checkout, kind, plain, tmp_path / "site")

    for repo, before in refs.items():
        assert_refs_intact(repo, before)
        assert_sound(repo)


def rename_pages(checkout, kind):
    checkout.vault("mv", "a", "first")
    checkout.commit()
    checkout.wiki.git("mv", "modules/first.md", "modules/one.md")
    if not kind.hides_pages:
        assert "broken-link" in checkout.commit(expect=1)
    checkout.vault("lint", "--fix", expect=None if kind.hides_pages else 0)
    assert "[[one]]" in checkout.wiki.read("index.md")
    checkout.commit()


def mend_drift(checkout, kind):
    for command, name, path in (("reground", "a", "modules/one.md"), ("sweep", "b", "modules/b.md")):
        checkout.code.commit({f"src/{name}.py": module(name, 2)})
        assert f"{path}: stale" in checkout.vault("stale", expect=1).stdout
        checkout.vault(command, "--draft", expect=None if kind.hides_pages else 0)
        checkout.vault("runs", "accept", expect=None if kind.hides_pages else 0)
        text = checkout.wiki.read(path)
        assert f"`work_{name}` gives {'' if kind.hides_pages else 2}" in text
        assert "[[one]]" in checkout.wiki.read("index.md")
        checkout.commit()
    assert checkout.repo.git("status", "--porcelain") == ""


def publish(checkout, kind, server, site):
    checkout.vault("status")
    checkout.vault("sync", "--finalize", expect=1 if kind.holds else 0)
    pages = ("index.md", "log.md", "modules/one.md", "modules/b.md", "archive/far.md")
    expected = {path: checkout.wiki.read(path).splitlines() for path in pages if not path.startswith(kind.holds)}
    assert {path: text.splitlines() for path, text in server.pages.items()} == expected
    assert checkout.vault("export", site, expect=None if kind.holds else 0).returncode in (0, 1)
    exported = "".join(file.read_text() for file in site.rglob("*.html"))
    if "modules/one.md" in expected:
        assert "work_a" in exported


@pytest.mark.parametrize(
    ("command", "fetches"), [("lint", 1), ("sync", 1), ("search part", 1), ("lint --since HEAD~1", 2)]
)
def test_blobless_clone_fetches_once_for_each_version_and_not_for_each_page(command, fetches, warm, plain, tmp_path):
    old, new = ({f"archive/{number}.md": page(f"Part {number}", body) for number in range(12)} for body in "AB")
    checkout = Checkout(
        KINDS["blobless"], "inside", [code_files("a"), {}], [wiki_files("a") | old, new], warm, tmp_path, plain
    )
    packs = checkout.repo.path / ".git/objects/pack"
    before = set(packs.glob("*.promisor"))
    assert checkout.vault(*command.split(), expect=None).returncode in (0, 1)
    assert len(set(packs.glob("*.promisor")) - before) == fetches
