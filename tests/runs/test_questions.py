"""A stamp from a run means that the page was checked."""

import pytest

from tests.runs.conftest import module
from tests.support import page

M0, M1 = "modules/m0.md", "modules/m1.md"
LEAVE = {"leave": True}


def with_stamps(project, place):
    settings = project.wiki.read(".vault.toml").replace('stamps = "files"', "")
    project.wiki.commit({".vault.toml": f'stamps = "{place}"\n{settings}'})
    project.json("sweep")
    return project


@pytest.fixture
def drifted(make):
    project = with_stamps(make(2), "files")
    project.change("m1")
    return project


def steps(project):
    return [call["step"] for call in project.calls()]


def test_program_that_says_nothing_useful_turns_no_page_fresh(drifted):
    before = drifted.wiki.read(M1)
    result = drifted.json("reground", "--agent-command", "echo I could not read the files")
    assert (result["state"], result["unsure"]) == ("complete", [M1])
    assert drifted.verdict(M1)["status"] == "stale"
    assert drifted.wiki.read(M1) == before


def test_quote_from_the_source_stamps_a_page_that_is_left_alone(drifted):
    drifted.agent(do={M1: [{**LEAVE, "answer": "true"}]})
    assert drifted.json("reground")["unsure"] == []
    [call] = drifted.calls()
    [question] = call["questions"]
    assert (question["line"], question["text"]) == (11, "`work_m1` gives 1.")
    assert "`work_m1` in src/m1.py" in question["reason"]
    assert f"id {question['id']}" in call["prompt"]
    verdict = drifted.verdict(M1)
    assert (verdict["status"], verdict["checked_by"]["role"]) == ("fresh", "writer")


def test_quote_of_the_old_code_is_asked_about_once_more_and_then_counts_as_unsure(drifted):
    old = {"verdict": "true", "path": "src/m1.py", "quote": "def work_m1(): return 1"}
    drifted.agent(do={M1: [{**LEAVE, "answer": old}]})
    said = drifted.vault("reground").stdout
    assert steps(drifted) == ["page", "repair"]
    assert "its quote is not in src/m1.py" in drifted.calls()[1]["prompt"]
    assert f"unsure: {M1}:11" in said
    assert drifted.verdict(M1)["status"] == "stale"


def test_answers_that_are_no_json_can_be_given_again(drifted):
    drifted.agent(do={M1: [{**LEAVE, "write": {".step/answers.json": "All true!"}}, {**LEAVE, "answer": "true"}]})
    assert drifted.json("reground")["unsure"] == []
    assert "not JSON" in drifted.calls()[1]["prompt"]


@pytest.mark.parametrize("place", ["files", "frontmatter"])
def test_unsure_page_stays_drifted_and_is_asked_about_again_only_after_a_change(make, place):
    project = with_stamps(make(2), place)
    project.change("m1")
    project.agent(do={M1: [{"replace": {"Introduction": "Overview"}, "answer": "unsure"}]})
    assert project.json("reground")["unsure"] == [M1]
    assert "Overview" in project.wiki.read(M1)
    assert project.verdict(M1)["status"] == "stale"
    assert f"left out {M1}, of which an agent was unsure" in project.vault("reground", "HEAD~1..HEAD").stderr
    assert steps(project) == ["page"]
    project.wiki.commit({M1: project.wiki.read(M1) + "\nA new remark.\n"})
    project.agent(do={M1: [{**LEAVE, "answer": "true"}]})
    assert project.json("reground")["pages"] == [M1]
    assert project.verdict(M1)["status"] == "fresh"


def test_stamp_that_an_agent_writes_itself_is_dropped(make):
    project = with_stamps(make(2), "frontmatter")
    old = project.code.git("rev-parse", "HEAD:src/m1.py")
    project.change("m1")
    project.agent(do={M1: [{"replace": {old: project.code.git("rev-parse", "HEAD:src/m1.py")}}]})
    assert project.json("reground")["unsure"] == [M1]
    assert old in project.wiki.read(M1)


