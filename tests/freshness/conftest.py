import pytest

from tests.support import Folder, page
from vault.freshness.judge import Judge
from vault.freshness.pages.statements import statement_at
from vault.freshness.stamps.grounding import ground
from vault.freshness.stamps.saving import save_contents
from vault.freshness.verdict import DRIFTED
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

    def cite(self, files=("app.py",), body="## Totals\n\n`total_price` and `Cart.add`.", stamps="frontmatter"):
        """With one cited file, the body starts on line 7."""
        self.commit({"wiki/.vault.toml": f'stamps = "{stamps}"', "wiki/p.md": page("P", body, files)})
        return self

    def edit(self, old, new, path="app.py"):
        assert old in self.read(path)
        return self.commit({path: self.read(path).replace(old, new)}, f"Edit {path}")

    def verdict(self, path="p.md", **options):
        return Judge(Workspace(locate(self.path))).verdicts([path], **options)[path]

    def lines(self, *statuses, path="p.md"):
        """The lines of the page that have evidence of these statuses, by default those of drift."""
        evidence = self.verdict(path).evidence
        return sorted({item.line for item in evidence if item.line and item.status in (statuses or DRIFTED)})

    def ground(self, path="p.md", **options):
        workspace = Workspace(locate(self.path))
        save_contents(workspace, ground(Judge(workspace), path, **options), "a test")

    def digest(self, line, path="p.md"):
        return statement_at(Judge(Workspace(locate(self.path))).history.statements(path), line).digest

    def stamp_files(self):
        return sorted(file.name for file in self.path.glob("wiki/.vault/stamps/*"))

    @property
    def status(self):
        return self.verdict().status


@pytest.fixture
def shop(repo):
    repo.commit({"app.py": CODE})
    return Shop(repo.path)
