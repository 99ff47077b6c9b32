"""A folder that tests drive as a user would: write files, run git, run `vault`."""

import json
import os
import pty
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

PROJECT = Path(__file__).parent.parent
FIXTURES = PROJECT / "fixtures"
VAULT = [sys.executable, "-E", "-P", "-m", "vault"]


def eventually(condition, seconds=60):
    """Wait for something that another process does."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def page(title, body="", files=()):
    """The text of a page that cites these source files."""
    text = f"# {title}\n\n{body}\n"
    citations = "".join(f"  - {file}\n" for file in files)
    return f"---\nfiles:\n{citations}---\n{text}" if files else text


class Folder:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        """Write text or bytes to each path; None deletes it."""
        for name, content in files.items():
            file = self.path / name
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def run(self, *command, env=None, expect=0, input=""):
        """Run a program here and check its exit code, unless `expect` is None."""
        done = subprocess.run(
            [str(part) for part in command],
            cwd=self.path,
            env={**os.environ, **(env or {})},
            input=input,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        return self.checked(done, expect)

    @staticmethod
    def checked(done, expect):
        assert "Traceback" not in done.stderr, done.stderr
        assert expect is None or done.returncode == expect, f"exit {done.returncode}\n{done.stdout}{done.stderr}"
        return done

    def git(self, *args, **options):
        return self.run("git", *args, **options).stdout.strip()

    def commit(self, files=None, message="change"):
        """Write `files`, commit everything with no hook, and return the commit's id."""
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--no-verify", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def vault(self, *args, **options):
        return self.run(*VAULT, *args, **options)

    def start(self, *args, env=None):
        """Start `vault` in the background, with both of its streams in one pipe."""
        return subprocess.Popen(
            [*VAULT, *map(str, args)],
            cwd=self.path,
            env={**os.environ, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def on_terminal(self, *args, env):
        """What `vault` shows on a terminal."""
        ours, theirs = pty.openpty()
        shown = b""
        with subprocess.Popen([*VAULT, *args], cwd=self.path, env={**os.environ, **env}, stdout=theirs, stderr=theirs):
            os.close(theirs)
            with suppress(OSError), open(ours, "rb", buffering=0) as screen:  # Linux ends a terminal with an error
                while chunk := screen.read(10_000):
                    shown += chunk
        assert b"Traceback" not in shown, shown
        return shown.decode()

    def pages(self):
        files = (file for file in self.path.rglob("*.md") if file.is_file())
        return {file.relative_to(self.path).as_posix(): file.read_bytes().decode() for file in files}

    def json(self, *args, **options):
        return json.loads(self.vault(*args, "--json", **options).stdout)
