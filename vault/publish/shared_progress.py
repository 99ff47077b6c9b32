"""A run's progress as a server is told of it."""

import re
from collections.abc import Mapping
from typing import Any

from sync.client import Transport
from sync.progress import ProgressSender
from vault.publish.clearance import Clearance

_WITHHELD_LINE = "working on something that is not published"
# An agent's search pattern, and a finding that it is to mend, can quote any text: source, a comment or a private page.
_QUOTATION = re.compile(r"(?:^|(?<=: ))(searching|repairing|try \d+)[ ,].*", re.DOTALL)


class ClearedProgressSender(ProgressSender):
    """Sends frames whose lines hold no secret, no private path and no quotation."""

    def __init__(self, transport: Transport, clearance: Clearance) -> None:
        super().__init__(transport)
        self._clearance = clearance

    def show(self, frame: Mapping[str, Any]) -> None:
        recent = [self._cleared(line) for line in frame["recent"]]
        super().show({**frame, "activity": self._cleared(frame["activity"]), "recent": recent})

    def _cleared(self, line: str) -> str:
        line = _QUOTATION.sub(r"\1", line)
        return line if self._clearance.may_quote(line) else _WITHHELD_LINE
