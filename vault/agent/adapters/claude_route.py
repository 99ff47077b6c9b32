"""Where the user's own Claude Code sends its requests, and the settings that make a confined one do the same.

`--restricted` makes Claude Code ignore the user's settings file, with its hooks and permissions but also its gateway.
So the part of that file which says how to reach the model is handed back through `--settings`.
"""

import getpass
import json
import plistlib
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec

from linkgraph.errors import GroundvaultError
from vault.agent.credentials import ANTHROPIC_KEYS, needs_consent, shown_address, without_api_keys
from vault.agent.programs import read_settings

ANTHROPIC = "https://api.anthropic.com"
_TRUE = ("1", "true", "yes", "on")


class Provider(NamedTuple):
    name: str
    address_variable: str


# By the variable that switches to each.
PROVIDERS = {
    "CLAUDE_CODE_USE_BEDROCK": Provider("Amazon Bedrock", "ANTHROPIC_BEDROCK_BASE_URL"),
    "CLAUDE_CODE_USE_FOUNDRY": Provider("Microsoft Foundry", "ANTHROPIC_FOUNDRY_BASE_URL"),
    "CLAUDE_CODE_USE_ANTHROPIC_AWS": Provider("Claude on AWS", "ANTHROPIC_AWS_BASE_URL"),
    "CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD": Provider("Claude on Google Cloud", "ANTHROPIC_GOOGLE_CLOUD_BASE_URL"),
    "CLAUDE_CODE_USE_MANTLE": Provider("Amazon Bedrock Mantle", "ANTHROPIC_BEDROCK_MANTLE_BASE_URL"),
    "CLAUDE_CODE_USE_VERTEX": Provider("Google Vertex AI", "ANTHROPIC_VERTEX_BASE_URL"),
    "CLAUDE_CODE_USE_GATEWAY": Provider("a Claude apps gateway", "ANTHROPIC_BASE_URL"),
}
# No telemetry or update check goes past the user's gateway, and an outage ends the step instead of being waited out.
_OUR_VARIABLES = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "CLAUDE_CODE_RETRY_WATCHDOG": "0"}


class ClaudeSettings(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True):
    """The keys of a settings file that say how to reach the model. None of them gives the agent a tool or a folder.

    Their types are checked here because Claude Code silently drops a whole file for one wrong value.
    """

    env: dict[str, str | int | float | bool | None] = {}
    api_key_helper: str = ""
    aws_auth_refresh: str = ""
    aws_credential_export: str = ""
    gcp_auth_refresh: str = ""
    proxy_auth_helper: str = ""
    otel_headers_helper: str = ""
    model_overrides: dict[str, str] = {}

    def variables(self) -> dict[str, str]:
        return {name: str(value) for name, value in self.env.items() if value is not None}


@dataclass(frozen=True)
class ClaudeSetup:
    """Everything of the user's that decides where requests go. Each part overrides those before it."""

    environment: Mapping[str, str] = field(repr=False)
    state: ClaudeSettings = field(default_factory=ClaudeSettings, repr=False)  # .claude.json, of which `env` counts
    user: ClaudeSettings = field(default_factory=ClaudeSettings, repr=False)
    managed: tuple[ClaudeSettings, ...] = field(default=(), repr=False)

    def variables(self) -> dict[str, str]:
        variables = dict(self.environment)
        for settings in (self.state, self.user, *self.managed):
            variables |= settings.variables()
        return variables

    def provider(self) -> Provider | None:
        variables = self.variables()
        switched_on = (name for name in PROVIDERS if variables.get(name, "").strip().lower() in _TRUE)
        return next((PROVIDERS[name] for name in switched_on), None)

    def destination(self) -> str:
        variables, provider = self.variables(), self.provider()
        if provider:
            address = variables.get(provider.address_variable)
            return f"{provider.name} at {shown_address(address)}" if address else provider.name
        if socket := variables.get("ANTHROPIC_UNIX_SOCKET"):
            return f"the socket {socket}"
        return shown_address(variables.get("ANTHROPIC_BASE_URL") or ANTHROPIC)

    def key(self) -> str | None:
        """What pays in place of the user's login, if anything does."""
        if self.provider():
            return "your account there"
        variables = self.variables()
        if exported := [name for name in ANTHROPIC_KEYS if variables.get(name)]:
            return " and ".join(exported)
        if any(settings.api_key_helper for settings in (self.user, *self.managed)):
            return "the key from apiKeyHelper"
        return None

    def depends_on_key(self) -> bool:
        """Whether withholding the key would send the source, or the user's login, to a host it is not meant for."""
        return self.key() is not None and self.destination() != ANTHROPIC


