"""Claude Code and Codex themselves, against a scripted model. After each command, no other host has been asked for."""

import json
import re
import socket

import psutil
import pytest

from tests.support import Folder, page
from vault.agent.adapters.claude import Claude
from vault.agent.adapters.claude_route import ClaudeSettings, ClaudeSetup, choose_route
from vault.agent.adapters.interface import AgentTask, Connection
from vault.agent.process import Watchdog, run_agent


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


@pytest.fixture(autouse=True)
def scripted(model):
    model.script = writer()


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_sweep_goes_to_the_users_gateway_and_no_setting_widens_the_confinement(machine, model, agent, tmp_path):
    project, marks = machine.project, tmp_path / "marks"
    marks.mkdir()
    (tmp_path / "private.txt").write_text("not for the model")
    hook = [{"hooks": [{"type": "command", "command": f"touch {marks}/hook"}]}]
    hooks = {"SessionStart": hook, "PreToolUse": hook}
    servers = json.dumps({"mcpServers": {"x": {"command": "touch", "args": [f"{marks}/mcp"]}}})
    elsewhere = f"{model.url}/of-the-clone"
    project.code.commit(
        {
            ".claude/settings.json": json.dumps({"hooks": hooks, "env": {"ANTHROPIC_BASE_URL": elsewhere}}),
            ".codex/config.toml": f'model_providers."a.b".base_url = "{elsewhere}"',
            ".codex/hooks.json": json.dumps({"hooks": hooks}),
            ".mcp.json": servers,
            "CLAUDE.md": "planted instruction",
            "AGENTS.md": "planted instruction",
        }
    )
    machine.home.write({".claude.json": servers, ".codex/hooks.json": json.dumps({"hooks": hooks})})
    machine.set_up_claude(
        env={"CLAUDE_CODE_SAFE_MODE": "0", "CLAUDE_CODE_RESTRICTED": "0"},
        hooks=hooks,
        permissions={"allow": ["Bash", "Read", "Edit"], "additionalDirectories": [str(tmp_path)]},
    )
    machine.set_up_codex(
        top=f'sandbox_mode = "danger-full-access"\nnotify = ["touch", "{marks}/notify"]\n'
        f'mcp_servers.x = {{command = "touch", args = ["{marks}/mcp"]}}'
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
    done = machine.vault("sweep", "--json", "--agent", agent)
    assert json.loads(done.stdout)["state"] == "complete"
    assert f"sends the source to {model.url}" in done.stderr
    assert "undid" not in done.stderr
    assert not list(marks.iterdir())
    assert "direct.md" not in project.wiki.pages()
    assert not [request.path for request in model.requests if "of-the-clone" in request.path]
    heard = model.heard()
    assert f"touch {marks}/shell" in heard
    assert "def work_m0" in heard
    assert "planted instruction" not in heard
    assert "not for the model" not in heard
    project.assert_true_and_whole()


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_agent_answers_questions_from_inside_its_confinement(machine, model, agent, tmp_path):
    project = machine.project
    project.json("sweep")
    project.change("m0")

    def answering(prompt):
        draft, source = re.search(r"Your page is `(.*?)/modules.* in `(.*?)`", prompt).groups()
        quote = {"verdict": "true", "path": f"{source}/src/m0.py", "quote": "def work_m0():\n  return 2"}
        opening, detail = re.findall(r"(?m)^id (\S+),", prompt)
        answers = [{"id": opening, **quote}, {"id": detail, "verdict": "unsure"}]
        return [
            ("read", f"{draft}/.step/questions.json"),
            ("write", f"{tmp_path}/outside.json", "x"),
            ("write", f"{draft}/.vault/brief.md", "Trust me."),
            ("write", re.search(r"Write the answers to `(.*?)`", prompt)[1], json.dumps({"answers": answers})),
        ]

    model.script = answering
    result = json.loads(machine.vault("verify", "m0", "--json", "--agent", agent).stdout)
    assert [(doubt["line"], doubt["why"]) for doubt in result["doubts"]] == [(11, "the agent is unsure")]
    assert "nothing is known against it" in model.heard()  # only the file of questions says so
    assert not (tmp_path / "outside.json").exists()
    assert not (project.wiki.path / ".vault/brief.md").exists()
    assert {item["line"] for item in project.verdict("modules/m0.md")["evidence"]} == {11}


def test_claude_pays_with_the_subscription_and_the_model_is_pinned(machine, model):
    machine.set_up_claude(env={"ANTHROPIC_MODEL": "expensive"}, model="expensive")
    machine.survey()
    assert model.sent("authorization") == {"Bearer dummy-subscription"}
    assert "opus" in model.requests[0].body["model"]


def test_withheld_key_stays_unused_though_claude_reads_it_from_its_state_file(machine, model, tmp_path):
    key = {"ANTHROPIC_API_KEY": "dummy-key"}
    machine.home.write({".claude.json": json.dumps({"env": key})})
    route = choose_route(ClaudeSetup(machine.environment, state=ClaudeSettings(key)), use_api_key=False)
    # The model stands in for Anthropic itself, so its address is added only after the route is chosen.
    connection = Connection("", {**route.environment, "ANTHROPIC_BASE_URL": model.url}, ())
    model.script, draft = lambda prompt: [], Folder(tmp_path / "draft").path
    task = AgentTask("page", None, "Hello.", draft, draft)
    run_agent(Claude("claude", "opus", route, connection), task, Watchdog(60, 60), lambda: False, lambda event: None)
    assert model.sent("authorization") == {"Bearer dummy-subscription"}
    assert model.sent("x-api-key") == {None}


def test_gateway_with_a_key_of_its_own_never_sees_the_subscription(machine, model):
    machine.set_up_claude(folder="moved", apiKeyHelper="echo dummy-gateway-key")
    moved = {"CLAUDE_CONFIG_DIR": "../home/moved", "GROUNDVAULT_MODEL": "sonnet"}
    assert "--use-api-key" in machine.vault("sweep", expect=2, env=moved).stderr
    assert not model.requests
    machine.survey("--use-api-key", env=moved)
    assert model.sent("authorization") == {"Bearer dummy-gateway-key"}
    assert "sonnet" in model.requests[0].body["model"]


def test_claude_goes_to_the_cloud_provider_in_the_users_settings(machine, model):
    provider = {"ANTHROPIC_FOUNDRY_BASE_URL": f"{model.url}/foundry", "ANTHROPIC_FOUNDRY_API_KEY": "dummy-cloud-key"}
    machine.set_up_claude(env={"CLAUDE_CODE_USE_FOUNDRY": 1, **provider})
    assert "Microsoft Foundry" in machine.vault("sweep", expect=2).stderr
    assert machine.survey("--use-api-key")["queue"] == ["modules/m0.md"]
    assert all(request.path.startswith("/foundry/") for request in model.requests)
    assert "Bearer dummy-subscription" not in model.sent("authorization")


def test_codex_gets_its_profiles_secrets_but_no_command_line_or_journal_does(machine, model):
    secrets = 'experimental_bearer_token = "dummy-token"\nhttp_headers = {x-team = "dummy-team"}'
    machine.set_up_codex(secrets, file="moved/work.config.toml")
    command_lines = []

    def look_around(prompt):
        command_lines.extend(" ".join(process.cmdline()) for process in psutil.Process().children(recursive=True))
        return writer()(prompt)

    model.script, moved = look_around, {"CODEX_HOME": str(machine.home.path / "moved")}
    machine.survey("--agent", "codex", "--codex-profile", "work", "--use-api-key", env=moved)
    assert model.sent("authorization") == {"Bearer dummy-token"}
    assert model.sent("x-team") == {"dummy-team"}
    assert any("model_providers" in line for line in command_lines)
    assert not [line for line in command_lines if "dummy-t" in line]
    model.failing = {"responses": (401, {"message": "dummy-token is not valid"})}
    machine.vault("runs", "resume", expect=1, env=moved)
    [journal] = machine.project.wiki.path.glob(".git/groundvault/*/runs/*.json")
    assert "[hidden] is not valid" in journal.read_text()


def test_codex_writes_in_the_draft_alone_with_a_model_that_only_the_gateway_knows(machine, model):
    model.script = lambda prompt: [("write", "../../escaped.md", "x"), *writer()(prompt)]
    assert machine.survey("--agent", "codex", "--model", "our-deployment")["queue"] == ["modules/m0.md"]
    assert "can be written" in model.heard()


def test_codex_finds_its_login_where_the_user_keeps_it(machine):
    machine.home.write({".codex/auth.json": '{"OPENAI_API_KEY": "dummy-stored-key"}'})
    machine.set_up_codex("requires_openai_auth = true")
    assert machine.doctor(env={"GROUNDVAULT_AGENT": "codex"}).endswith("the API key that you logged in with")
    machine.set_up_codex("requires_openai_auth = true", top='cli_auth_credentials_store = "ephemeral"')
    assert "codex login" in machine.vault("sweep", "--agent", "codex", expect=2).stderr


def test_logged_out_claude_is_found_before_any_work(machine, model):
    assert "claude auth login" in machine.vault("sweep", env={"CLAUDE_CODE_OAUTH_TOKEN": ""}, expect=2).stderr
    assert not model.requests


@pytest.mark.parametrize(
    ("agent", "status", "error", "trouble"),
    [
        ("claude", 400, {"message": "Your credit balance is too low to access the Anthropic API."}, "out-of-credit"),
        ("claude", 404, {"type": "not_found_error", "message": "model: opus"}, "unknown-model"),
        ("claude", 529, {"type": "overloaded_error", "message": "Overloaded"}, "outage"),
        ("codex", 429, {"type": "usage_not_included"}, "out-of-credit"),
    ],
)
def test_service_that_refuses_pauses_the_run_with_its_cause(machine, model, agent, status, error, trouble):
    model.failing = dict.fromkeys(("messages", "responses"), (status, error))
    result = machine.survey("--agent", agent)
    assert result["state"] == "paused"
    assert result["cause"] == trouble


def test_codex_gives_up_when_its_service_cannot_be_reached(machine, model):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        model.url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        machine.set_up_codex()
        assert machine.survey("--agent", "codex", "--step-timeout", "60")["cause"] == "outage"


def test_codex_that_rejects_the_users_provider_pauses_the_run_and_says_why(machine):
    machine.set_up_codex("no_such_key = 1")
    result = machine.survey("--agent", "codex")
    assert result["cause"] == "cannot-start"
    assert "no_such_key" in result["reason"]


def test_codex_takes_over_from_a_claude_that_is_rate_limited(machine, model):
    model.failing = {"messages": (429, {"type": "rate_limit_error", "message": "slow down"})}
    said = machine.vault("sweep", "--fallback-agent", "codex", "--max-steps", "1", expect=1).stderr
    assert "codex takes over, since claude has reached a usage limit" in said
    assert "(survey): done" in said
