"""What a file of a repository is for, going by its path."""

import re
from functools import cache
from typing import Literal

from vault.source.syntax.dialects import dialect_of, suffix_of

Role = Literal[
    "program",  # the project's own code
    "settings",  # its YAML, TOML and JSON, and the settings of its tools
    "test",
    "example",  # also demos and benchmarks
    "dependency",  # other people's code, and what a build made
    "data",  # text that nothing runs: logs, tables, snapshots, lock files
    "documentation",
    "binary",
]

MARKDOWN_SUFFIXES = frozenset({"md", "markdown", "mdx", "mdc"})
TEST_DATA = r"testdata|_*fixtures?_*|_*snapshots?_*|_*mocks?_*"  # the names of the folders that hold it

_BY_SUFFIX: dict[Role, str] = {
    "documentation": "md markdown mdx mdc rst adoc org canvas base cursorrules 1 5",
    "data": "txt text csv tsv jsonl ndjson log out snap golden lock sum patch diff map svg excalidraw cast po pot har",
    "binary": "png jpg jpeg gif webp avif bmp ico icns tif tiff psd pdf mp3 mp4 mov webm wav ogg flac ttf otf woff "
    "woff2 eot zip gz tgz bz2 xz zst 7z tar jar whl class so dylib dll exe o a wasm pyc bin db sqlite parquet npy onnx "
    "pickle pkl doctree",
}
_ROLE_OF_SUFFIX = {suffix: role for role, suffixes in _BY_SUFFIX.items() for suffix in suffixes.split()}
_BY_PATH: dict[Role, str] = {
    "documentation": r"^(?:.*/)?(?:\.vault/|\.obsidian/|(?:CHANGE|NEWS|HISTORY|README|LICEN[SC]E)[A-Z]*$)",
    "data": r"-(?:lock|shrinkwrap)\.(?:json|yaml)$",
    "dependency": r"^(?:vendor|deps|extern|external)/|/vendor/.*/.*/|(?:^|/)(?:node_modules|third[_-]?party)/|\.min\."
    r"|^dist/|(?:^|/)(?:_build|_site|\.yarn)/",
    "test": rf"(?i:(?:^|/)(?:[\w.]*[._-])?(?:_*tests?_*|specs?|e2e|{TEST_DATA})/)"
    r"|(?:^|[/._-])(?:tests?|spec|conftest)(?:-d)?\.\w+$|(?:^|/)test_[^/]*$|[a-z]Tests?(?:\.\w+$|/)",
    "example": r"(?i)^(?:(?!src/)[^/]+/){0,2}(?:_?examples?|samples?|demos?|playgrounds?|bench(?:es|marks?)?|"
    r"(?:\w+[_-])?docs?|website|cookbook|tutorials?)/",
    "settings": r"^(?!(?:.*/)?src/).*\.config\.[cm]?[jt]s$|(?:^|/)\.[^/]+\.[cm]?[jt]s$",
}


@cache
def role_of(path: str) -> Role:
    by_suffix = _ROLE_OF_SUFFIX.get(suffix_of(path))
    if by_suffix and not path.endswith("CMakeLists.txt"):
        return by_suffix
    by_path = next((role for role, expression in _BY_PATH.items() if re.search(expression, path)), None)
    return by_path or ("settings" if dialect_of(path).style == "keys" else "program")


def is_markdown(path: str) -> bool:
    return suffix_of(path) in MARKDOWN_SUFFIXES


def is_binary(path: str) -> bool:
    return _ROLE_OF_SUFFIX.get(suffix_of(path)) == "binary"
