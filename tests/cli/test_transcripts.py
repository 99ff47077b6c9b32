"""Each file in `transcripts/` is a test. `tests/transcripts.py` describes their form."""

from pathlib import Path

import pytest

from tests.support import PROJECT
from tests.transcripts import check_transcript, matches, steps_of

TRANSCRIPTS = sorted(Path(__file__).with_name("transcripts").iterdir())
MANUAL = [
    page
    for page in sorted((PROJECT / "docs").glob("*.md"))
    if page.name in ("lint.md", "obsidian.md", "walkthrough.md")
]


@pytest.mark.parametrize("file", [*TRANSCRIPTS, *MANUAL], ids=lambda file: f"{file.parent.name}/{file.name}")
def test_commands_print_what_the_transcript_shows(file, warm, plain, tmp_path):
    check_transcript(file, warm, tmp_path / "home", {"SERVER": plain.url})


@pytest.mark.parametrize(
    ("expected", "output", "same"),
    [
        ("a ... c\n", "a b c\n", True),
        ("a\n...\nd\n\n", "a\nb\nc\nd\n", True),
        ("a...\n", "a\nb\n", False),
        ("a.c\n", "abc\n", False),
        ("", "a\n", False),
        ("...\n", "a\n[exit 1]\n", False),
    ],
)
def test_only_three_dots_stand_for_other_text(expected, output, same):
    assert matches(expected, output) == same


def test_only_console_fences_of_a_page_are_run():
    page = "$ prose\n```sh\n$ other\n```\n```console\n$ cat <<'EOF'\n$ text\nEOF\n$ text\n```\n"
    assert [step.command for step in steps_of(page)] == ["cat <<'EOF'\n$ text\nEOF\n", "text\n"]


@pytest.mark.parametrize("wrong", ["$ echo a\nb\n", "$ false\n", "$ exit\n$ true\n"])
def test_wrong_transcript_fails(wrong, warm, tmp_path, monkeypatch):
    monkeypatch.delenv("UPDATE_TRANSCRIPTS", raising=False)
    (tmp_path / "wrong.txt").write_text(wrong)
    with pytest.raises(AssertionError):
        check_transcript(tmp_path / "wrong.txt", warm, tmp_path / "home")
