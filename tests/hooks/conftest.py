import pytest


@pytest.fixture
def wiki(repo, warm):
    """A code repository with a wiki in `wiki/`, and no hook yet."""
    repo.commit({"app.py": "", "wiki/.vault.toml": "version = 1\n", "wiki/a.md": "[[b]]\n", "wiki/b.md": "# B\n"})
    return warm.folder(repo.path)


@pytest.fixture
def guarded(wiki):
    wiki.vault("hook", "install")
    return wiki
