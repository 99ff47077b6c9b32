import json
import shlex
import sys
from pathlib import Path

import pytest

from tests.support import Folder

BULK = f"TEXT = '{'x' * 1_100_000}'\n"  # two such files are too much for one survey
BILLING, WEB = "areas/billing/index.md", "areas/web/index.md"


def module(name):
    return f"def work_{name}():\n    return 1\n"


def planner(project, *failing):
    (project.folder / "agent.calls").write_text("")
    command = [sys.executable, "-S", Path(__file__).with_name("planner.py"), project.folder / "agent.calls", *failing]
    project.env["GROUNDVAULT_AGENT_COMMAND"] = shlex.join(map(str, command))


def prompt_of(project, name):
    return next(call["prompt"] for call in project.calls() if call["name"] == name)


@pytest.fixture
def small(make):
    project = make(0)
    project.code.commit(
        {f"src/{path}.py": module(Path(path).name) for path in ("billing/tax", "billing/refund", "web/basket")}
    )
    planner(project)
    return project


@pytest.fixture
def large(small):
    small.code.commit({"src/billing/tax.py": module("tax") + BULK, "src/web/basket.py": module("basket") + BULK})
    return small


def test_large_source_is_planned_in_levels_and_a_later_change_joins_its_area(large):
    assert large.json("sweep", "--jobs", "1")["state"] == "complete"
    assert large.started()[:3] == ["survey", BILLING, WEB]
    assert large.wiki.read(BILLING).startswith('---\narea:\n  - "src/billing/"\n---\n# Area\n')
    assert "tax" not in large.wiki.read("index.md")
    assert large.json("lint", "--strict")["findings"] == []
    large.vault("stale", "--strict")
    large.vault("index", "--check")
    assert "basket.py" not in prompt_of(large, BILLING)
    page_prompt = prompt_of(large, "areas/billing/tax.md")
    assert "[[areas/billing/refund]]" in page_prompt
    assert "[[areas/web/basket]]" not in page_prompt

    planner(large)
    large.code.commit({"src/web/search.py": module("search"), "src/billing/refund.py": None})
    large.json("sweep")
    assert large.started()[:3] == ["survey", WEB, "areas/web/search.md"]
    assert "refund" not in large.wiki.read(BILLING)

    large.code.commit({"src/billing/invoice.py": module("invoice")})
    assert large.json("reground")["pages"] == ["areas/billing/invoice.md"]


def test_run_that_stops_between_surveys_or_fails_in_one_is_resumed_there(large):
    assert large.json("sweep", "--max-steps", "1", expect=1)["state"] == "stopped"
    planner(large, WEB)
    failing = large.env["GROUNDVAULT_AGENT_COMMAND"]
    assert large.json("runs", "resume", "--jobs", "1", "--agent-command", failing, expect=1)["state"] != "complete"
    planner(large)
    assert (
        large.json("runs", "resume", "--agent-command", large.env["GROUNDVAULT_AGENT_COMMAND"])["state"] == "complete"
    )
    assert large.started()[0] == WEB
    assert {"areas/web/basket.md", "areas/billing/tax.md"} <= set(large.wiki.pages())


def test_program_that_knows_only_the_top_index_completes_a_large_sweep(make):
    project = make(2)
    project.code.commit({"a/big.py": BULK, "b/big.py": BULK})
    done = project.vault("sweep", "--json")
    assert json.loads(done.stdout)["pages"] == ["modules/m0.md", "modules/m1.md"]
    assert "areas with no plan yet: a, b" in done.stderr
    project.assert_true_and_whole()


def test_sweep_of_a_path_surveys_only_its_area_and_a_later_sweep_extends_it(large):
    assert large.json("sweep", "src/web/")["pages"] == ["areas/web/basket.md"]
    assert large.started() == ["survey", WEB, "areas/web/basket.md"]
    planner(large)
    assert sorted(large.json("sweep")["pages"]) == ["areas/billing/refund.md", "areas/billing/tax.md"]
    assert WEB not in large.started()


