"""The main flows, in every kind of repository.

Each kind is tried with the wiki either in the code's repository or in one of its own. The long mode tries both:
SAFETY_ALL_LAYOUTS=1 scripts/test tests/safety/test_repository_kinds.py
"""

import os
from itertools import cycle, product

import pytest

from tests.safety.repository_kinds import KINDS
from tests.safety.sample import (
    AGENT,
    assert_refs_intact,
    assert_sound,
    code_files,
    module,
    under,
    users_refs,
    wiki_files,
)
from tests.support import page

LAYOUTS = ("beside", "inside")
CASES = list(product(KINDS, LAYOUTS) if os.environ.get("SAFETY_ALL_LAYOUTS") else zip(KINDS, cycle(LAYOUTS)))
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
    kind = KINDS[name]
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
    expect = None if kind.hides_pages else 0
    checkout.vault("status")
    checkout.vault("sync", "--finalize", expect=expect)
    on_disk = checkout.wiki.pages()
    for path in server.pages.keys() & on_disk.keys():
        assert server.pages[path].splitlines() == on_disk[path].splitlines()
    checkout.vault("export", site, expect=expect)
    if not kind.hides_pages:
        assert server.pages.keys() == {"index.md", "log.md", "modules/one.md", "modules/b.md", "archive/far.md"}
        assert any("unlike" in file.read_text() for file in site.rglob("*.html"))


@pytest.mark.parametrize("command", ["lint", "stale", "sync", "export site", "sweep --dry-run", "search part"])
def test_blobless_clone_fetches_what_it_lacks_together_and_not_file_by_file(command, warm, plain, tmp_path):
    names = [f"m{number}" for number in range(12)]
    code = {f"lib/{name}.py": module(name) for name in names}
    pages = {f"archive/{name}.md": page(name, f"`work_{name}` is a part.", [f"lib/{name}.py"]) for name in names}
    edited = {f"lib/{name}.py": module(name, 2) for name in names}
    checkout = Checkout(
        KINDS["blobless"], "inside", [code, edited], [wiki_files("") | pages, {}], warm, tmp_path, plain
    )
    packs = checkout.repo.path / ".git/objects/pack"
    before = set(packs.glob("*.promisor"))
    assert checkout.vault(*command.split(), expect=None).returncode in (0, 1)
    assert 1 <= len(set(packs.glob("*.promisor")) - before) <= 3
