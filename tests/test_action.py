"""The steps of `action.yml`, run as GitHub's runner would, in a checkout like the one that it makes."""

import re
from typing import NamedTuple

import pytest
import yaml

from tests.loop_sample import CODE, GREETING, NEW_FEE, NEW_PRICE, PAGE, edit, sample_files
from tests.support import PROJECT, Folder

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
PULL_REQUEST = {"GITHUB_BASE_REF": "main"}


class Job(NamedTuple):
    failed: list[str]
    log: str
    summary: str


def evaluate(expression, context):
    """As much of GitHub's expressions as the action uses."""
    if " && " in expression:
        return all(evaluate(part, context) for part in expression.split(" && "))
    if comparison := re.fullmatch(r"(\S+) == '(.*)'", expression):
        return evaluate(comparison[1], context) == comparison[2]
    assert re.fullmatch(r"!cancelled\(\)|[\w.]+", expression)
    return expression == "!cancelled()" or context.get(expression, "")


def run_action(checkout, warm, env, event=(), **inputs):
    """`program` spares the install step its downloads."""
    given = {name: about["default"] for name, about in ACTION["inputs"].items()} | inputs
    context = {f"inputs.{name}": value for name, value in (given | {"program": str(warm.bin / "groundvault")}).items()}
    context |= {f"github.event.{name}": value for name, value in dict(event).items()}
    runner = Folder(checkout.path.parent / "runner").write({"summary": ""})
    failed, log = [], ""
    for step in ACTION["runs"]["steps"]:
        if not (evaluate(step["if"][4:-3], context) if "if" in step else not failed):
            continue
        assert "${{" not in step["run"]
        runner.write({"output": "", "step.sh": step["run"]})
        variables = {name: evaluate(value[4:-3], context) for name, value in step["env"].items()}
        files = {"GITHUB_OUTPUT": str(runner.path / "output"), "GITHUB_STEP_SUMMARY": str(runner.path / "summary")}
        shell = ("bash", "--noprofile", "--norc", "-eo", "pipefail", runner.path / "step.sh")
        done = checkout.run(*shell, env={"GITHUB_ACTION_PATH": str(PROJECT), **env, **variables, **files}, expect=None)
        log += done.stdout + done.stderr
        if done.returncode:
            failed.append(step["name"])
        context[f"steps.{step.get('id')}.outcome"] = "failure" if done.returncode else "success"
        for name, value in re.findall("(.*?)=(.*)", runner.read("output")):
            context[f"steps.{step['id']}.outputs.{name}"] = value
    return Job(failed, log, runner.read("summary"))


def check_out(upstream, ref):
    """One commit deep and with no branch, as actions/checkout does by default."""
    checkout = Folder(upstream.path.parent / "checkout")
    checkout.git("init", "-q")
    checkout.git("remote", "add", "origin", upstream.path.as_uri())
    checkout.git("fetch", "-q", "--depth=1", "origin", f"+{ref}:refs/remotes/pull/merge")
    checkout.git("checkout", "-q", "refs/remotes/pull/merge")
    return checkout


def from_a_fork(upstream, change):
    """The fork's commits are on no branch of the repository. Meanwhile, main has outgrown a paragraph itself."""
    upstream.git("checkout", "-q", "--detach")
    change(upstream)
    proposed = upstream.commit()
    upstream.git("checkout", "-q", "main")
    edit(upstream, NEW_FEE).commit()
    upstream.git("checkout", "-q", "--detach")
    upstream.git("merge", "-q", "--no-ff", "-m", "Merge", proposed)
    upstream.git("update-ref", "refs/pull/1/merge", "HEAD")
    upstream.git("checkout", "-q", "main")
    return check_out(upstream, "refs/pull/1/merge")


@pytest.fixture
def upstream(repo):
    repo.commit(sample_files())
    return repo


def test_each_check_annotates_what_a_pull_request_from_a_fork_brought(upstream, warm):
    def change(fork):
        edit(fork, NEW_PRICE, ("greeting", "welcome")).write(
            {"wiki/new.md": "<<<<<<< a\n![[@someone.png]]\n=======\n>>>>>>> b\n"}
        )

    job = run_action(from_a_fork(upstream, change), warm, PULL_REQUEST)
    assert len(job.failed) == 3, job.log
    places = re.findall(r"^::error file=(.*?),line=(\d+)", job.log, re.MULTILINE)
    assert set(places) == {("wiki/new.md", "1"), ("wiki/shop.md", "15"), ("wiki/shop.md", "9")}
    assert len(re.findall("^### ", job.summary, re.MULTILINE)) == 3
    assert all(line.startswith("    ") for line in job.summary.splitlines() if "@someone" in line)
    assert "missing-name" in job.summary and "price in app" in job.summary


def test_pull_request_that_mends_its_paragraph_passes(upstream, warm):
    def change(fork):
        edit(edit(fork, NEW_PRICE), ("doubles", "triples"), path="wiki/shop.md")

    job = run_action(from_a_fork(upstream, change), warm, PULL_REQUEST)
    assert job.failed == [] and "::error" not in job.log, job.log


@pytest.mark.parametrize("is_new_branch", [False, True])
def test_push_is_compared_with_what_came_before(upstream, warm, is_new_branch):
    before = edit(upstream, NEW_FEE).commit()
    upstream.git("checkout", "-qb", "topic")
    edit(upstream, NEW_PRICE).commit()
    event = {"before": "0" * 40 if is_new_branch else before, "repository.default_branch": "main"}
    job = run_action(check_out(upstream, "topic"), warm, {}, event, lint="false", check="false")
    assert re.findall(r"^::error file=.*?,line=(\d+)", job.log, re.MULTILINE) == ["9"], job.log


def test_separate_wiki_is_gated_against_this_repository(repo, warm):
    repo.commit({"app.py": CODE})
    checkout = from_a_fork(repo, lambda fork: edit(fork, ("Hello", "Hi")))
    wiki = warm.folder(checkout.path / "its-wiki").write({".vault.toml": "", "shop.md": PAGE})
    wiki.git("init", "-q")
    wiki.vault("ground", "shop", "--source", repo.path)
    wiki.commit()
    job = run_action(checkout, warm, PULL_REQUEST, wiki="its-wiki")
    line = wiki.read("shop.md").splitlines().index(GREETING) + 1
    assert job.failed == ["Find the paragraphs that were outgrown"] and f"shop.md:{line}:" in job.log, job.log
