"""The `invalid-diagram` rule is held to the reader's own Mermaid: whatever it flags, Mermaid rejects."""

import random

import pytest

from linkgraph.diagrams.mermaid import diagram_faults
from tests.linkgraph.diagram_samples import FAULTY, SOUND
from tests.support import PROJECT

SLIPS = [
    *'()[]{}|"<>;:&#/\\-=.@`%\n ',
    " end ",
    "\nend\n",
    "->",
    "-->",
    " x",
    "%%",
    "中",
    "(x)",
    "; then go",
    "\nelse\n",
]
ACCEPTED = """async codes => {
  const accepted = [];
  for (const code of codes) if (await mermaid.parse(code, { suppressErrors: true })) accepted.push(code);
  return accepted;
}"""


@pytest.fixture
def accepted(tab):
    tab.goto((PROJECT / "vault/web/static/draw.html").as_uri())
    return lambda codes: tab.evaluate(ACCEPTED, codes)


def with_a_slip(code, chance):
    at = chance.randrange(len(code))
    if chance.random() < 0.25:
        return code[:at] + code[at + chance.randint(1, 4) :]
    return code[:at] + chance.choice(SLIPS) + code[at:]


def test_mermaid_rejects_whatever_the_rule_flags(accepted):
    assert accepted(SOUND) == SOUND
    assert accepted([code for code, _ in FAULTY]) == []
    chance = random.Random(0)
    slipped = [with_a_slip(chance.choice(SOUND), chance) for _ in range(2_000)]
    flagged = [code for code in slipped if any(diagram_faults(code))]
    assert len(flagged) > 400
    assert accepted(flagged) == []