def test_invented_name_becomes_a_question_and_is_not_stamped_without_an_answer(make):
    project = make(2)
    invented = {"write": {M1: page("m1", "`work_m1` gives 1.\n\nIt calls `work_m11`.", ["src/m1.py"])}}
    project.agent(do={M1: [invented]})
    assert "`work_m11` is not in the code" in project.vault("sweep").stdout
    first, second = (call for call in project.calls() if call["name"] == M1)
    assert first["questions"] == []
    assert (second["step"], [item["line"] for item in second["questions"]]) == ("repair", [9])
    assert project.verdict(M1)["status"] == "stale"


def test_faults_go_to_repair_and_those_that_survive_it_count_as_unsure(make):
    project = make(4)
    diagram = "`work_m1` gives 1.\n\n```mermaid\nflowchart LR\n  A[work(x)] --> B\n```"
    faulty = {
        M0: page("m0", "`work_m0` gives 1.", ["src/m0.py#no_such_work"]),
        M1: page("m1", diagram, ["src/m1.py"]),
        "modules/m2.md": page("m2", "## Detail", ["src/m2.py"]),
    }
    actions = {path: [{"write": {path: text}, "answer": "true"}] for path, text in faulty.items()}
    actions["modules/m3.md"] = [{"write": {"modules/m3.md": page("m3", "", ["src/m3.py"])}}, {}]
    project.agent(do=actions)
    result = project.json("sweep")
    assert (result["state"], result["unsure"]) == ("complete", list(faulty))
    assert steps(project).count("repair") == 7
    statuses = {row["path"]: row["status"] for row in project.json("stale", expect=1)["pages"]}
    assert [path for path in statuses if path.startswith("modules/") and statuses[path] == "fresh"] == ["modules/m3.md"]


@pytest.mark.parametrize(
    "edit",
    [{"gives 1.": "gives 1. <!-- vault-ignore -->"}, {"Introduction.": "", "`work_m1` gives 1.": ""}],
    ids=["silences", "empties"],
)
def test_page_keeps_its_text_if_the_agent_silences_a_finding_or_empties_it(drifted, edit):
    before = drifted.wiki.read(M1)
    drifted.agent(do={M1: [{"replace": {"gives 1. <!-- vault-ignore -->": "gives 1.", **edit}}]})
    assert drifted.json("reground", expect=1)["state"] == "incomplete"
    assert drifted.wiki.read(M1) == before


def test_broken_chapter_and_index_are_taken_up_whatever_the_range(drifted):
    chapter = "docs/00-start-here.md"
    drifted.agent(do={"docs": [{"write": {chapter: page("Start", "[[m0]] has `work_m0`.")}}]})
    index = drifted.wiki.read("index.md") + "\nAll starts in `src/m0.py`.\n"
    drifted.wiki.commit({chapter: None, "index.md": index}, f"update @ {drifted.code.git('rev-parse', 'HEAD')[:7]}")
    drifted.json("sweep")
    drifted.code.git("mv", "src/m0.py", "src/first.py")
    drifted.code.commit({"src/first.py": module("m0").replace("work_m0", "labour_m0") + "\nLAST = 1\n" * 9})
    drifted.code.commit({"README.md": "Hello.\n"})
    assert {"index.md", M0} <= set(drifted.json("reground", "HEAD~1..HEAD", "--dry-run")["pages"])
    mend = {"replace": {"src/m0.py": "src/first.py", "work_m0": "labour_m0"}, "answer": "true"}
    drifted.agent(do={M0: [mend], "index.md": [mend], "docs": [{**LEAVE, "answer": "true"}], "repair": [LEAVE]})
    assert drifted.json("reground", "HEAD~1..HEAD")["unsure"] == [chapter]
    assert "work_m0" in drifted.calls()[-1]["prompt"]


def test_chapter_may_quote_the_index_that_it_draws_on(drifted):
    drifted.wiki.commit({"docs/00-start-here.md": None, "index.md": drifted.wiki.read("index.md") + "\nIt is a toy.\n"})
    chapter = {"docs/00-start-here.md": page("Start", "[[m0]] is a toy, with `work_of_fiction`.")}
    quote = {"verdict": "true", "path": "index.md", "quote": "It is a toy."}
    drifted.agent(do={"docs": [{"write": chapter}], "repair": [{**LEAVE, "answer": quote}]})
    assert drifted.json("sweep")["unsure"] == []
    assert drifted.calls()[-1]["step"] == "repair"


