"""The code that a page shows, read as the source files are."""

from functools import lru_cache

from vault.claims.prose.sentences import Sentence
from vault.source.syntax.dialects import suffix_of
from vault.source.syntax.source_file import SourceFile

_SUFFIXES = {
    language: suffix
    for suffix, languages in {
        "py": "py python python3",
        "ts": "ts typescript tsx js javascript jsx mjs cjs mts cts",
        "rs": "rs rust",
        "go": "go golang",
        "java": "java",
        "kt": "kt kotlin",
        "cs": "cs csharp c#",
        "cpp": "c cc cpp c++ h hpp",
        "rb": "rb ruby",
        "swift": "swift",
        "php": "php",
        "scala": "scala",
        "dart": "dart",
        "ex": "ex elixir",
        "lua": "lua",
        "zig": "zig",
    }.items()
    for language in languages.split()
}


@lru_cache(1)
def sample_file(sentence: Sentence) -> SourceFile | None:
    """A sample in a programming language. Its definitions are guessed, since a grammar would not take its `...`."""
    suffix = _SUFFIXES.get(sentence.paragraph.language.partition(",")[0])
    if not sentence.is_sample or suffix is None:
        return None
    data = sentence.text.encode("ascii", "replace")  # one byte for each character, so that offsets are the page's
    return SourceFile(f"sample.{suffix}", lambda: data, lambda: None)


def is_same_language(sample: str, path: str) -> bool:
    """Whether a file is in the language of a `sample_file`'s path."""
    return sample == f"sample.{_SUFFIXES.get(suffix_of(path))}"