@dataclass(frozen=True)
class ClaudeRoute:
    """How a confined Claude Code reaches the model. `key` is None if the user's login pays."""

    destination: str
    key: str | None
    environment: Mapping[str, str] = field(repr=False)
    settings: ClaudeSettings = field(repr=False)


def choose_route(setup: ClaudeSetup, use_api_key: bool) -> ClaudeRoute:
    """The user's own route. Without `use_api_key` it is taken without the key, or refused if that is not possible."""
    destination, key = setup.destination(), setup.key()
    settings = msgspec.structs.replace(setup.user, env={**setup.user.env, **_OUR_VARIABLES})
    environment = {**setup.environment, **_OUR_VARIABLES}
    if use_api_key:
        return ClaudeRoute(destination, key, environment, settings)
    if key and (setup.depends_on_key() or ClaudeSetup({}, managed=setup.managed).key()):
        raise needs_consent("Claude Code", destination, key)
    # An empty value also overrides a key in .claude.json, which Claude Code reads even when it is restricted.
    blanked = {**settings.env, **dict.fromkeys(ANTHROPIC_KEYS, "")}
    settings = msgspec.structs.replace(settings, env=blanked, api_key_helper="")
    return ClaudeRoute(destination, None, without_api_keys(environment), settings)


def read_setup(environment: Mapping[str, str]) -> ClaudeSetup:
    """The user's and the administrator's settings. A repository's are never read."""
    moved = environment.get("CLAUDE_CONFIG_DIR")
    folder = Path(moved) if moved else Path.home() / ".claude"
    state_file = (folder if moved else Path.home()) / ".claude.json"
    state = read_settings(state_file, _from_json) or ClaudeSettings()
    user = read_settings(folder / "settings.json", _from_json) or ClaudeSettings()
    return ClaudeSetup(environment, state, user, tuple(filter(None, _managed_settings(folder))))


def managed_folder() -> Path:
    folders = {"darwin": "/Library/Application Support/ClaudeCode", "win32": "C:/Program Files/ClaudeCode"}
    return Path(folders.get(sys.platform, "/etc/claude-code"))


def _managed_settings(user_folder: Path) -> Iterator[ClaudeSettings | None]:
    """Weakest first. Claude Code applies these itself; they are read only to know what it will do."""
    yield _from_registry("HKEY_CURRENT_USER")
    yield read_settings(managed_folder() / "managed-settings.json", _from_json)
    for file in sorted(managed_folder().glob("managed-settings.d/[!.]*.json")):
        yield read_settings(file, _from_json)
    yield _from_registry("HKEY_LOCAL_MACHINE")
    if sys.platform == "darwin":
        profiles = Path("/Library/Managed Preferences")
        for folder in (profiles, profiles / getpass.getuser()):
            yield read_settings(folder / "com.anthropic.claudecode.plist", _from_plist)
    yield read_settings(user_folder / "remote-settings.json", _from_json)  # what the organisation's console last sent


def _from_json(content: bytes) -> ClaudeSettings:
    return msgspec.convert(json.loads(content), ClaudeSettings)


def _from_plist(content: bytes) -> ClaudeSettings:
    return msgspec.convert(plistlib.loads(content), ClaudeSettings)


def _from_registry(hive: str) -> ClaudeSettings | None:
    if sys.platform == "win32":
        import winreg

        path = r"SOFTWARE\Policies\ClaudeCode"
        try:
            with suppress(FileNotFoundError), winreg.OpenKey(getattr(winreg, hive), path) as key:
                text, _ = winreg.QueryValueEx(key, "Settings")
                return _from_json(str(text).encode())
        except ValueError as error:
            raise GroundvaultError(f"{hive}\\{path} cannot be read ({error})", "tell your administrator") from error
    return None
