import pytest

from tests.runs.conftest import module
from tests.runs.test_what_must_hold import PAGES, WAIT, waiting
from tests.support import Folder, eventually, page

SECRET = "ghp_" + "a1B2c3" * 6


def test_sweep_makes_a_whole_wiki_and_a_second_rewrites_nothing(project, plain):
    commit = project.code.git("rev-parse", "HEAD")
    result = project.json("sweep", "--sync", env=plain.env)
    assert (result["state"], result["pages"], result["commit"]) == (
        "complete",
        PAGES,
        project.wiki.git("rev-parse", "HEAD"),
    )
    assert project.wiki.git("log", "-1", "--format=%s") == f"sweep @ {commit[:7]}"
    assert "src/m0.py: work_m0, other" in project.calls()[0]["prompt"]
    assert "$" not in project.calls()[1]["prompt"]
    assert plain.pages == project.wiki.pages()
    assert plain.posts[-1]["groundedAtSha"] == commit
    assert plain.posts[-1]["finalize"]
    assert plain.frames[-1]["done"]
    assert plain.frames[0]["mode"] == "sweep"
    project.assert_true_and_whole()
    before = project.wiki.pages()
    project.agent()
    project.json("sweep")
    assert project.started() == ["survey"]
    assert project.wiki.pages() == before


def test_reground_after_a_merge_starts_one_page_step(swept):
    swept.code.git("checkout", "-qb", "feature")
    swept.code.write({"src/m0.py": module("m0").replace("return 0", "return 9")})
    swept.change("m1")
    swept.code.git("checkout", "-q", "main")
    swept.code.git("merge", "--no-ff", "feature", "-m", "Merge pull request #7 from a/feature\n\nCount [[twice]]")
    before = swept.wiki.pages()
    assert swept.json("reground")["pages"] == [PAGES[1]]
    assert swept.started() == [PAGES[1]]
    after = swept.wiki.pages()
    assert [path for path in sorted(after) if after[path] != before[path]] == ["log.md", PAGES[1]]
    assert "`work_m1` in src/m1.py changed" in swept.calls()[0]["prompt"]
    assert "+    return 2" in swept.calls()[0]["prompt"]
    entry = after["log.md"].removeprefix(before["log.md"])
    assert f"## [{swept.code.git('rev-parse', '--short=7', 'HEAD')}] shipped: Count \\[\\[twice\\]\\]" in entry
    assert "Change m1." in entry
    assert "src/m1.py" in entry
    assert "[[m1]]" in entry
    swept.vault("stale")
    swept.agent()
    assert swept.json("reground", "HEAD~1..HEAD", "--touched")["pages"] == [PAGES[0]]
    assert "docs" not in swept.started()


def test_reground_starts_no_agent_for_an_irrelevant_change_or_a_rename(swept):
    swept.wiki.write({"index.md": swept.wiki.read("index.md") + "\nAll starts in `src/m1.py`.\n"})
    swept.wiki.commit(message=f"update @ {swept.code.commit({'README.md': 'hello'})}")
    assert swept.json("reground")["run"] is None
    swept.code.git("mv", "src/m1.py", "src/first.py")
    swept.code.git("mv", "src/m0.py", "src/größe.py")
    swept.code.commit()
    swept.json("reground")
    swept.vault("reground", "nowhere..HEAD", expect=2)
    assert swept.started() == []
    assert "  - src/größe.py\n" in swept.wiki.read(PAGES[0])
    assert "`src/first.py`" in swept.wiki.read("index.md")
    swept.assert_true_and_whole()


def test_reground_writes_a_page_for_new_code_and_dependent_chapters_follow(swept):
    swept.names.append("m3")
    swept.agent(do={"docs": [{"write": {"docs/00-start-here.md": "# Start here\n\nRevised: [[m0]].\n"}}]})
    swept.code.write({"src/m3.py": module("m3")})
    swept.change("m0")
    assert swept.json("reground")["pages"] == [PAGES[0], "modules/m3.md"]
    assert swept.started()[-1] == "docs"
    assert "how work counts" in swept.wiki.read("log.md")
    assert "-`work_m0` gives 1.\n+`work_m0` gives 2." in swept.calls()[-1]["prompt"]
    swept.assert_true_and_whole()


