"""Which definition a name in a page is taken to mean."""

import json

import pytest

from tests.support import Folder, page
from vault.freshness.code_links.linker import Linker
from vault.freshness.code_links.links import CodeLink, CodePlace, PageLinks
from vault.freshness.judge import Judge
from vault.publish.shared_links import MAX_SENT_BYTES, links_as_sent
from vault.web.received_links import received_links
from vault.workspace.location import locate
from vault.workspace.workspace import Workspace

CODE = {
    "cart.py": "class Cart:\n    def add(self): pass\n    def is_empty(self): pass\ndef old_total(): pass\n",
    "shelf.py": "class Shelf:\n    def add(self): pass\n    def is_empty(self): pass\ndef count(): pass\n",
    "far/away.py": "def far_away(): pass\ndef plain(): pass\n",
    "a.rs": "impl Engine {\n    fn go(&self) {}\n}\n\nstruct Engine;\n",
    "lines.txt": "one\ntwo\nthree\n",
}
CASES = [
    ("`Cart.add`", "Cart.add", ("cart.py", 2)),
    ("`shelf.add(book)`", "shelf.add(book)", ("shelf.py", 2)),
    ("A `Shelf` says `is_empty()`.", "is_empty()", ("shelf.py", 3)),
    ("`is_empty`", "is_empty", None),
    ("`Basket.add`", "Basket.add", None),
    ("`count`", "count", ("shelf.py", 4)),
    ("`plain`", "plain", None),
    ("It calls far_away when done.", "far_away", ("far/away.py", 1)),
    ("`away.plain`", "away.plain", ("far/away.py", 2)),
    ("`away.py#plain`", "away.py#plain", ("far/away.py", 2)),
    ("`Engine`", "Engine", ("a.rs", 5)),
    ("`Engine::go`", "Engine::go", ("a.rs", 2)),
    ("`git count`", "git count", None),
    ("Shown %% `far_away` %%", "far_away", None),
    ("`old_total`", "old_total", ("cart.py", 4, "as it was")),
    ("`lines.txt:1`", "lines.txt:1", ("lines.txt", 2)),
    ("`lines.txt:1, 2`", "lines.txt:1, 2", ("lines.txt", 2)),
    ("`lines.txt:3`", "lines.txt:3", ("lines.txt", 3, "as it was")),
]


@pytest.fixture(scope="module")
def linker(tmp_path_factory):
    repo = Folder(tmp_path_factory.mktemp("links"))
    repo.git("init", "-q")
    cited = ["cart.py", "shelf.py", "a.rs"]
    pages = {f"wiki/{number}.md": page("Page", text, cited) for number, (text, _, _) in enumerate(CASES)}
    repo.commit({**CODE, **pages, "wiki/.vault.toml": ""})
    repo.commit({"cart.py": CODE["cart.py"].replace("old_total", "new_total"), "lines.txt": "zero\none\ntwo\n3\n"})
    return Linker(Judge(Workspace(locate(repo.path / "wiki"))))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0])
def test_name_leads_to_the_one_definition_that_it_can_mean(linker, case):
    _, written, expected = case
    place = linker.links(f"{CASES.index(case)}.md").in_text(written, 9)
    version = ["as it was"] if place and place.blob else []
    assert (place and (place.path, place.lines[0], *version)) == expected


def test_links_keep_their_meaning_on_the_way_to_a_hub_and_stay_within_their_limit():
    one, other = CodePlace("a.py", (1, 2), "abc"), CodePlace("b.py", None, "abc")
    many = [CodeLink(f"name_{number}", 50, one) for number in range(5_000)]
    links = PageLinks([CodeLink("add", 3, one), CodeLink("add", 5, other), *many, CodeLink("b.py", 0, other)])
    sent = json.dumps(links_as_sent(links))
    assert len(sent) <= MAX_SENT_BYTES
    received = received_links({"links": json.loads(sent)})
    assert [received.in_text("add", line) for line in (3, 5, 9)] == [one, other, one]
    assert received.cited("b.py") == other
    assert received_links({"links": [{"path": 1}]}) is None
