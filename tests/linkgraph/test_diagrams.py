import pytest

from tests.linkgraph.diagram_samples import FAULTY, SOUND
from tests.linkgraph.memory_vault import findings


def found(text):
    return findings("invalid-diagram", {"a.md": text})


def fenced(code, margin=""):
    return "".join(f"{margin}{line}\n" for line in ["```mermaid", *code.splitlines(), "```"])


@pytest.mark.parametrize("code", [*SOUND, "", "mindmap\n  root((x))\n", "future-beta\n  a(b[\n"])
@pytest.mark.parametrize("margin", ["", "> ", "> > ", "  "])
def test_sound_diagram_passes(code, margin):
    assert found(fenced(code, margin)) == []


@pytest.mark.parametrize(("code", "words"), FAULTY)
def test_fault_is_named_as_a_warning(code, words):
    [finding] = found(fenced(code))
    assert words in finding.message
    assert finding.severity == "warning"


def test_each_faulty_line_is_found_in_a_callout_with_windows_line_ends():
    text = "\ufeff> [!note]\n" + fenced("graph LR\na[f(x)]\nb --> c[g(x)]\n", "> ")
    assert [(item.line, item.column) for item in found(text.replace("\n", "\r\n"))] == [(4, 4), (5, 10)]


@pytest.mark.parametrize("frame", ["````md\n{}````\n", "%%\n{}%%\n"])
def test_diagram_that_is_not_drawn_passes(frame):
    assert found(frame.format(fenced("graph LR\na[f(x)]\n"))) == []
