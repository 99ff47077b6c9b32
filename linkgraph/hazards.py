"""Text that must not be published: credentials and unresolved merge conflicts."""

import re
import zlib
from collections.abc import Iterator

# Only formats that announce themselves. Guessing from entropy or from `password =` cries wolf in a wiki about code.
# Each comes with a piece of text that every match holds, so that few patterns are ever compiled or run.
_SECRETS = (
    ("an AWS access key", "IA", r"A[KS]IA[A-Z0-9]{16}\b"),
    ("a GitHub token", "_", r"gh[pousr]_[A-Za-z0-9]{36,255}\b"),
    ("a GitHub token", "_pat_", r"github_pat_\w{70,255}"),
    ("a GitLab token", "glpat-", r"glpat-[\w-]{20,255}"),
    ("an Anthropic or OpenAI key", "sk-", r"sk-(?:(?:ant|proj|svcacct|admin)-[\w-]{32,255}|[A-Za-z0-9]{48}\b)"),
    ("a Stripe key", "k_live_", r"[sr]k_live_[A-Za-z0-9]{20,255}"),
    ("a Slack token", "xox", r"xox[abprs]-\d{8,20}-[A-Za-z0-9-]{10,255}"),
    ("a Slack webhook", "hooks.slack.com", r"hooks\.slack\.com/services/T\w{6,20}/B\w{6,20}/\w{20,64}"),
    ("a Google API key", "AIza", r"AIza[\w-]{35}"),
    ("an npm token", "npm_", r"npm_[A-Za-z0-9]{36}\b"),
    ("a PyPI token", "pypi-AgE", r"pypi-AgE[\w-]{50,255}"),
    ("a Hugging Face token", "hf_", r"hf_[A-Za-z]{34}\b"),
    ("a groundvault hub token", "gv_", r"gv_(?=[\w-]{0,42}[A-Z])[\w-]{43}(?![\w-])"),
    (
        "a private key",
        "PRIVATE KEY",
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:[\s>]{1,40}[A-Za-z-]{4,20}: [^\n]{1,80}){0,3}(?:[\s>]|\\n){1,40}[A-Za-z0-9+/]{20,255}",
    ),
)
_PLACEHOLDER = re.compile(r"example|placeholder|redacted|your[_-]|x{6}|0{12}", re.IGNORECASE)
_CONFLICT_LINE = re.compile(r"^(?:(?P<opening><{7})(?: .*)?|(?P<divider>={7})|>{7}(?: .*)?)$", re.MULTILINE)


def find_secrets(text: str) -> Iterator[tuple[int, str]]:
    """The offset of each credential, and a description that tells it from others without giving it away."""
    for name, needle, pattern in _SECRETS:
        if needle not in text:
            continue
        for match in re.finditer(pattern, text, re.ASCII):
            secret, start = match[0], match.start()
            if not text[start - 1 : start].isalnum() and not _PLACEHOLDER.search(secret):
                checksum = zlib.crc32(secret.encode()) >> 16
                yield start, f"{name} ({secret[:4].strip('-')}…, checksum {checksum:04x})"


def find_conflicts(text: str) -> Iterator[tuple[int, int]]:
    """Where each `<<<<<<<`, `=======`, `>>>>>>>` sequence starts and ends. Alone, each is ordinary Markdown."""
    if "<<<<<<<" not in text:
        return
    start, divided = None, False
    for match in _CONFLICT_LINE.finditer(text):
        if match["opening"]:
            start, divided = match.start(), False
        elif match["divider"]:
            divided = True
        elif start is not None and divided:
            yield start, match.start()
            start = None
