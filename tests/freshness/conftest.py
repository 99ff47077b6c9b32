import pytest

from tests.support import Folder, page
from vault.freshness.judge import Judge
from vault.workspace.location import locate
from vault.workspace.workspace import Workspace

CODE = '''\
LIMIT = 3


class Cart:
    size = 0

    def add(self, item):
        """Put it in."""
        return [item, LIMIT]

    def clear(self):
        return None


def total_price(cart, tax):
    return cart.size * (1 + tax)


def unnamed():
    return "elsewhere"
'''


class Shop(Folder):
    """A code repository with one page in its `wiki` folder."""

    def cite(self, files=("app.py",), body="## Totals\n\n`total_price` and `Cart.add`."):
        self.commit({"wiki/.vault.toml": "", "wiki/p.md": page("P", body, files)})
        return self

    def edit(self, old, new, path="app.py"):
        assert old in self.read(path)
        return self.commit({path: self.read(path).replace(old, new)}, f"Edit {path}")

    def verdict(self, path="p.md", **options):
        return Judge(Workspace(locate(self.path))).verdicts([path], **options)[path]

    @property
    def status(self):
        return self.verdict().status


@pytest.fixture
def shop(repo):
    repo.commit({"app.py": CODE})
    return Shop(repo.path)
