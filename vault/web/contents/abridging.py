"""Some of a page's Markdown, as a few plain words."""

import re

from linkgraph.markdown.plain_text import plain_text

_SOURCE_LABEL = re.compile(r" ?\[@[\w.-]{1,100}\]")
_SENTENCE_END = re.compile(r"[.!?]\s|[。！？]")


def abridged(markdown: str, most: int) -> str:
    """At most about `most` characters. If there were more, it ends at a word, with an ellipsis."""
    words = " ".join(plain_text(_SOURCE_LABEL.sub("", markdown[: 10 * most])).split())
    if len(words) <= most:
        return words
    whole_words, _, _ = words[:most].rpartition(" ")
    return f"{whole_words or words[:most]}…"


def from_sentence_with(words: str, markdown: str) -> str:
    """A paragraph, from the start of its first sentence that holds these words."""
    before, found, _ = markdown.partition(words)
    ends = [end.end() for end in _SENTENCE_END.finditer(before)] if found else []
    return markdown[ends[-1] :] if ends else markdown