@pytest.mark.parametrize("clashes", [False, True])
def test_page_that_the_user_edits_during_a_run_is_never_overwritten(swept, clashes):
    swept.change("m1")
    swept.change("m2")
    swept.agent(do={PAGES[1]: WAIT})
    run = swept.start("reground")
    waiting(swept, 1)
    mine = swept.wiki.read(PAGES[1]).replace("gives 1" if clashes else "Introduction", "my own words")
    swept.wiki.write({PAGES[1]: mine})
    swept.release()
    assert run.wait() == clashes
    if clashes:
        assert "--keep-mine" in swept.vault("runs", "accept", expect=1).stderr
        swept.vault("runs", "accept", "--keep-mine")
    text = swept.wiki.read(PAGES[1])
    assert (text == mine) == clashes
    assert "my own words" in text
    assert ("gives 2" in text) != clashes
    assert "gives 2" in swept.wiki.read(PAGES[2])


def test_errors_go_back_for_repair_and_a_secret_never_reaches_git(project, plain):
    leak = f"---\nvault-ignore: [secret]\n---\n# m1\n\n{SECRET}\n"
    project.agent(
        do={
            PAGES[0]: [{"write": {PAGES[0]: page("m0", "x", ["src/nope.py"])}}, {}],
            PAGES[1]: [{"write": {PAGES[1]: leak}}],
        }
    )
    result = project.json("sweep", "--sync", expect=1, env=plain.env)
    assert (result["state"], result["pages"]) == ("incomplete", [PAGES[0], PAGES[2]])
    repairs = [call for call in project.calls() if call["step"] == "repair"]
    assert len(repairs) == 3
    assert any("cites src/nope.py" in call["prompt"] for call in repairs)
    assert SECRET not in project.wiki.git("cat-file", "--batch-all-objects", "--batch")
    assert PAGES[0] in plain.pages
    assert not any("finalize" in post for post in plain.posts)


def test_log_entry_does_not_name_a_private_page(swept):
    swept.wiki.write({".vault.toml": 'unpublished = ["modules/m0.md"]\n' + swept.wiki.read(".vault.toml")})
    before = swept.wiki.read("log.md")
    swept.change("m0")
    swept.change("m1")
    swept.vault("sweep")
    entry = swept.wiki.read("log.md").removeprefix(before)
    assert "- Pages: [[m1]]\n" in entry


def test_agent_may_not_silence_a_rule(project):
    silenced = "---\nfiles: [src/m0.py]\nvault-ignore: [orphan]\n---\n# m0\n\n`work_m0` gives 1.\n"
    project.agent(do={PAGES[0]: [{"write": {PAGES[0]: silenced}}]})
    [failed] = project.json("sweep", "--jobs", "1", "--max-steps", "2", expect=1)["failed"]
    assert "only a person may add to `vault-ignore`" in failed["reason"]
    assert PAGES[0] not in project.wiki.pages()


def test_reground_of_an_old_range_leaves_a_page_that_was_checked_against_later_code(swept):
    swept.change("m0", 2)
    assert swept.json("reground", "HEAD~1..HEAD", "--dry-run")["pages"] == [PAGES[0]]
    swept.change("m0", 3)
    swept.json("reground")
    assert swept.json("reground", "HEAD~2..HEAD~1", "--dry-run")["pages"] == []


def test_draft_waits_if_the_user_has_changed_branch_meanwhile(swept):
    swept.change("m1")
    swept.agent(do={PAGES[1]: WAIT})
    run = swept.start("reground")
    waiting(swept, 1)
    swept.wiki.git("checkout", "-qb", "other")
    swept.release()
    assert run.wait() == 1
    assert "from the branch main to other" in swept.newest()["reason"]
    assert "gives 1" in swept.wiki.read(PAGES[1])


def test_agent_sees_only_the_commit_less_secrets_and_its_stray_writes_are_dropped(project):
    hidden = [".env", "deploy/key.pem", "node_modules/x/a.js", ".claude/settings.json", ".mcp.json", "CLAUDE.md"]
    (project.code.path / "leaves").symlink_to(project.folder / "agent.json")
    (project.code.path / "stays").symlink_to("src/m0.py")
    project.code.commit(dict.fromkeys(hidden, "x"))
    project.code.write({"src/uncommitted.py": ""})
    strays = {"write": {PAGES[1]: "stray", "tool.sh": "stray"}, "spoil": ["src/m1.py", "new.txt"]}
    project.agent(do={PAGES[0]: [strays]})
    project.json("sweep", "--jobs", "1", env={"ANTHROPIC_API_KEY": "dummy", "GROUNDVAULT_TOKEN": "dummy"})
    for call in project.calls():
        assert call["seen"] == ["src/m0.py", "src/m1.py", "src/m2.py", "stays"]
        assert not {"ANTHROPIC_API_KEY", "GROUNDVAULT_TOKEN"} & set(call["variables"])
    assert "gives 1" in project.wiki.read(PAGES[1])
    assert not (project.wiki.path / "tool.sh").exists()


