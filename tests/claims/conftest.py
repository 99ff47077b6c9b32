import pytest

from vault import Vault


@pytest.fixture
def project(warm, tmp_path):
    """An empty git repository with no vault."""
    folder = warm.folder(tmp_path / "project")
    folder.git("init", "-q")
    return folder


@pytest.fixture
def after(project):
    """The findings in a README that was committed with some code, which a second commit then changed."""

    def findings(text, code, change=None, page="README.md"):
        project.commit({page: text, **code})
        if change:
            project.commit(change)
        return Vault(project.path).check()

    return findings
