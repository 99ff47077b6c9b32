"""Why an agent cannot work at all, whatever the step. Each cause needs a different remedy, so they are told apart."""

import re
from enum import StrEnum
from http import HTTPStatus


class Trouble(StrEnum):
    """Journals store these values."""

    OUTAGE = "outage"
    USAGE_LIMIT = "usage-limit"  # a rate limit or a subscription's allowance, which comes back by itself
    OUT_OF_CREDIT = "out-of-credit"
    LOGGED_OUT = "logged-out"
    UNKNOWN_MODEL = "unknown-model"
    CANNOT_START = "cannot-start"

    @property
    def is_in_settings(self) -> bool:
        """Waiting will not mend such a mistake, and a fallback agent would only hide it."""
        return self in (Trouble.UNKNOWN_MODEL, Trouble.CANNOT_START)


def _words(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


# A status alone does not tell: an empty account is a 400 at Anthropic and a 429 at OpenAI, and Codex gives only text.
_ALLOWANCE = _words(r"hit your (?:(?:usage|session|weekly) )?limit")
_CREDIT = _words(
    r"credit balance|out of (?:credits|extra usage)|insufficient[ _](?:credit|quota|funds|balance)",
    r"spend(?:ing)? (?:cap|limit)|API usage limit|budget (?:has been )?exceeded|upgrade to Plus|plan and billing",
)
_MODEL = _words(
    r"(?:invalid|unknown|unsupported) model|issue with the selected model|is not available with the .{1,40} plan",
    r"\bmodel\b.{0,120}(?:does not exist|not found|is not supported|is invalid)",
)
_LOGIN = _words(
    r"\b(?:sign|log|logged) in\b|/login|token (?:has )?expired|missing environment variable",
    r"organization has been disabled|(?:load|find|refresh).{0,40}credentials",
)
_OUTAGE = _words(r"at capacity|high demand|overloaded|disconnected|connection|error sending request|timed out")


def trouble_in(message: str, status: int | None) -> Trouble | None:
    """The cause of a failed request to the model, from its message and HTTP status. None if the prompt is at fault."""
    if _ALLOWANCE.search(message):
        return Trouble.USAGE_LIMIT
    if status == HTTPStatus.PAYMENT_REQUIRED or _CREDIT.search(message):
        return Trouble.OUT_OF_CREDIT
    if status == HTTPStatus.TOO_MANY_REQUESTS or "rate limit" in message.lower():
        return Trouble.USAGE_LIMIT
    if status and (status == HTTPStatus.REQUEST_TIMEOUT or status >= HTTPStatus.INTERNAL_SERVER_ERROR):
        return Trouble.OUTAGE
    if status == HTTPStatus.NOT_FOUND or _MODEL.search(message):
        return Trouble.UNKNOWN_MODEL
    refusals = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.PROXY_AUTHENTICATION_REQUIRED)
    if status in refusals or _LOGIN.search(message):
        return Trouble.LOGGED_OUT
    return Trouble.OUTAGE if _OUTAGE.search(message) else None
