import json

import msgspec
import pytest

from linkgraph.errors import GroundvaultError
from tests.support import Folder
from vault.agent.adapters import claude_route
from vault.agent.adapters.claude_route import PROVIDERS, ClaudeSettings, ClaudeSetup, choose_route, read_setup

GATEWAY = {"ANTHROPIC_BASE_URL": "https://me:password@Gateway.example/v1?key=secret"}
KEY = {"ANTHROPIC_API_KEY": "dummy-key"}
TOKEN = {"ANTHROPIC_AUTH_TOKEN": "dummy-token"}


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(claude_route, "managed_folder", lambda: tmp_path / "managed")
    return Folder(tmp_path)


@pytest.mark.parametrize(
    "setup",
    [
        ClaudeSetup(GATEWAY | TOKEN),
        ClaudeSetup(GATEWAY | KEY),
        ClaudeSetup(TOKEN, user=ClaudeSettings(GATEWAY)),
        ClaudeSetup(TOKEN, state=ClaudeSettings(GATEWAY)),
        ClaudeSetup(TOKEN, managed=(ClaudeSettings(GATEWAY),)),
        ClaudeSetup(GATEWAY, user=ClaudeSettings(api_key_helper="pass key")),
        ClaudeSetup({"ANTHROPIC_UNIX_SOCKET": "gateway.sock", **TOKEN}),
        ClaudeSetup({}, managed=(ClaudeSettings(KEY),)),
        ClaudeSetup({}, user=ClaudeSettings({"CLAUDE_CODE_USE_VERTEX": True})),
        *(ClaudeSetup({switch: "1"}) for switch in PROVIDERS),
    ],
)
def test_route_that_needs_a_key_is_refused_without_consent_and_kept_with_it(setup):
    with pytest.raises(GroundvaultError) as refusal:
        choose_route(setup, use_api_key=False)
    assert "--use-api-key" in refusal.value.hint
    route = choose_route(setup, use_api_key=True)
    assert route.environment.items() >= setup.environment.items()
    assert route.settings.env.items() >= setup.user.env.items()


@pytest.mark.parametrize(
    "more", [{}, {"ANTHROPIC_BASE_URL": "https://api.anthropic.com/"}, {"CLAUDE_CODE_USE_BEDROCK": "0"}]
)
def test_key_for_anthropic_itself_is_withheld_without_consent(more):
    route = choose_route(ClaudeSetup(KEY | more, user=ClaudeSettings(TOKEN, "pass key")), use_api_key=False)
    assert "dummy" not in json.dumps(route.environment)
    assert b"dummy" not in msgspec.json.encode(route.settings)
    assert route.settings.api_key_helper == ""


def test_destination_is_shown_without_its_credentials():
    assert choose_route(ClaudeSetup(GATEWAY), use_api_key=False).destination == "https://gateway.example"


def test_each_layer_overrides_those_before_it(files):
    layers = [
        ".claude.json",
        ".claude/settings.json",
        "managed/managed-settings.json",
        "managed/managed-settings.d/1.json",
    ]
    for number, name in enumerate(layers):
        files.write({name: json.dumps({"env": {"ANTHROPIC_BASE_URL": f"https://{number}.example"}})})
        assert read_setup(GATEWAY).destination() == f"https://{number}.example"


def test_only_the_way_to_the_model_is_carried_over_however_the_file_is_saved(files):
    settings = {"awsAuthRefresh": "aws sso login", "hooks": {}, "permissions": {"allow": ["Bash"]}, "model": "x"}
    files.write({".claude/settings.json": "\ufeff" + json.dumps(settings, indent=1).replace("\n", "\r\n")})
    carried = msgspec.to_builtins(choose_route(read_setup({}), use_api_key=True).settings)
    assert carried.keys() == {"env", "awsAuthRefresh"}


@pytest.mark.parametrize("content", ['// mine\n{"env": {}}', "[]", '{"env": []}', '{"apiKeyHelper": 3}', b"\xff"])
def test_settings_that_cannot_be_read_are_never_passed_over(files, content):
    files.write({".claude/settings.json": content})
    with pytest.raises(GroundvaultError, match=r"settings\.json cannot be read"):
        read_setup({})
