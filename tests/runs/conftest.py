import json
import shlex
import sys
from pathlib import Path

import pytest

from tests.support import Folder


def module(name, value=1):
    return f"def work_{name}():\n    return {value}\n\n\ndef other():\n    return 0\n"


class Project:
    """Code, a wiki beside it or in it, and a scripted agent."""

    def __init__(self, folder, count, inside=False, folder_at=Folder):
        self.folder, self.code = folder, Folder(folder / "code")
        self.names = [f"m{number}" for number in range(count)]
        self.code.git("init", "-q")
        self.code.commit({f"src/{name}.py": module(name) for name in self.names}, "Start")
        self.wiki = folder_at(self.code.path / "wiki" if inside else folder / "wiki")
        self.wiki.vault("init", ".", *([] if inside else ["--source", self.code.path]))
        self.env = {"GROUNDVAULT_AGENT_COMMAND": self.agent("agent"), "XDG_CACHE_HOME": str(folder / "cache")}

    def agent(self, name="agent", do=None):
        file = self.folder / f"{name}.json"
        file.write_text(json.dumps({"pages": [f"modules/{name}" for name in self.names], "do": do or {}}))
        file.with_suffix(".calls").write_text("")
        return shlex.join([sys.executable, "-S", str(Path(__file__).with_name("scripted.py")), str(file)])

    def calls(self, name="agent"):
        lines = (self.folder / f"{name}.calls").read_text().split("\n")[:-1]
        return [json.loads(line) for line in lines]

    def started(self, name="agent"):
        return [call["name"] for call in self.calls(name)]

    def release(self, name="go"):
        (self.folder / name).touch()

    def json(self, *args, expect=0, env=None):
        return self.wiki.json(*args, env=self.env | (env or {}), expect=expect)

    def vault(self, *args, expect=0, env=None):
        return self.wiki.vault(*args, env=self.env | (env or {}), expect=expect)

    def start(self, *args):
        return self.wiki.start(*args, env=self.env)

    def newest(self):
        return self.json("runs")["runs"][0]

    def change(self, name, value=2):
        return self.code.commit({f"src/{name}.py": module(name, value)}, f"Change {name}")

    def verdict(self, path):
        return next(row for row in self.json("stale", expect=None)["pages"] if row["path"] == path)

    def assert_true_and_whole(self):
        assert self.json("lint", "--strict")["findings"] == []
        statuses = {row["path"]: row["status"] for row in self.json("stale", "--strict")["pages"]}
        assert all(statuses[f"modules/{name}.md"] == "fresh" for name in self.names)
        assert "touched" not in statuses.values()


@pytest.fixture
def make(tmp_path, warm):
    return lambda count=3, inside=False: Project(tmp_path, count, inside, warm.folder)


@pytest.fixture
def project(make):
    return make()


@pytest.fixture
def swept(project):
    project.json("sweep")
    project.agent()
    return project
