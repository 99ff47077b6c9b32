"""What each status of a page means, in the words that the reader, the audit and the MCP server share."""

from vault.freshness.verdict import Status

MEANINGS: dict[Status, str] = {
    "broken": "The code disproves this page, or code that it describes is gone.",
    "stale": "Code that this page describes has changed.",
    "touched": "Something that this page rests on changed, but seemingly not what it describes.",
    "unknown": "It is not known whether this page still matches the code.",
    "fresh": "The code that this page cites has not changed.",
    "uncited": "This page cites no code.",
}