def test_prompt_holds_every_hunk_once_the_relevant_first_and_whole_messages(drifted):
    filler = "".join(f"def spare_{number}():\n    return {number}\n\n\n" for number in range(9))
    drifted.code.commit({"src/m1.py": filler + module("m1", 2)})
    drifted.wiki.commit({M1: drifted.wiki.read(M1) + "\n`work_m1` takes nothing.\n"})
    drifted.vault("ground", "m1")
    changed = filler.replace("return 0", "return 'unnamed'") + module("m1", 3)
    drifted.code.commit({"src/m1.py": changed}, "Count three\n\nBecause two was too few.")
    drifted.agent()
    foreseen = drifted.json("reground", "--dry-run")
    drifted.json("reground")
    [prompt] = (call["prompt"] for call in drifted.calls())
    assert prompt.count("+    return 3") == prompt.count("+    return 'unnamed'") == 1
    assert prompt.index("+    return 3") < prompt.index("'unnamed'")
    assert "Because two was too few." in prompt
    assert foreseen["steps"] == 1
    assert foreseen["prompt_bytes"] == pytest.approx(len(prompt), rel=0.02)


def test_changes_that_do_not_fit_are_a_file(drifted):
    rows = "".join(f"ROW_{number} = '{'x' * 80}'\n" for number in range(600))
    drifted.code.commit({"src/m1.py": module("m1", 2) + "\n" * 9 + "END = 1\n"})
    drifted.vault("ground", "m1")
    drifted.code.commit({"src/m1.py": module("m1", 3) + "\n" * 9 + "END = 1\n" + rows})
    drifted.agent()
    drifted.json("reground")
    [call] = drifted.calls()
    assert "+    return 3" in call["prompt"]
    assert ".step/diff.txt" in call["prompt"]
    assert "+ROW_599" in call["given"]["diff.txt"]


def test_every_prompt_has_the_brief_and_the_language_and_no_empty_section(make):
    project = make(1)
    settings = 'language = "Korean"\n' + project.wiki.read(".vault.toml")
    project.wiki.write({".vault/brief.md": "\ufeffWrite for $page operators.\r\n", ".vault.toml": settings})
    project.agent(do={M0: [{"write": {M0: page("m0", "x", ["src/nope.py"]), ".vault/brief.md": "Mine."}}, {}]})
    project.json("sweep")
    assert steps(project) == ["survey", "page", "repair", "docs"]
    for call in project.calls():
        assert "Write for $page operators." in call["prompt"]
        assert "this language: Korean" in call["prompt"]
        assert "(none)" not in call["prompt"]
    assert "operators" in project.wiki.read(".vault/brief.md")


def test_page_whose_code_is_not_committed_is_left_and_named(drifted):
    drifted.code.write({"src/new.py": module("new")})
    drifted.wiki.write({"modules/new.md": page("New", "`work_new` gives 1.", ["src/new.py"])})
    assert "left out modules/new.md, whose code is not committed" in drifted.vault("reground", "--dry-run").stderr


def test_diff_of_a_draft_shows_each_change_beside_its_evidence_and_its_quote(drifted):
    quote = {"verdict": "true", "path": "src/m1.py", "quote": "def work_m1():\n    return 2"}
    drifted.agent(do={M1: [{"answer": quote}], M0: [{**LEAVE, "answer": "unsure"}]})
    drifted.json("reground", "--draft")
    drifted.change("m0")
    drifted.json("reground")  # which builds on the first draft
    shown = drifted.vault("runs", "diff").stdout
    after_the_change = shown.partition("+`work_m1` gives 2.\n")[2].split("\n")
    assert after_the_change[0] == "# rewritten: `work_m1` gives 1."
    assert after_the_change[1].startswith("#   evidence: `work_m1` in src/m1.py")
    assert after_the_change[2:5] == ["#   quoted from src/m1.py:", "#     def work_m1():", "#         return 2"]
    assert "#   not stamped, since the agent is unsure: no idea" in shown
    assert ".stamp" not in shown
    drifted.wiki.git("apply", "--check", input=drifted.vault("runs", "diff", "--patch").stdout)
    assert drifted.json("runs", "diff")["questions"][0]["quotes"] == [{"path": "src/m1.py", "quote": quote["quote"]}]


