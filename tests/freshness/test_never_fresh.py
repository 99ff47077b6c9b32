"""No page whose cited content changed since its baseline is fresh, over generated histories."""

import tempfile
from itertools import count
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import Folder, page
from vault.freshness.judge import Judge
from vault.freshness.stamps.grounding import ground
from vault.lint.fixes import fix_vault
from vault.workspace.location import location_at
from vault.workspace.workspace import Workspace

ACTIONS = st.sampled_from(
    ["edit", "edit", "shift", "rename", "revert", "rewrite", "ground", "fix", "merge", "squash", "shallow"]
)

# Pairs that differ as little as code can.
NEAR_TWINS = [
    ("(a + b) * c", "a + b * c"),
    ("(a,)", "(a)"),
    ("f'{a}'", "'{a}'"),
    ("'a b'", "'a  b'"),
    ("g((a, b))", "g(a, b)"),
    ("not (a or b)", "not a or b"),
]


def expression(number):
    """Another for each number, though all have the same words."""
    return f"[{', '.join(twins[number >> bit & 1] for bit, twins in enumerate(NEAR_TWINS))}]"


class History:
    """Each file has one function, so the test knows what a page cites without asking git or the product."""

    def __init__(self, folder):
        self.repo, self.serial = Folder(folder / "0"), count(1)
        self.repo.git("init", "-q")
        self.files = {unit: f"unit{unit}.py" for unit in range(3)}
        self.values, self.earlier = dict.fromkeys(self.files, 0), dict.fromkeys(self.files, 0)
        self.padding = dict.fromkeys(self.files, 0)
        self.baselines = {}
        for unit in self.files:
            self.write_code(unit)
            self.write_page(unit)
        self.repo.commit({"wiki/.vault.toml": ""})

    def write_code(self, unit):
        rest = "".join(f"OTHER_{unit}_{line} = {line}\n" for line in range(8))
        text = "#\n" * self.padding[unit] + f"def work_{unit}():\n    return {expression(self.values[unit])}\n{rest}"
        self.repo.write({self.files[unit]: text})

    def write_page(self, unit):
        first = self.padding[unit] + 1
        cited = self.files[unit] + ("", f"#work_{unit}", f":{first}-{first + 1}")[unit]
        self.repo.write({f"wiki/{unit}.md": page("Page", f"Edition {next(self.serial)}.", [cited])})
        self.baselines[unit] = self.values[unit]

    def change(self, unit, value):
        self.earlier[unit], self.values[unit] = self.values[unit], value
        self.write_code(unit)

    def act(self, action, unit):
        repo, location = self.repo, location_at(self.repo.path / "wiki")
        if action in ("edit", "revert"):
            self.change(unit, next(self.serial) if action == "edit" else self.earlier[unit])
        elif action == "shift":
            self.padding[unit] += 1
            self.write_code(unit)
        elif action == "rename":
            old, self.files[unit] = self.files[unit], f"moved{next(self.serial)}.py"
            repo.git("mv", old, self.files[unit])
        elif action in ("rewrite", "ground"):
            self.write_page(unit)
            if action == "ground":
                repo.write(
                    {f"wiki/{path}": data for path, data in ground(Judge(Workspace(location)), f"{unit}.md").items()}
                )
        elif action == "fix":
            list(fix_vault(Workspace(location), lambda path: True, None))
        elif action == "shallow":
            self.repo = Folder(repo.path.with_name(str(next(self.serial))))
            repo.git("clone", "-q", f"--depth={unit + 1}", f"file://{repo.path}", self.repo.path)
        else:
            self.branch(action, unit)
        self.repo.commit()

    def branch(self, action, unit):
        """The page is rewritten on a branch, while its code changes on main."""
        repo, name = self.repo, f"side{next(self.serial)}"
        repo.git("checkout", "-qb", name)
        self.act("ground" if action == "squash" else "rewrite", unit)
        repo.git("checkout", "-q", "main")
        self.act("edit", unit)
        repo.git("merge", "-q", "--squash" if action == "squash" else "--no-edit", name)
        repo.git("branch", "-qD", name)

    def check(self):
        verdicts = Judge(Workspace(location_at(self.repo.path / "wiki"))).verdicts()
        for unit, value in self.values.items():
            status = verdicts[f"{unit}.md"].status
            assert status != "fresh" or value == self.baselines[unit]
            if unit and value == self.baselines[unit] and not (self.repo.path / ".git/shallow").exists():
                assert status == "fresh"  # or the property above would be too easy


@settings(max_examples=25)
@given(st.lists(st.tuples(ACTIONS, st.integers(0, 2)), min_size=4, max_size=9))
def test_changed_content_is_never_fresh(steps):
    with tempfile.TemporaryDirectory() as folder:
        history = History(Path(folder))
        for action, unit in steps:
            history.act(action, unit)
            history.check()
