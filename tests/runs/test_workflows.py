import pytest

from linkgraph.errors import GroundvaultError
from tests.support import Folder
from vault.freshness.verdict import Cited, Verdict
from vault.runs.workflows.definition import parse_workflow

M0, M1, CHAPTER = "modules/m0.md", "modules/m1.md", "docs/00-start-here.md"
CONFIRM = {"leave": True, "answer": "true"}


@pytest.fixture
def wiki(make):
    project = make(2)
    project.json("sweep")
    project.env["XDG_CONFIG_HOME"] = str(project.folder / "config")
    return project


def test_verify_questions_every_paragraph_of_fresh_pages_and_records_the_verifier(wiki):
    wiki.agent(
        do={M0: [{"replace": {"Introduction.": "It works."}, "answer": "true"}], M1: [CONFIRM], CHAPTER: [CONFIRM]}
    )
    wiki.code.commit({"README.md": "Hello.\n"})
    log, grounded = wiki.wiki.read("log.md"), wiki.wiki.git("config", "groundvault.groundedAt")
    result = wiki.json("verify")
    assert (result["kind"], sorted(result["pages"]), result["unsure"]) == ("verify", [CHAPTER, M0, M1], [])
    assert {call["step"] for call in wiki.calls()} == {"verify"}
    asked = {call["name"]: [question["text"] for question in call["questions"]] for call in wiki.calls()}
    assert asked[M1] == ["Introduction.", "`work_m1` gives 1."]
    assert wiki.verdict(M0)["checked_by"]["role"] == "verifier"
    assert wiki.wiki.git("log", "-1", "--format=%s") == "verify: 3 pages"
    assert (wiki.wiki.read("log.md"), wiki.wiki.git("config", "groundvault.groundedAt")) == (log, grounded)
    wiki.assert_true_and_whole()


def test_verifier_that_is_unsure_drifts_a_fresh_page_but_one_that_is_silent_changes_nothing(wiki):
    wiki.agent(do={M0: [{"leave": True}], M1: [{"leave": True, "answer": "unsure"}]})
    assert wiki.json("verify", "m0", "m1")["unsure"] == [M0, M1]
    assert wiki.verdict(M0)["checked_by"]["role"] == "writer"
    assert wiki.verdict(M1)["status"] == "stale"


def test_workflow_is_found_in_order_and_a_resumed_run_keeps_its_prompt(wiki):
    own = {"tidy.md": "---\npages: modules/m1.md\n---\nThe clone's $page.\n", "verify.md": "Say yes.\n", "b.md": ""}
    Folder(wiki.wiki.path / ".vault/workflows").write(own)
    rows = wiki.json("workflow", "--list")["workflows"]
    assert [(row["name"], row["origin"]) for row in rows if "used" not in row["description"]] == [
        ("verify", "built-in"),
        ("tidy", "vault"),
    ]
    wiki.agent(do={M1: [{"replace": {"Introduction": "Overview"}}]})
    assert wiki.json("workflow", "tidy", "--max-steps", "0", expect=1)["queue"] == [M1]
    Folder(wiki.folder / "config/groundvault/workflows").write({"Tidy.md": "My own.\n"})
    wiki.json("runs", "resume")
    wiki.json("workflow", "tidy", "m1")
    resumed, second = wiki.calls()
    assert f"The clone's {M1}." in resumed["prompt"]
    assert "My own." in second["prompt"]
    assert resumed["step"] == "workflow"
    assert "Overview" in wiki.wiki.read(M1)
    assert "use one of tidy, verify, b" in wiki.vault("workflow", "nope", expect=2).stderr


def test_workflow_is_read_as_people_save_it():
    text = "\ufeff---\nPages: modules/\nstatus: Stale, touched\nquestions: ALL\n---\nDo it.\n".replace("\n", "\r\n")
    definition = parse_workflow("x", text.encode(), "x.md")
    assert (definition.workflow.prompt, definition.workflow.questions_everything) == ("Do it.", True)
    cited = (Cited("a.py", "a.py", "stale"),)
    verdicts = [Verdict(M0, "touched", cited), Verdict(M1, "stale", cited), Verdict("a.md", "stale", cited)]
    verdicts.append(Verdict("modules/b.md", "fresh", cited))
    assert definition.picks({verdict.path: verdict for verdict in verdicts}) == [M1, M0]


@pytest.mark.parametrize(
    ("frontmatter", "complaint"),
    [
        ("agent-command: sh", "unknown key `agent-command`"),
        ("status: old", "cannot be `old`"),
        ("pages: *.md", "cannot be read"),
        ("pages: {a: b}", "neither text nor a list"),
        ("pages: " + "a" * 100_000, "larger than"),
    ],
    ids=lambda text: text[:20],
)
def test_workflow_can_name_no_command_and_a_mistake_is_named(frontmatter, complaint):
    with pytest.raises(GroundvaultError, match=complaint):
        parse_workflow("x", f"---\n{frontmatter}\n---\nDo it.\n".encode(), "x.md")
