"""API keys: withholding them from an agent, and keeping them out of whatever is shown or stored."""

import re
from collections.abc import Iterable, Mapping
from urllib.parse import urlsplit

from linkgraph.errors import GroundvaultError
from linkgraph.hazards import find_secrets

# Each of these silently takes the place of a subscription login.
ANTHROPIC_KEYS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN")
OPENAI_KEYS = ("CODEX_API_KEY", "OPENAI_API_KEY")

_SECRET_NAME = re.compile(r"key|token|secret|pass(?:word|wd|phrase)|authorization|credential|^(?:sig|code)$", re.I)
_SHORTEST_SECRET = 8
_USER_IN_ADDRESS = re.compile(r"(?<=://)[^/\s]+(?=@)")
_QUERY_PARAMETER = re.compile(r"(?<=[?&])(?P<name>[\w-]{1,40})=[^\s&]+")
_HIDDEN = "[hidden]"


def without_api_keys(environment: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in environment.items() if name not in (*ANTHROPIC_KEYS, *OPENAI_KEYS)}


def needs_consent(agent: str, destination: str, key: str) -> GroundvaultError:
    """The refusal for a set-up in which withholding the key would change who receives the source or the login."""
    return GroundvaultError(
        f"your {agent} sends its requests to {destination} and pays with {key}, which a run uses only if you say so",
        "pass --use-api-key, or allow it for good with `git config --global groundvault.useApiKey true`",
    )


def names_a_secret(name: str) -> bool:
    """Whether a variable, header or query parameter of this name is likely to hold a credential."""
    return bool(_SECRET_NAME.search(name))


def shown_address(url: str) -> str:
    """The scheme, host and port of a URL. Its other parts may hold a credential."""
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return "an address that cannot be read"
    if not parts.netloc:
        return "an address that cannot be read"
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}".lower()


def secrets_in(variables: Mapping[str, str]) -> list[str]:
    return [value for name, value in variables.items() if len(value) >= _SHORTEST_SECRET and names_a_secret(name)]


def without_secrets(text: str, known: Iterable[str] = ()) -> str:
    """The text with its credentials hidden: the `known` ones, those of a known form, and those inside an address."""
    for secret in known:
        text = text.replace(secret, _HIDDEN)
    for offset, _ in sorted(find_secrets(text), reverse=True):
        text = text[:offset] + re.sub(r"(?s)-----BEGIN.*|\S+", _HIDDEN, text[offset:], count=1)
    text = _QUERY_PARAMETER.sub(lambda match: _HIDDEN if names_a_secret(match["name"]) else match[0], text)
    return _USER_IN_ADDRESS.sub(_HIDDEN, text)
