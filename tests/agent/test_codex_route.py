import tomllib

import pytest

from linkgraph.errors import GroundvaultError
from tests.support import Folder
from vault.agent.adapters import codex_route
from vault.agent.adapters.codex_route import choose_route, read_setup

GATEWAY = 'model_provider = "g"\n[model_providers.g]\nbase_url = "https://gateway.example/v1"\n'
KEY = {"CODEX_API_KEY": "dummy-key"}


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(codex_route, "system_folder", lambda: tmp_path / "system")
    return Folder(tmp_path)


def route_for(home, config, environment=None, use_api_key=False, profile=""):
    home.write({"config.toml": config})
    return choose_route(read_setup({"CODEX_HOME": str(home.path), **(environment or {})}, profile), use_api_key)


@pytest.mark.parametrize(
    "config",
    [
        GATEWAY + 'env_key = "CODEX_API_KEY"',
        GATEWAY + 'experimental_bearer_token = "dummy"',
        GATEWAY + 'auth = {command = "pass"}',
        GATEWAY + 'http_headers = {api-key = "dummy"}',
        GATEWAY + "requires_openai_auth = true",
        'openai_base_url = "https://gateway.example"',
        'model_provider = "amazon-bedrock"',
    ],
)
def test_route_that_needs_a_key_is_refused_without_consent_and_needs_no_login_with_it(home, config):
    with pytest.raises(GroundvaultError) as refusal:
        route_for(home, config, KEY)
    assert "--use-api-key" in refusal.value.hint
    assert not route_for(home, config, KEY, use_api_key=True).needs_login


def test_key_for_openai_itself_is_withheld_without_consent(home):
    route = route_for(home, "", KEY)
    assert "CODEX_API_KEY" not in route.environment
    assert route.needs_login


@pytest.mark.parametrize("config", [GATEWAY, 'model_provider = "ollama"'])
def test_provider_without_a_key_needs_neither_consent_nor_a_login(home, config):
    assert not route_for(home, config, KEY).needs_login


def test_only_the_way_to_the_model_is_carried_over_however_the_file_is_saved(home):
    top = 'cli_auth_credentials_store = "keyring"\nnotify = ["x"]\nfeatures = {hooks = true, respect_system_proxy = true}\n'
    rest = 'query_params = {api-version = "1"}\n[model_providers.other]\n[mcp_servers.x]\ncommand = "x"\n'
    route = route_for(home, "\ufeff" + (top + GATEWAY + rest).replace("\n", "\r\n"))
    assert tomllib.loads("\n".join(route.settings)) == {
        "model_provider": "g",
        "cli_auth_credentials_store": "keyring",
        "features": {"respect_system_proxy": True},
        "model_providers": {"g": {"base_url": "https://gateway.example/v1", "query_params": {"api-version": "1"}}},
    }


def test_profile_names_the_provider_from_its_table_or_its_file(home):
    providers = GATEWAY.partition("\n")[2]
    config = f'profile = "work"\n[profiles.work]\nmodel_provider = "g"\n{providers}'
    assert route_for(home, config).destination == "https://gateway.example"
    home.write({"local.config.toml": 'model_provider = "ollama"'})
    assert route_for(home, config, profile="local").destination == "the provider `ollama`"
    with pytest.raises(GroundvaultError, match="no profile `typo`"):
        route_for(home, config, profile="typo")


def test_administrators_settings_count_under_and_over_the_users(home):
    home.write({"system/config.toml": GATEWAY})
    assert route_for(home, "").destination == "https://gateway.example"
    home.write({"system/managed_config.toml": 'model_providers.g.base_url = "https://managed.example"'})
    assert route_for(home, GATEWAY).destination == "https://managed.example"


def test_providers_key_must_be_exported_or_in_the_dotenv_file(home):
    with pytest.raises(GroundvaultError, match="GATEWAY_KEY, which is empty"):
        route_for(home, GATEWAY + 'env_key = "GATEWAY_KEY"', use_api_key=True)
    home.write({".env": "export GATEWAY_KEY=dummy\n"})
    assert route_for(home, GATEWAY + 'env_key = "GATEWAY_KEY"', use_api_key=True).key == "GATEWAY_KEY"


@pytest.mark.parametrize(
    "config",
    [
        'openai_base_url = "https://me:dummy@gateway.example"',
        'openai_base_url = "https://gateway.example?token=dummy"',
        GATEWAY + 'query_params = {api-key = "dummy"}',
        GATEWAY + 'auth = {command = "echo", args = ["sk-proj-' + "a1B2" * 10 + '"]}',
    ],
)
def test_secret_that_cannot_travel_in_a_variable_is_refused(home, config):
    with pytest.raises(GroundvaultError, match="command line"):
        route_for(home, config, use_api_key=True)


@pytest.mark.parametrize("config", ["model_provider = ", "model_provider = 3", "model_providers = []"])
def test_settings_that_cannot_be_read_are_never_passed_over(home, config):
    with pytest.raises(GroundvaultError, match=r"config\.toml cannot be read"):
        route_for(home, config)
