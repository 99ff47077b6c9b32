import os
import subprocess

import pytest
from hypothesis import HealthCheck, settings

from tests.servers import PlainServer, RunningHub
from tests.support import PROJECT, Folder
from tests.warm import WarmPython

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def clean_environment(tmp_path_factory):
    """No test sees the developer's git setup, tokens or caches, nor the variables of a hook that runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "GROUNDVAULT_", "XDG_", "GITHUB_")) or name in ("CI", "FORCE_COLOR"):
                patch.delenv(name)
        home = tmp_path_factory.mktemp("home")
        (home / ".gitconfig").write_text(
            "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n"
        )
        patch.setenv("HOME", str(home))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        yield


@pytest.fixture
def folder(tmp_path):
    """An empty folder with no git."""
    return Folder(tmp_path / "vault")


@pytest.fixture
def repo(folder):
    """An empty git repository."""
    folder.git("init", "-q")
    return folder


@pytest.fixture(scope="session")
def warm(tmp_path_factory, clean_environment):
    """An interpreter that has imported everything. `warm.folder(path)` runs each `vault` in a fork of it."""
    with WarmPython(tmp_path_factory.mktemp("warm")) as python:
        yield python


@pytest.fixture
def new_git(monkeypatch):
    """Puts on PATH a git that knows reftable, and Git LFS."""
    monkeypatch.setenv("PATH", str(PROJECT / ".tools/git/bin"), prepend=os.pathsep)
    usage = subprocess.run("git lfs version && git init -h", shell=True, capture_output=True, text=True).stdout
    assert "ref-format" in usage, "this test needs git 2.45 or later, and git-lfs: run scripts/install-git"


@pytest.fixture
def plain():
    """A listening server that knows only the fixed protocol."""
    server = PlainServer()
    yield server
    server.shutdown()


@pytest.fixture(scope="session")
def hub(tmp_path_factory, clean_environment):
    """A listening `vault hub serve`. Each test makes a project of its own."""
    with RunningHub(tmp_path_factory.mktemp("hub")) as running:
        yield running
