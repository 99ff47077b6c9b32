"""Why a run halted, and why its result waits. Decisions are made on the cause; the sentence is only for people."""

from dataclasses import dataclass
from enum import StrEnum

from vault.agent.trouble import Trouble


class HaltCause(StrEnum):
    """Journals store these values."""

    SIGNAL = "signal"
    PAUSE_ASKED = "pause-asked"
    STOP_ASKED = "stop-asked"
    MAX_STEPS = "max-steps"
    MAX_COST = "max-cost"
    AGENT_TROUBLE = "agent-trouble"
    SOURCE_COPY = "source-copy"
    ERROR = "error"
    SUPERSEDED = "superseded"


@dataclass(frozen=True)
class Halt:
    """Why a run takes no more steps, though some are left."""

    cause: HaltCause
    sentence: str
    trouble: Trouble | None = None


# For each trouble: what is said of the agent, and what the user can do.
_TROUBLE_WORDS = {
    Trouble.OUTAGE: ("is not available", "wait until its service can be reached again"),
    Trouble.USAGE_LIMIT: ("has reached a usage limit", "wait until the limit resets, or name a --fallback-agent"),
    Trouble.OUT_OF_CREDIT: ("is out of credit", "add credit, or raise the account's spend limit"),
    Trouble.LOGGED_OUT: ("had its login or key refused", "log in again, or renew the key; `vault doctor` says which"),
    Trouble.UNKNOWN_MODEL: (
        "cannot use that model",
        "resume with a --model that the service knows; if the name is right, check your gateway's address",
    ),
    Trouble.CANNOT_START: ("could not start", "mend the agent's own settings, or update it"),
}


def agent_halt(agent: str, trouble: Trouble, detail: str) -> Halt:
    complaint, _ = _TROUBLE_WORDS[trouble]
    return Halt(HaltCause.AGENT_TROUBLE, f"{agent} {complaint}: {detail}", trouble)


def remedy(halt: Halt) -> str | None:
    """What to do before resuming, if anything."""
    if halt.trouble:
        _, advice = _TROUBLE_WORDS[halt.trouble]
        return advice
    if halt.cause is HaltCause.SOURCE_COPY:
        return "make room in your cache folder, or list that file under `source-exclude` in .vault.toml"
    return None


class WaitCause(StrEnum):
    """Journals store these values."""

    INSIDE_CODE = "inside-code"
    DRAFT = "draft"
    REFUSED = "refused"  # a guard stopped the delivery: a conflict, a mass deletion, another branch


@dataclass(frozen=True)
class Wait:
    """Why a run's pages are not in the vault, and wait for `vault runs accept`."""

    cause: WaitCause
    sentence: str
