"""Where the user's own Codex sends its requests, and the settings that make a confined one do the same.

`--ignore-user-config` makes Codex ignore the user's MCP servers and permissions, but also their provider. So the keys
which say how to reach the model are handed back with `-c`. Any user of the machine can read a command line, so the
secrets among them travel in variables.
"""

import json
import os
import re
import sys
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from linkgraph.errors import GroundvaultError
from vault.agent.adapters.interface import dig
from vault.agent.credentials import names_a_secret, needs_consent, shown_address, without_api_keys, without_secrets
from vault.agent.programs import read_settings

Table = dict[str, Any]

OPENAI = "OpenAI"
_OPENAI_HOSTS = ("https://api.openai.com", "https://chatgpt.com")
_KEYLESS_PROVIDERS = ("openai", "ollama", "lmstudio")  # those built in that bring no credential of their own
_CARRIED_KEYS = (
    *("model_provider", "openai_base_url", "chatgpt_base_url", "model_catalog_json", "allow_symlinked_codex_home"),
    *("cli_auth_credentials_store", "forced_login_method", "forced_chatgpt_workspace_id"),
)
_CARRIED_FEATURES = (
    *("respect_system_proxy", "system_proxy_fallback"),
    *("enable_request_compression", "secret_auth_storage"),
)
_CREDENTIAL_KEYS = ("experimental_bearer_token", "auth", "aws", "credential_file", "project_id")


class _Provider(msgspec.Struct):
    """The shape of the keys of a provider that are read here. Codex checks the others."""

    base_url: str = ""
    env_key: str = ""
    experimental_bearer_token: str = ""
    http_headers: dict[str, str] = {}
    env_http_headers: dict[str, str] = {}
    query_params: dict[str, str] = {}


class _Config(msgspec.Struct):
    """The same for a whole file."""

    profile: str = ""
    model_provider: str = ""
    openai_base_url: str = ""
    model_catalog_json: str = ""
    model_providers: dict[str, _Provider] = {}
    profiles: dict[str, "_Config"] = {}
    features: Table = {}


@dataclass(frozen=True)
class CodexSetup:
    """Everything of the user's that decides where requests go. Each table overrides those before it."""

    environment: Mapping[str, str] = field(repr=False)
    system: Table = field(default_factory=dict, repr=False)
    user: Table = field(default_factory=dict, repr=False)
    managed: Table = field(default_factory=dict, repr=False)
    dotenv_names: frozenset[str] = frozenset()  # the variables that Codex sets for itself from its .env file


@dataclass(frozen=True)
class CodexRoute:
    """How a confined Codex reaches the model. With no `key` and no need for a login, the provider asks for neither."""

    destination: str
    key: str | None
    needs_login: bool
    environment: Mapping[str, str] = field(repr=False)
    settings: tuple[str, ...]  # each is a `-c` value


def choose_route(setup: CodexSetup, use_api_key: bool) -> CodexRoute:
    """The user's own route. Without `use_api_key` it is taken without the key, or refused if that is not possible."""
    config = _merged(_merged(setup.system, setup.user), setup.managed)
    name = config.get("model_provider", "openai")
    provider = dig(config, "model_providers", name) or {}
    destination = _destination(name, provider, config)
    takes_login = name == "openai" or bool(provider.get("requires_openai_auth"))
    key = _own_key(name, provider)
    if key is None and takes_login and setup.environment.get("CODEX_API_KEY"):
        # Only at OpenAI may the login stand in for the key. A gateway was never meant to see it.
        key = "CODEX_API_KEY" if use_api_key or destination != OPENAI else None
    if key and not use_api_key:
        raise needs_consent("Codex", destination, key)
    variable = provider.get("env_key")
    if variable and not setup.environment.get(variable) and variable not in setup.dotenv_names:
        raise GroundvaultError(f"your Codex provider `{name}` takes its key from {variable}, which is empty", "set it")
    settings, secrets = _carried(setup.user, name)
    environment = dict(setup.environment) if use_api_key else without_api_keys(setup.environment)
    return CodexRoute(destination, key, takes_login and not key, environment | secrets, settings)


def _destination(name: str, provider: Table, config: Table) -> str:
    address = config.get("openai_base_url") if name == "openai" else provider.get("base_url")
    if address:
        return OPENAI if shown_address(address) in _OPENAI_HOSTS else shown_address(address)
    return OPENAI if name == "openai" else f"the provider `{name}`"