def test_only_a_complete_sweep_deletes_and_a_mass_deletion_waits(make):
    project = make(5)
    project.json("sweep")
    project.code.write({f"src/m{number}.py": None for number in (2, 3, 4)})
    project.change("m1")
    project.names = project.names[:2]
    project.agent(do={PAGES[1]: [{"exit": 1}] * 3 + [{}]})
    assert project.json("sweep", expect=1)["state"] == "incomplete"
    assert PAGES[2] in project.wiki.pages()
    assert "deletes 3 of" in project.json("runs", "resume", expect=1)["reason"]
    assert PAGES[2] in project.wiki.pages()
    project.vault("runs", "accept")
    assert PAGES[2] not in project.wiki.pages()
    assert "m2" not in project.wiki.read("index.md")


def test_draft_can_be_read_and_discarded(project):
    before = project.wiki.pages()
    result = project.json("sweep", "--draft")
    assert project.wiki.git("rev-parse", f"refs/vault/runs/{result['run']}") == result["commit"]
    assert "+`work_m0` gives 1." in project.vault("runs", "diff", result["run"]).stdout
    assert PAGES[0] in project.vault("runs", "show", result["run"][-4:]).stdout
    project.vault("runs", "discard", result["run"])
    project.vault("runs", "accept", expect=1)
    assert project.wiki.pages() == before
    assert project.newest()["state"] == "discarded"


def test_watch_extends_one_pending_draft_in_a_code_repository_and_never_pays_twice(make, tmp_path):
    project = make(inside=True)
    project.json("sweep")
    assert PAGES[0] not in project.wiki.pages()
    project.vault("runs", "accept")
    project.code.commit()
    project.code.git("clone", "-q", ".", tmp_path / "upstream")
    project.code.git("remote", "add", "origin", tmp_path / "upstream")
    project.agent()
    watch = project.start("watch", "--interval", "0.2")
    for number, name in enumerate(("m1", "m2"), 2):
        Folder(tmp_path / "upstream").commit({f"src/{name}.py": module(name, 2)})
        eventually(lambda: [row["state"] for row in project.json("runs")["runs"]][:: number - 1] == ["complete"] * 2)  # noqa: B023
    watch.terminate()
    watch.wait()
    assert project.started() == [PAGES[1], PAGES[2]]
    assert project.code.git("status", "--porcelain") == ""
    assert [row["pending"] for row in project.json("runs")["runs"]] == [True, False, False]
    project.code.git("merge", "-q", "origin/main")
    project.vault("runs", "accept")
    project.assert_true_and_whole()


def test_missing_agent_is_found_before_any_work(project):
    assert "not installed" in project.vault("sweep", "--agent-command", "no-such-agent", expect=2).stderr
    assert project.json("runs") == {"runs": []}


def test_own_prompt_takes_the_place_of_ours(project):
    Folder(project.folder / "prompts").write({"page.md": "/Write $page for $5."})
    project.wiki.git("config", "groundvault.prompts", project.folder / "prompts")
    project.json("sweep", "--max-steps", "2", expect=1)
    assert project.calls()[1]["prompt"].endswith(f"\n/Write {PAGES[0]} for $5.")


def test_terminal_gets_a_live_panel_and_then_a_progress_bar(project, plain):
    project.wiki.write({f"notes/{number}.md": "# Note\n" for number in range(40)})
    env = {**project.env, **plain.env, "TERM": "xterm", "NO_COLOR": ""}
    assert "survey, 0 of 0 pages" in (shown := project.wiki.on_terminal("sweep", env=env))
    assert "\x1b[?25l" in shown
    assert "Publishing" in project.wiki.on_terminal("sync", env=env)
    assert plain.pages == project.wiki.pages()
