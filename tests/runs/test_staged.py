from tests.runs.conftest import module

M1 = "modules/m1.md"


def staged_files(folder):
    return folder.git("diff", "--cached", "--name-only").split()


def test_pages_are_mended_for_the_staged_code_and_staged_without_the_users_other_edits(make):
    project = make(3, inside=True)
    project.json("sweep")
    project.vault("runs", "accept")
    project.code.commit()
    head = project.change("m2")  # older drift is not this commit's business
    assert "nothing is staged" in project.vault("reground", "--staged", expect=2).stderr
    project.code.write({"src/m1.py": module("m1", 2)})
    project.wiki.write({M1: project.wiki.read(M1).replace("gives 1.", "gives 1.\n\nA staged remark.")})
    project.code.git("add", "-A")
    project.code.write({"src/m1.py": module("m1", 3)})
    project.wiki.write({M1: project.wiki.read(M1).replace("Introduction", "Unstaged")})
    project.agent(do={M1: [{"replace": {"gives 1": "gives 2", "A staged": "A mended"}}]})
    assert project.json("reground", "--staged")["pages"] == [M1]
    [call] = project.calls()
    assert "+    return 2" in call["prompt"]
    assert project.code.git("rev-parse", "HEAD") == head
    staged, on_disk = project.code.git("show", f":wiki/{M1}"), project.wiki.read(M1)
    assert "gives 2" in staged
    assert on_disk.strip() == staged.replace("Introduction", "Unstaged")
    assert project.code.git("status", "--porcelain", "wiki/log.md", "wiki/index.md") == ""
    project.code.git("commit", "-qm", "Count two", "--no-verify")
    project.code.git("checkout", ".")
    assert project.code.git("status", "--porcelain") == ""
    verdict = project.verdict(M1)
    assert (verdict["status"], verdict["commit"]) == ("fresh", head)
    assert project.json("reground", "--dry-run")["pages"] == ["modules/m2.md"]


def test_wiki_in_its_own_repository_gets_its_pages_staged_and_a_waiting_draft_stays(swept):
    swept.change("m2")
    waiting = swept.json("reground", "--draft")["run"]
    head = swept.wiki.git("rev-parse", "HEAD")
    swept.code.write({"src/m1.py": module("m1", 2)})
    swept.code.git("add", "-A")
    assert "nothing is committed" in swept.vault("reground", "--staged").stdout
    assert swept.wiki.git("rev-parse", "HEAD") == head
    assert [path for path in staged_files(swept.wiki) if path.endswith(".md")] == [M1]
    assert swept.wiki.git("diff", "--name-only") == ""
    assert swept.json("runs", "show", waiting)["pending"]
    swept.code.commit()
    assert swept.verdict(M1)["status"] == "fresh"