def _own_key(name: str, provider: Table) -> str | None:
    """What pays at a provider that has a credential of its own."""
    if provider.get("env_key"):
        return str(provider["env_key"])
    if any(key in provider for key in _CREDENTIAL_KEYS):
        return "your account there"
    if name in _KEYLESS_PROVIDERS or provider.get("requires_openai_auth"):
        return None
    is_cloud = name.startswith("amazon-bedrock") or "base_url" not in provider
    headers = [*provider.get("http_headers", ()), *provider.get("env_http_headers", ())]
    return "your account there" if is_cloud or any(map(names_a_secret, headers)) else None


def _carried(user: Table, name: str) -> tuple[tuple[str, ...], dict[str, str]]:
    """The `-c` values that stand in for the user's file, and the variables that hold their secrets."""
    carried = {key: user[key] for key in _CARRIED_KEYS if key in user}
    carried |= {f"features.{key}": value for key, value in user.get("features", {}).items() if key in _CARRIED_FEATURES}
    secrets: dict[str, str] = {}
    if provider := dig(user, "model_providers", name):
        public, secrets = _split_secrets(provider)
        carried["model_providers"] = {name: public}  # as one table, since a name may have a dot in it
    for key, value in carried.items():
        if _holds_secret(value):
            raise GroundvaultError(
                f"`{key}` in your Codex settings has a credential in an address, a query or an argument, "
                "and a run would have to put it on a command line",
                "move it to the provider's `env_key`, `http_headers` or `env_http_headers`",
            )
    return tuple(f"{key}={toml_value(value)}" for key, value in carried.items()), secrets


def _split_secrets(provider: Table) -> tuple[Table, dict[str, str]]:
    """The provider with its token and headers replaced by the names of variables, and those variables."""
    public, secrets = dict(provider), {}
    token = public.pop("experimental_bearer_token", None)
    if token and "env_key" not in public:
        public["env_key"] = "GROUNDVAULT_PROVIDER_TOKEN"
        secrets["GROUNDVAULT_PROVIDER_TOKEN"] = token
    headers = {}
    for number, (header, value) in enumerate(public.pop("http_headers", {}).items()):
        headers[header] = f"GROUNDVAULT_PROVIDER_SECRET_{number}"
        secrets[headers[header]] = value
    if headers:
        public["env_http_headers"] = headers | public.get("env_http_headers", {})
    return public, secrets


def _holds_secret(value: object) -> bool:
    if isinstance(value, dict):
        return any(map(names_a_secret, value.get("query_params", ()))) or _holds_secret(list(value.values()))
    if isinstance(value, list):
        return any(map(_holds_secret, value))
    return isinstance(value, str) and without_secrets(value) != value


def toml_value(value: object) -> str:
    """A value on one line, as `-c` takes it. JSON's scalars are TOML's too, unless they hold a surrogate pair."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{toml_value(key)}={toml_value(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(toml_value, value)) + "]"
    return json.dumps(value, ensure_ascii=False, default=str)


def read_setup(environment: Mapping[str, str], profile: str) -> CodexSetup:
    """The user's and the administrator's settings. A repository's are never read."""
    home = Path(environment.get("CODEX_HOME") or Path.home() / ".codex")
    user = read_settings(home / "config.toml", _from_toml) or {}
    if profile := profile or user.get("profile", ""):
        chosen = read_settings(home / f"{profile}.config.toml", _from_toml) or dig(user, "profiles", profile)
        if chosen is None:
            raise GroundvaultError(
                f"Codex has no profile `{profile}`", f"write {home / profile}.config.toml, or name another"
            )
        user = _merged(user, chosen)
    if "model_catalog_json" in user:  # in a file it is relative to that file, and after `-c` to the working folder
        user["model_catalog_json"] = str(home / os.path.expanduser(user["model_catalog_json"]))
    managed_file = (home if sys.platform == "win32" else system_folder()) / "managed_config.toml"
    return CodexSetup(
        environment,
        system=read_settings(system_folder() / "config.toml", _from_toml) or {},
        user=user,
        managed=read_settings(managed_file, _from_toml) or {},
        dotenv_names=read_settings(home / ".env", _dotenv_names) or frozenset(),
    )


def system_folder() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("PROGRAMDATA", "C:/ProgramData"), "OpenAI", "Codex")
    return Path("/etc/codex")


def _from_toml(content: bytes) -> Table:
    table = tomllib.loads(content.decode())
    msgspec.convert(table, _Config)
    return table


def _dotenv_names(content: bytes) -> frozenset[str]:
    return frozenset(re.findall(r"(\w+)[ \t]*=", content.decode(errors="replace")))


def _merged(under: Table, over: Table) -> Table:
    """Tables merge key by key at every depth, as Codex merges its layers."""
    merged = dict(under)
    for key, value in over.items():
        both_tables = isinstance(value, dict) and isinstance(under.get(key), dict)
        merged[key] = _merged(under[key], value) if both_tables else value
    return merged
