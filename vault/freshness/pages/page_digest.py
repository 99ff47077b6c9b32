"""A digest of what a page says, apart from white space and what this tool may rewrite: stamps, link targets and paths.

A chapter's stamp stores the digests of its pages, so their form must not change.
"""

import hashlib
import re

from linkgraph.limits import TooComplex
from linkgraph.page import Page, decode
from vault.freshness.stamps.in_frontmatter import STAMP_KEY
from vault.source.citations import citation_key, possible_citations
from vault.source.listing import Listing

_LINK_TARGET = re.compile(r"(?<=\[\[)[^\[\]|\n]{1,2000}+(?=[|\]])|(?<=\]\()(?!\w+://)[^()\n]{1,2000}+(?=\))")


def page_digest(data: bytes) -> str:
    from linkgraph.markdown.properties import InvalidYaml, read_frontmatter

    text = decode(data)
    try:
        properties, _, _, body = read_frontmatter(text)
    except (InvalidYaml, TooComplex):
        properties, body = {}, text  # frontmatter that cannot be read counts as text
    cited = possible_citations(Page(properties=properties), Listing(()))
    others = {key: value for key, value in properties.items() if not citation_key(key) and key.lower() != STAMP_KEY}
    said = " ".join([str(len(cited)), *_LINK_TARGET.sub("", f"{others} {body}").split()])
    return hashlib.sha256(said.encode(errors="replace")).hexdigest()[:10]
