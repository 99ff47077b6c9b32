"""Reading the journals of earlier releases."""

import re
from typing import Any

from vault.agent.trouble import Trouble, trouble_in
from vault.runs.record.reasons import HaltCause, WaitCause

# Format 1 kept only a sentence. These are the words that its sentences began with.
_HALTS_1 = {
    "it was interrupted": HaltCause.SIGNAL,
    "`vault runs pause`": HaltCause.PAUSE_ASKED,
    "`vault runs stop`": HaltCause.STOP_ASKED,
    "it reached --max-steps": HaltCause.MAX_STEPS,
    "it reached --max-cost": HaltCause.MAX_COST,
}
_WAITS_1 = {"it is a draft": WaitCause.DRAFT, "the wiki is inside its code repository": WaitCause.INSIDE_CODE}
_UNAVAILABLE_1 = re.compile(r".*? is not available: (.*)", re.DOTALL)


def from_format_1(fields: dict[str, Any]) -> dict[str, Any]:
    """The same run in format 2, where each reason has a cause and each run says what it covers."""
    sentence = fields["waits"]
    waits = {"cause": _WAITS_1.get(sentence, WaitCause.REFUSED), "sentence": sentence} if sentence else None
    return fields | {
        "settings": fields["choice"],
        "coverage": "vault" if fields["kind"] == "sweep" else "change",
        "halt": _halt_1(fields["state"], fields["reason"]),
        "waits": waits,
    }


def _halt_1(state: str, sentence: str) -> dict[str, Any] | None:
    if not sentence:
        return None
    if state == "superseded":
        return {"cause": HaltCause.SUPERSEDED, "sentence": sentence}
    if unavailable := _UNAVAILABLE_1.fullmatch(sentence):
        trouble = trouble_in(unavailable[1], None) or Trouble.OUTAGE
        return {"cause": HaltCause.AGENT_TROUBLE, "sentence": sentence, "trouble": trouble}
    causes = (cause for words, cause in _HALTS_1.items() if sentence.startswith(words))
    return {"cause": next(causes, HaltCause.ERROR), "sentence": sentence}
