"""A lint that reuses the last one's findings gives what a lint with no cache gives, and does less."""

import random

import pytest

from linkgraph import findings
from vault.lint import linter
from vault.workspace.caches import Caches
from vault.workspace.location import location_at
from vault.workspace.workspace import Workspace

PAGES = [
    "index.md",
    "log.md",
    "alpha.md",
    "Alpha.md",
    "beta.md",
    "README.md",
    "x/alpha.md",
    "x/README.md",
    "y/alpha.md",
    "areas/z/index.md",
    "areas/z/gamma.md",
]
BLOCKS = [
    *(
        "[[alpha]]",
        "- [[beta]]: b",
        "[[gamma]]",
        "[[nick]]",
        "[[One]]",
        "[[betas]]",
        "[[beta#One]]",
        "[[alpha#^id]]",
        "%% [[beta]] %%",
    ),
    *(
        "[a](alpha.md#two)",
        "[b](x/)",
        "[c](README.md#one)",
        "[d](../code.py)",
        "[e](/wiki/beta.md#named)",
        "[f]\n\n[f]: beta.md",
    ),
    *(
        "![[p.png]]",
        '<img src="p.png">',
        "[[areas/z/index]]",
        "# One",
        "## Two",
        "> ## Two",
        "text ^id",
        '<a name="named"></a>',
    ),
    *("## [1234567] a sweep", "Prose."),
]
TOPS = [
    "",
    "",
    "",
    *(
        f"---\n{line}\n---\n"
        for line in ("aliases: [nick]", "files: [code.py]", "publish: false", "vault-ignore: all", "a: [")
    ),
    "> " * 60,
]
OTHER_FILES = {
    "wiki/.vault.toml": ["", 'preset = "wiki"\nmax-pages = 6', 'preset = "wiki"\nignore = "x/"'],
    "wiki/p.png": ["", None],
    "wiki/map.canvas": ['{"nodes": [{"type": "file", "file": "beta.md"}]}', "{", None, None],
    "code.py": ["", None],
    "mkdocs.yml": ["", None],
    "README.md": ["[b](wiki/beta.md)", "`wiki/y/alpha.md`", None],
    ".gitignore": ["beta.md", None],
}


STEPS = {"write": 8, "add": 8, "retitle": 3, "delete": 1, "rename": 1, "commit": 4, "other": 2}


def some_text(chance):
    return "\n\n".join(chance.sample(BLOCKS, chance.randrange(6))) + "\n\n"


def take_a_step(repo, chance):
    name, other = ("wiki/" + page for page in chance.sample(PAGES, 2))
    present = (repo.path / name).exists()
    match chance.choices(list(STEPS), STEPS.values())[0]:
        case "add" if present:
            repo.write({name: repo.read(name) + chance.choice(BLOCKS) + "\n\n"})
        case "retitle":
            repo.write({name: chance.choice(TOPS) + some_text(chance)})
        case "delete" if present:
            repo.write({name: None})
        case "rename" if present:
            repo.write({other: repo.read(name), name: None})
        case "commit":
            repo.commit()
        case "other":
            path = chance.choice(list(OTHER_FILES))
            repo.write({path: ""}).write({path: chance.choice(OTHER_FILES[path])})
        case _:
            repo.write({name: some_text(chance)})


@pytest.fixture
def checked(monkeypatch):
    """The paths that the rules were run on, for each lint."""
    runs = []

    def run_rules(rules, preset, levels, scope, reported):
        runs.append(set(scope.paths))
        return findings.run_rules(rules, preset, levels, scope, reported)

    monkeypatch.setattr(linter, "run_rules", run_rules)
    return runs


@pytest.mark.parametrize("seed", range(4))
def test_answer_is_always_that_of_a_lint_with_no_cache(repo, checked, seed):
    chance = random.Random(seed)
    repo.write({f"wiki/{page}": some_text(chance) for page in PAGES[:2] + chance.sample(PAGES, 7)})
    repo.write({"wiki/.obsidian/app.json": "{}"} if seed % 2 else {})
    repo.commit({"wiki/.vault.toml": 'preset = "wiki"\nmax-pages = 6', "code.py": ""})
    location = location_at(repo.path / "wiki")
    spared = 0
    for step in range(50):
        for _ in range(chance.choice([1, 1, 1, 2])):
            take_a_step(repo, chance)
        assert linter.lint(Workspace(location)) == linter.lint(Workspace(location, caches=Caches(None))), step
        spared += checked[-2] < checked[-1]
    assert spared > 15


def test_rules_run_only_where_an_edit_can_matter(repo, checked):
    repo.commit({"a.md": "# A", "b.md": "[[a#A]]", "c.md": "", "d.md": "[[nick]]", "e.md": ""})

    def after(change):
        linter.lint(Workspace(location_at(repo.write(change).path)))
        return sorted(checked[-1])

    assert len(after({})) == 5
    assert after({}) == []
    assert after({"a.md": "# A\n\nProse."}) == ["a.md"]
    assert after({"a.md": "# A\n\n[[c]]"}) == ["a.md", "c.md"]
    assert after({"a.md": "# A\n\n## B\n\n[[c]]"}) == ["a.md", "b.md"]
    assert after({"e.md": "---\naliases: nick\n---\n"}) == ["d.md", "e.md"]
    assert after({"f.md": ""}) == ["d.md", "f.md"]


@pytest.mark.parametrize(
    ("files", "change"),
    [
        ({"wiki/a.md": "[x](../code.py)"}, {"code.py": None}),
        ({"wiki/a.md": "---\nfiles: [code.py]\n---\n"}, {"code.py": None}),
        ({"wiki/a.md": "[[gone]]"}, {"wiki/.vault.toml": 'ignore = "a.md"'}),
        ({"wiki/a.md": "[x](#one-two)\n\n# One two"}, {"wiki/.obsidian/app.json": "{}"}),
    ],
)
def test_change_around_the_pages_is_noticed(repo, files, change):
    repo.commit({"code.py": "", **files})
    location = location_at(repo.path / "wiki")
    before = linter.lint(Workspace(location))
    repo.write(change)
    assert before != linter.lint(Workspace(location)) == linter.lint(Workspace(location, caches=Caches(None)))


def test_edit_that_reveals_a_rename_is_noticed_in_a_page_that_it_diverts(repo):
    repo.commit({"a.md": "[[b]]", "b.md": "The text of b.", "x/b.md": ""})
    location = location_at(repo.write({"b.md": None, "c.md": "Something else."}).path)
    before = linter.lint(Workspace(location))
    repo.write({"c.md": "The text of b."})
    assert before != linter.lint(Workspace(location)) == linter.lint(Workspace(location, caches=Caches(None)))
