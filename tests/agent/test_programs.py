import shlex

import pytest

from linkgraph.errors import GroundvaultError
from vault.agent.adapters import command
from vault.agent.adapters.interface import Preferences
from vault.agent.settings import AgentSettings, connect_agents


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    monkeypatch.setattr("os.environ", {"PATH": str(tmp_path), "HOME": str(tmp_path)})
    return install


@pytest.mark.parametrize(("name", "version"), [("claude", "2.1.99 (Claude Code)"), ("codex", "codex-cli 0.99.0")])
def test_agent_that_is_too_old_to_be_confined_is_refused(install, name, version):
    install(name, f"echo '{version}'")
    with pytest.raises(GroundvaultError, match="or later") as refusal:
        connect_agents(AgentSettings(agent=name))
    assert refusal.value.hint == f"run `{name} update`"


def test_provider_that_only_claude_itself_knows_of_needs_consent_too(install):
    install("claude", """echo '{"authMethod": "third_party", "apiProvider": "new"}'""")
    with pytest.raises(GroundvaultError, match="the provider `new`"):
        connect_agents(AgentSettings())


@pytest.mark.parametrize(
    "exported",
    [
        {"CLAUDE_CODE_USE_MANTLE": "1"},
        {"ANTHROPIC_BASE_URL": "https://gateway.example", "ANTHROPIC_AUTH_TOKEN": "dummy"},
    ],
)
def test_own_program_without_its_key_can_reach_neither_the_gateway_nor_the_default_host(exported):
    withheld = command.connect("true", Preferences(exported)).connection.environment
    assert withheld == {"ANTHROPIC_BASE_URL": "https://pass-use-api-key.invalid"}
    assert command.connect("true", Preferences(exported, use_api_key=True)).connection.environment == exported


def test_backslashes_in_a_windows_command_survive_being_stored():
    words = command.split_command(r'C:\tools\agent.exe "C:\My Files\a #1.py"', "\\")
    assert words == [r"C:\tools\agent.exe", r"C:\My Files\a #1.py"]
    assert command.split_command(shlex.join(words), "\\") == words
