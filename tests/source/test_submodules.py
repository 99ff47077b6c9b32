"""Code in a checked-out submodule is cited and judged as the repository's own."""

import json
from types import SimpleNamespace

import pytest

from tests.support import Folder, page

CORE = "LIMIT = 3\n\n\ndef tally_up(x):\n    return x\n\n\ndef other():\n    return 1\n"
LOCAL = ("-c", "protocol.file.allow=always")


@pytest.fixture
def project(repo, tmp_path):
    origin = Folder(tmp_path / "lib")
    origin.git("init", "-q")
    origin.commit({"core.py": CORE, "extra.py": "y = 1\n"})
    repo.commit({"main.py": "import lib\n"})
    repo.git(*LOCAL, "submodule", "add", "-q", str(origin.path), "lib")
    lib = Folder(repo.path / "lib")

    def cite(cited, body="`tally_up` returns its input.", stamps=None):
        repo.commit({"wiki/.vault.toml": f'stamps = "{stamps or "files"}"', "wiki/p.md": page("P", body, [cited])})
        if stamps:
            repo.vault("ground", "p.md")
            repo.commit({})

    def move_on(old, new):
        lib.commit({"core.py": lib.read("core.py").replace(old, new)})
        repo.commit({}, "Take a newer lib")

    return SimpleNamespace(repo=repo, lib=lib, cite=cite, move_on=move_on)


def verdict(repo):
    (found,) = json.loads(repo.vault("stale", "--json", expect=None).stdout)["pages"]
    return found


@pytest.mark.parametrize(
    ("cited", "stamps"),
    [("lib/core.py", None), ("lib/core.py#tally_up", "files"), ("lib/", "frontmatter"), ("lib/*.py", "files")],
)
def test_a_page_drifts_only_when_what_it_names_in_a_submodule_changes(project, cited, stamps):
    project.cite(cited, stamps=stamps)
    assert verdict(project.repo)["status"] == "fresh"
    project.move_on("return 1", "return 2")
    assert verdict(project.repo)["status"] in ("fresh", "touched")
    project.move_on("return x", "return -x")
    (item,) = verdict(project.repo)["evidence"]
    assert (item["status"], item["file"], item["definition"]) == ("stale", "lib/core.py", "tally_up")
    assert [commit["subject"] for commit in item["commits"]] == ["Take a newer lib"]


def test_a_file_that_leaves_a_submodule_breaks_its_page(project):
    project.cite("lib/core.py", stamps="frontmatter")
    project.lib.git("rm", "-q", "core.py")
    project.lib.commit({})
    assert verdict(project.repo)["status"] == "broken"


def test_an_uncommitted_edit_in_a_submodule_is_seen_and_can_be_stamped(project):
    project.cite("lib/core.py", stamps="files")
    project.lib.write({"core.py": CORE.replace("return x", "return -x")})
    assert verdict(project.repo)["status"] == "stale"
    project.repo.vault("ground", "p.md")
    assert verdict(project.repo)["status"] == "fresh"
    project.lib.commit({})
    assert verdict(project.repo)["status"] == "fresh"


def test_a_stamp_holds_in_a_clone_that_did_not_check_the_submodule_out(project, tmp_path):
    project.cite("lib/core.py", stamps="files")
    project.repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    assert verdict(Folder(tmp_path / "clone"))["status"] == "fresh"


def test_the_gate_sees_a_submodule_move_on(project):
    project.cite("lib/core.py", stamps="files")
    project.lib.commit({"core.py": CORE.replace("return x", "return -x")})
    project.repo.git("add", "lib")
    assert "`tally_up` in lib/core.py changed" in project.repo.vault("stale", "--staged", expect=1).stdout
