"""Which files a program wrote."""

import re

HEAD_BYTES = 2_000  # enough to get past a licence

_NAME = re.compile(
    r"[._-](?:min|pb|pb\.gw|pb2|pb2_grpc|generated|freezed|designer)\.\w+$|\.g\.(?:dart|cs)$|(?:^|/)zz_generated[^/]*$"
    r"|(?:^|/)(?:generated|__generated__)/",
    re.IGNORECASE,
)
_COMMENT_START = re.compile(rb"""\s*(?:$|//|/\*|\*|#|--|;|%|<!--|<\?php|\(\*|r?\"\"\"|''')""")
_MARK = re.compile(
    rb"@generated\b|<auto-?generated"
    rb"|^\W*(?:(?:this )?(?:file|code|module)(?: is| was| has been)? )?(?:auto-?|automatically |machine[- ])?generated"
    rb"(?: automatically)?(?: file| code)?(?: by| from| with| using|\W*$|\W+do not)",
    re.IGNORECASE,
)


def has_generated_name(path: str) -> bool:
    return _NAME.search(path) is not None


def has_generated_mark(head: bytes) -> bool:
    """Whether the comments that open a file say that it is generated. A generator holds such words further down."""
    for line in head.removeprefix(b"\xef\xbb\xbf").splitlines():
        if not _COMMENT_START.match(line):
            return False
        if _MARK.search(line):
            return True
    return False
