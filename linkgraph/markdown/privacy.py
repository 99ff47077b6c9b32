"""Whether a page asks to stay private, with `publish: false`."""

import re
from typing import Any

from linkgraph.page import Page

_NO = r"(?:false|no|off|0)(?![\w-])"
_MEANT_AS_FRONTMATTER = r"(?sm)\s*---[ \t]*\n(.*?)(?:^---[ \t]*$|\Z)"
_MARK_LINE = rf"""(?m)(?:^|[{{,])[ \t"']*publish[ \t"']*[:=][-\s\["']*{_NO}"""


def says_private(text: str, properties: dict[str, Any]) -> bool:
    """`properties` are empty if the frontmatter cannot be read. A slip elsewhere in it must not publish the page."""
    if properties:
        return any(re.match(_NO, value.strip().lower()) for value in Page(properties=properties).strings("publish"))
    found = re.match(_MEANT_AS_FRONTMATTER, text) if "---" in text else None
    return found is not None and re.search(_MARK_LINE, found[1].lower()) is not None
