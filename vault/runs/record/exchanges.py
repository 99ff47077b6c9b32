"""What an agent was asked about a paragraph, and what came of it. A draft's reviewer reads these beside its changes."""

from dataclasses import dataclass, field
from typing import Literal

from vault.freshness.stamps.answers import Quote


@dataclass(frozen=True)
class Exchange:
    page: str
    text: str  # the paragraph, as it was when the agent was asked
    reason: str
    outcome: Literal["confirmed", "rewritten", "unsure"]
    quotes: list[Quote] = field(default_factory=list)  # only those that hold
    why: str = ""  # it is unsure
