"""The map of the source that a prompt holds."""

from collections import Counter

from vault.freshness.coverage import is_code
from vault.freshness.judge import Judge

_MAX_OUTLINED_FILES = 300
_MAX_NAMES = 25  # of definitions, for each file in the tree


def source_map(judge: Judge, files: list[str]) -> str:
    """Each file with its outermost definitions; for many files, each folder with its count first."""
    code, rows = judge.source, []
    outlined = set(sorted(filter(is_code, files), key=lambda path: path.count("/"))[:_MAX_OUTLINED_FILES])
    if len(files) > _MAX_OUTLINED_FILES:
        folders = Counter("/".join(path.split("/")[:-1][:3]) for path in files)
        rows += [f"{folder or '.'}/ ({total} files)" for folder, total in sorted(folders.most_common(200))]
    for path in sorted(files, key=lambda path: (path not in outlined, path)):
        found = code.file(path, code.tree.entries[path].id).definitions if path in outlined else None
        names = list(dict.fromkeys(item.name for item in found or () if "." not in item.name))
        rows.append(path + f": {', '.join(names[:_MAX_NAMES])}" * bool(names) + ", …" * (len(names) > _MAX_NAMES))
    return "\n".join(rows)