def test_limited_sweep_leaves_all_else_alone_and_does_not_count_as_catching_up(small):
    small.json("sweep")
    small.code.commit(
        {
            "src/billing/tax.py": None,
            "src/web/basket.py": None,
            "src/billing/refund.py": "def work_refund(x):\n    return 2\n",
        }
    )
    small.wiki.commit({"index.md": small.wiki.read("index.md") + "- [[modules/later]]: wanted (`src/billing/`)\n"})
    small.code.commit({"src/web/search.py": module("search")})
    assert small.json("sweep", "--max-pages", "9", "--dry-run")["deleted"] == []
    assert small.json("sweep", "src/web")["pages"] == ["modules/search.md"]
    assert {"modules/tax.md", "modules/basket.md"} & set(small.wiki.pages()) == {"modules/tax.md"}
    assert small.wiki.git("log", "-1", "--format=%s").startswith("update @")  # `sweep @` is a run that finalizes
    clone = Folder(small.folder / "clone")
    clone.git("clone", "-q", small.wiki.path, ".")
    for wiki in (small.wiki, clone):
        assert "modules/refund.md" in wiki.json("reground", "--dry-run", "--source", small.code.path)["pages"]


def test_max_pages_bounds_the_pages_and_the_surveys_and_the_next_sweep_goes_on(large):
    done = large.vault("sweep", "--max-pages", "1")
    assert large.started() == ["survey", BILLING, "areas/billing/tax.md"]
    assert "left for a later sweep: areas/billing/refund.md" in done.stderr
    assert large.wiki.git("log", "-1", "--format=%s").startswith("update @")
    planner(large)
    large.json("sweep", "--max-pages", "1")
    assert large.started() == ["areas/billing/refund.md"]
    assert large.json("sweep")["pages"] == ["areas/web/basket.md"]


@pytest.mark.parametrize(
    ("args", "said"),
    [
        (["src/Billing"], "did you mean `src/billing`?"),
        (["src/web/basket.py/x"], "no file or folder"),
        (["../elsewhere"], "no file or folder"),
        (["src/new.py"], "not committed"),
        (["node_modules"], "a package manager's folder"),
        (["--max-pages", "0"], "from 1 up"),
    ],
)
def test_bad_limit_is_refused_before_any_agent_starts(small, args, said):
    small.code.commit({"node_modules/a/index.js": "x"})
    small.code.write({"src/new.py": "x"})
    assert said in small.vault("sweep", *args, expect=2).stderr
    assert small.started() == []


def test_sweep_reads_own_code_and_submodules_and_says_what_it_left_out(small):
    library = Folder(small.folder / "library")
    library.git("init", "-q")
    library.commit({"tally.py": module("tally"), ".env": "KEY=1"})
    small.code.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", library.path, "lib")
    generated = "# Code generated by protoc. DO NOT EDIT.\n" + module("stub")
    small.code.commit(
        {
            "shop/vendor/payout.py": module("payout"),
            "go.mod": "",
            "vendor/theirs.py": module("theirs"),
            "api/stub.py": generated,
        }
    )
    done = small.vault("sweep", "--json")
    assert {Path(page).stem for page in json.loads(done.stdout)["pages"]} == {
        "tax",
        "refund",
        "basket",
        "payout",
        "tally",
    }
    for text in (done.stderr, prompt_of(small, "survey")):
        assert "dependencies (beside go.mod), 1 file: vendor/" in text
        assert "generated code (its first lines say so), 1 file: api/" in text
        assert "settings of agents, 1 file: lib/.env" in text


def test_change_is_surveyed_only_for_new_code_which_comes_first_with_renames_as_renames(small):
    small.code.commit({"src/rates.py": "STANDARD_RATE = 20\n"})
    small.json("sweep")
    planner(small)
    small.code.commit({"tests/test_tax.py": "x = 1\n", "src/web/basket.py": module("basket").replace("1", "2")})
    small.json("reground")
    assert "survey" not in small.started()
    planner(small)
    small.code.git("mv", "src/rates.py", "src/billing/levy.py")
    small.code.commit({"CHANGES.md": "Search.\n", "a.lock": "line\n" * 9_000, "src/web/search.py": module("search")})
    small.json("reground")
    prompt = prompt_of(small, "survey")
    assert prompt.index("+def work_search") < prompt.index("rename to src/billing/levy.py") < prompt.index("+Search.")
    assert "+STANDARD_RATE" not in prompt
    assert "+line" not in prompt
