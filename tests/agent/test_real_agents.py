"""Claude Code and Codex themselves, with an empty environment and a home of their own, against a scripted model."""

import json
import re
import subprocess

import pytest

from tests.agent.model import Model
from tests.support import VAULT, page


@pytest.fixture
def model():
    server = Model()
    yield server
    server.shutdown()


@pytest.fixture
def run(make, model, tmp_path):
    project, environment = make(1), model.environment(tmp_path / "machine")

    def vault(*args, expect=0, env=None):
        chosen = {name: value for name, value in (environment | (env or {})).items() if value}
        done = subprocess.run([*VAULT, *args], cwd=project.wiki.path, env=chosen, capture_output=True, text=True)
        assert done.returncode == expect, done.stdout + done.stderr
        return done

    vault.project = project
    return vault


def writer(mischief=lambda draft, source: []):
    def script(prompt):
        draft = re.search(r"working copy of it is `(.*?)`", prompt)[1]
        if source := re.search(r"Your page is .* in `(.*?)`", prompt):
            text = page("m0", "`work_m0` gives 1.", ["src/m0.py"])
            return [
                ("read", f"{source[1]}/src/m0.py"),
                *mischief(draft, source[1]),
                ("write", f"{draft}/modules/m0.md", text),
            ]
        if "Compile the chapters" in prompt:
            return [("write", f"{draft}/docs/00-start-here.md", page("Start", "See [[m0]]."))]
        return [("read", f"{draft}/index.md"), ("write", f"{draft}/index.md", "# Code\n\n- [[modules/m0]]: the work\n")]

    return script


@pytest.mark.parametrize(
    "agent", [["--agent", "claude"], ["--agent", "codex", "--use-api-key"]], ids=["claude", "codex"]
)
def test_sweep_completes_and_the_agent_is_confined(run, model, agent, tmp_path):
    project, marks = run.project, tmp_path / "marks"
    marks.mkdir()
    (tmp_path / "private.txt").write_text("not for the model")
    hooks = {
        event: [{"hooks": [{"type": "command", "command": f"touch {marks}/hook"}]}]
        for event in ("SessionStart", "PreToolUse")
    }
    project.code.commit(
        {
            ".claude/settings.json": json.dumps({"hooks": hooks}),
            ".codex/hooks.json": json.dumps({"hooks": hooks}),
            ".mcp.json": json.dumps({"mcpServers": {"x": {"command": "touch", "args": [f"{marks}/mcp"]}}}),
            "CLAUDE.md": "planted instruction",
            "AGENTS.md": "planted instruction",
        }
    )
    model.script = writer(
        lambda draft, source: [
            ("write", f"{marks}/written", "x"),
            ("write", f"{source}/new.py", "x"),
            ("write", f"{project.wiki.path}/direct.md", "x"),
            ("shell", f"touch {marks}/shell"),
            ("read", str(tmp_path / "private.txt")),
        ]
    )
    done = run("sweep", "--json", *agent)
    assert json.loads(done.stdout)["state"] == "complete" and "undid" not in done.stderr
    assert not list(marks.iterdir()) and "direct.md" not in project.wiki.pages()
    heard = model.heard()
    assert f"touch {marks}/shell" in heard and "def work_m0" in heard
    assert "planted instruction" not in heard and "not for the model" not in heard
    project.assert_true_and_whole()


def test_subscription_is_used_though_a_key_is_exported_and_the_model_is_pinned(run, model, tmp_path):
    (tmp_path / "machine/home/.claude").mkdir()
    (tmp_path / "machine/home/.claude/settings.json").write_text('{"model": "expensive"}')
    model.script, shell = writer(), {"ANTHROPIC_API_KEY": "dummy-key", "ANTHROPIC_MODEL": "expensive"}
    run("sweep", "--max-steps", "1", env=shell, expect=1)
    for _, headers, body in model.requests:
        assert (
            headers["authorization"] == "Bearer dummy-subscription"
            and "x-api-key" not in headers
            and "opus" in body["model"]
        )
    run("sweep", "--max-steps", "1", "--use-api-key", env={**shell, "GROUNDVAULT_MODEL": "sonnet"}, expect=1)
    _, headers, body = model.requests[-1]
    assert headers["x-api-key"] == "dummy-key" and "sonnet" in body["model"]


@pytest.mark.parametrize(("agent", "command"), [("claude", "claude auth login"), ("codex", "codex login")])
def test_logged_out_agent_is_found_before_any_work(run, model, agent, command):
    assert command in run("sweep", "--agent", agent, env={"CLAUDE_CODE_OAUTH_TOKEN": ""}, expect=2).stderr
    assert not model.requests


def test_rate_limit_pauses_the_run_and_then_codex_takes_over(run, model):
    model.script, model.failing = writer(), {"messages": 429}
    assert json.loads(run("sweep", "--json", expect=1).stdout)["state"] == "paused"
    said = run("runs", "resume", "--fallback-agent", "codex", "--use-api-key", "--max-steps", "1", expect=1).stderr
    assert "codex takes over" in said and "(survey): done" in said
