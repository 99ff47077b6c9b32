import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkgraph.markdown.read_page import parse_page
from vault.source.citations import page_citations
from vault.source.listing import Listing
from vault.source.moved_lines import follow_lines

FILES = Listing(
    {"a.py", "b.py", "src/c.ts", "src/d.tsx", "app/[id]/page.tsx", "C#/Main.cs", "Makefile", "cafe\u0301.py"}
)


def cited(frontmatter):
    return page_citations(parse_page("p.md", f"---\n{frontmatter}\n---\n".encode()), FILES)


@pytest.mark.parametrize(
    ("frontmatter", "texts"),
    [
        ("files: [a.py, ./src/]", ["a.py", "src"]),
        ("Files: a.py", ["a.py"]),
        ("source-files:\n- src\\c.ts", ["src/c.ts"]),
        ("covers: ['a.py:10-20', 'a.py#L3-L4', 'a.py:7']", ["a.py:10-20", "a.py:3-4", "a.py:7"]),
        ("files: ['a.py#Cart.add', 'C#/Main.cs#Run']", ["a.py#Cart.add", "C#/Main.cs#Run"]),
        ("source: a.py, src/*.{ts,tsx}, Makefile", ["a.py", "src/*.{ts,tsx}", "Makefile"]),
        ("sources:\n- {path: a.py, type: file}\n- resource: repo://b.py", ["a.py", "b.py"]),
        ("sources:\n- https://example.com/a.py\n- /etc/x.conf\n- {type: web, path: x/y.html}\n- A good book", []),
        ("sources:\n- {type: file, path: gone.py}", ["gone.py"]),
        ("files: [caf\u00e9.py]", ["cafe\u0301.py"]),
        ("files:", []),
    ],
)
def test_forms(frontmatter, texts):
    assert [citation.text for citation in cited(frontmatter)] == texts


@pytest.mark.parametrize(
    ("path", "files"),
    [
        ("app/[id]/page.tsx", ["app/[id]/page.tsx"]),
        ("src/*.{ts,tsx}", ["src/c.ts", "src/d.tsx"]),
        ("**/*.cs", ["C#/Main.cs"]),
        ("sr", []),
    ],
)
def test_what_a_path_takes_in(path, files):
    assert FILES.matches(path) == files


PIECES = st.sampled_from([*"#:-,{}[]*/\\L19 \n()`.", "a.py", "src", "**", "..", "repo://", "{1..99999}", "::"])


@settings(max_examples=500)
@given(
    st.sampled_from(["files", "source", "sources"]),
    st.lists(PIECES | st.characters(codec="utf-8"), max_size=10).map("".join),
)
def test_any_text_is_citations_or_nothing(key, text):
    for citation in cited(f"{key}: {json.dumps(text, ensure_ascii=False)}"):
        assert set(FILES.matches(citation.path)) <= FILES.files
        assert citation.path and all(1 <= first <= last for first, last in citation.ranges)


def test_repeated_lines_are_known_by_their_neighbours():
    old = [b"def a():", b"pass", b"def b():", b"pass"]
    assert follow_lines(old, [b"#", *old], (4, 4)) == (5, 5)
    assert follow_lines(old, [*old[:3], b"return 1"], (4, 4)) is None
