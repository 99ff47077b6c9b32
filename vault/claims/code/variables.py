"""Environment variables, which a program may read under a name that stands nowhere in its code."""

import re

from vault.claims.code.present import Code
from vault.claims.prose.spelling import folded, spellings
from vault.source.syntax.source_file import SourceFile

_MANIFESTS = ("pyproject.toml", "setup.cfg", "Cargo.toml", "package.json", "composer.json", "go.mod")
_OWN_NAME = rb"""(?m)^[ \t]*+(?:"?name"? *+[=:] *+["']?|module )(?:[\w@.-]++/)*?([\w.-]++)(?:/v\d++)?["',\s]"""


def may_be_composed(name: str, code: Code) -> bool:
    """Whether the program has a setting such as `max_items`, which a prefix would make `SHOP_MAX_ITEMS`.

    A setting of one word is too likely to be there by chance, unless the program has the prefix `SHOP_` too.
    """
    words = name.split("_")
    for cut in range(1, len(words)):
        prefix, rest = "_".join(words[:cut]), "_".join(words[cut:])
        is_telling = "_" in rest or bool(code.files_with(f"{prefix}_"))
        if is_telling and any(code.files_with(spelling) for spelling in spellings(rest)):
            return True
    return False


def has_own_prefix(name: str, code: Code) -> bool:
    """Whether a variable begins with the name that a manifest at the root gives the project."""
    manifests = (code.file(path) for path in _MANIFESTS if path in code.source.tree.entries)
    words = name.split("_")
    prefixes = {folded("".join(words[:cut])) for cut in range(1, len(words))}
    return any(code.ask(_project_name, manifest) in prefixes for manifest in manifests)


def _project_name(manifest: SourceFile) -> str:
    found = re.search(_OWN_NAME, manifest.read())
    return folded(found[1].decode()) if found else ""