def test_program_from_before_there_were_questions_completes_a_sweep_and_a_reground(make):
    project = make(1)
    script = project.folder / "old.sh"
    script.write_text(
        r"""cat > /dev/null; value=$(sed -n 's/ *return //p;2q' src/m0.py); cd "$GROUNDVAULT_DRAFT"; mkdir -p modules docs
        case $GROUNDVAULT_STEP in
          survey) echo '- [[modules/m0]]: the work' >> index.md;;
          page) printf -- '---\nfiles: [src/m0.py]\n---\n# m0\n\n`work_m0` gives %s.\n' $value > "$GROUNDVAULT_PAGE";;
          docs) printf '# Start\n\n[[m0]] gives %s.\n' $value > docs/00-start-here.md;;
          *) exit 1;;
        esac"""
    )
    for command, value in (("sweep", 1), ("reground", 2)):
        project.change("m0", value)
        result = project.json(command, "--agent-command", f"sh {script}")
        assert (result["state"], result["pages"], result["unsure"]) == ("complete", [M0], [])
    assert "gives 2" in project.wiki.read(M0)
    project.assert_true_and_whole()


def test_program_that_changes_only_white_space_vouches_for_nothing(drifted):
    pad = "sh -c 'echo >> \"$GROUNDVAULT_DRAFT/$GROUNDVAULT_PAGE\"'"
    assert drifted.json("reground", "--agent-command", pad)["unsure"] == [M1]
    assert drifted.verdict(M1)["status"] == "stale"


def test_agent_cannot_clear_drift_by_dropping_the_citations(drifted):
    uncited = {"write": {M1: page("M1", "It works.")}}
    drifted.agent(do={M1: [uncited], "repair": [LEAVE]})
    assert drifted.json("reground", expect=1)["state"] == "incomplete"
    assert "no longer cites its code" in drifted.calls()[-1]["prompt"]
    assert drifted.verdict(M1)["status"] == "stale"


def test_run_with_nothing_to_do_names_the_draft_that_waits(drifted):
    waiting = drifted.json("reground", "--draft")["run"]
    assert f"vault runs accept {waiting}" in drifted.vault("reground").stderr


def test_step_that_revises_chapters_may_mend_what_the_index_says_of_a_reworded_page(drifted):
    index = drifted.wiki.read("index.md") + "\nAll work gives 1.\n"
    drifted.wiki.commit({"index.md": index, "docs/00-start-here.md": page("Start", "See [[m1]].")})
    drifted.agent(do={"docs": [{"write": {"index.md": index.replace("All work", "Most work")}, "answer": "true"}]})
    drifted.json("reground")
    assert "Most work gives 1." in drifted.wiki.read("index.md")


def test_run_neither_publishes_a_private_page_nor_shows_or_names_it_to_others(drifted):
    drifted.wiki.commit({M1: drifted.wiki.read(M1).replace("---\n", "---\npublish: false\n", 1)})
    drifted.agent(do={M1: [{"write": {M1: page("M1", "`work_m1` gives 2.", ["src/m1.py"])}}], "repair": [LEAVE]})
    drifted.json("reground", expect=1)
    assert "only a person may change `publish`" in drifted.calls()[-1]["prompt"]
    assert "publish: false" in drifted.wiki.read(M1)

    drifted.code.commit({"src/m0.py": module("m0", 2)}, f"Follow {M1}")
    listing = (
        f"sh -c 'ls \"$GROUNDVAULT_DRAFT/modules\" > {drifted.wiki.path.parent}/seen-$(basename $GROUNDVAULT_PAGE)'"
    )
    drifted.vault("reground", "--agent-command", listing, expect=None)
    assert (drifted.wiki.path.parent / "seen-m0.md").read_text() == "m0.md\n"
    assert "shipped: (left out)" in drifted.wiki.read("log.md")
