"""Committing as a user does, with the hooks on."""

BAD = "---\na: [\n---\n"
NOT_CHECKED = "groundvault: this commit is not checked"


def commit(folder, *args, expect=0, env=None):
    return folder.run("git", "commit", "-qm", "change", *args, expect=expect, env=env)


def commit_all(folder, files, expect=0, env=None):
    """Write these files and commit everything. Gives what the hook said."""
    folder.write(files).git("add", "-A")
    return commit(folder, expect=expect, env=env).stderr


def script(folder, path, text):
    folder.write({path: f"#!/bin/sh\n{text}\n"})
    (folder.path / path).chmod(0o755)
