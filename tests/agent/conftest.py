import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.agent.model import Model, RefusingProxy
from tests.runs.conftest import Project
from tests.support import PROJECT, VAULT, Folder

PROGRAMS = PROJECT / ".tools/agents/node_modules/.bin"


class Machine:
    """A user's computer with the real agents: an empty environment, a home of its own, and dummy credentials.

    The model is named only in the agents' own settings files. Every other host is behind a proxy that refuses.
    """

    def __init__(self, folder, model, proxy):
        self.folder, self.model, self.proxy = folder, model, proxy
        self.project = Project(folder, 1)
        self.home, temporary = Folder(folder / "home"), Folder(folder / "tmp")
        tools = [str(Path(shutil.which(name)).parent) for name in ("node", "git", "sh")]
        self.environment = {
            "PATH": ":".join([str(PROGRAMS), *tools]),
            "HOME": str(self.home.path),
            "TMPDIR": str(temporary.path),
            **dict.fromkeys(("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"), proxy.url),
            "NO_PROXY": "127.0.0.1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "METADATA_SERVER_DETECTION": "none",
            "CLAUDE_CODE_OAUTH_TOKEN": "dummy-subscription",
            "CLAUDE_CODE_MAX_RETRIES": "0",
        }
        self.set_up_claude()
        self.set_up_codex()

    def set_up_claude(self, env=None, folder=".claude", **settings):
        env = {"ANTHROPIC_BASE_URL": self.model.url, **(env or {})}
        self.home.write({f"{folder}/settings.json": json.dumps({"env": env, **settings})})

    def set_up_codex(self, provider="", top="", file=".codex/config.toml"):
        table = f'name = "gateway"\nbase_url = "{self.model.url}/v1"\nrequest_max_retries = 0\nstream_max_retries = 0'
        self.home.write({file: f'model_provider = "a.b"\n{top}\n[model_providers."a.b"]\n{table}\n{provider}\n'})

    def vault(self, *args, expect=0, env=None):
        chosen = {name: value for name, value in (self.environment | (env or {})).items() if value}
        done = subprocess.run([*VAULT, *args], cwd=self.project.wiki.path, env=chosen, capture_output=True, text=True)
        assert done.returncode == expect, done.stdout + done.stderr
        assert self.proxy.requests == []
        return done

    def survey(self, *args, env=None):
        """A sweep that stops after its first step, as JSON."""
        return json.loads(self.vault("sweep", "--json", "--max-steps", "1", *args, expect=1, env=env).stdout)

    def doctor(self, env=None):
        checks = json.loads(self.vault("doctor", "--json", env=env).stdout)["checks"]
        return next(check["message"] for check in checks if check["name"] == "agent")


@pytest.fixture
def model():
    with Model() as server:
        yield server


@pytest.fixture
def machine(model, tmp_path):
    with RefusingProxy() as proxy:
        yield Machine(tmp_path, model, proxy)
