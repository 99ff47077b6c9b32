import os

import pytest


@pytest.fixture
def wiki(repo):
    repo.commit(
        {
            ".vault.toml": "",
            "index.md": "# Index\n",
            "a.md": "# A\n\nabout apples\n",
            "sub/b.md": "# B\n\nabout boats\n",
        }
    )
    return repo


@pytest.fixture(params=["plain", "hub"])
def server(request):
    """Each has `env` and `pages`."""
    return request.getfixturevalue("plain") if request.param == "plain" else request.getfixturevalue("hub").project()


@pytest.fixture
def unprivileged():
    """What to run a command under so that permissions bind it, even as root."""
    return ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
