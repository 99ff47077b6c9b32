"""A small codebase with its wiki, and what must stay true of any repository that our commands have touched."""

from pathlib import Path

from tests.support import page

LAYOUTS = ("beside", "inside")  # the wiki is a repository beside the code's, or a folder inside it
AGENT = {"GROUNDVAULT_AGENT_COMMAND": str(Path(__file__).with_name("agent.sh"))}


def module(name, value=1):
    return f'"""The {name} part of the sample."""\n\n\ndef work_{name}():\n    return {value}\n'


def module_page(name, more=""):
    return page(f"work_{name}", f"`work_{name}` gives 1.{more}", [f"src/{name}.py"])


def code_files(names):
    return {f"src/{name}.py": module(name) for name in names}


def wiki_files(names):
    entries = "".join(f"- [[{name}]]: the {name} part\n" for name in names)
    return {
        ".vault.toml": 'preset = "wiki"\n',
        "index.md": f"# Index\n\n{entries}",
        "log.md": "# Log\n",
        **{f"modules/{name}.md": module_page(name) for name in names},
    }


def under(folder, files):
    return {f"{folder}/{path}": content for path, content in files.items()}


def users_refs(repo):
    """Every ref but our own, with the commit that it points at."""
    rows = (line.split() for line in repo.git("for-each-ref", "--format=%(refname) %(objectname)").splitlines())
    return {name: commit for name, commit in rows if not name.startswith("refs/vault/")}


def assert_refs_intact(repo, before):
    """No ref of the user's has gone, come or moved, but that the current branch may have gained commits."""
    after = users_refs(repo)
    assert after.keys() == before.keys()
    for name in before:
        if after[name] != before[name]:
            assert name == repo.git("symbolic-ref", "HEAD")
            repo.git("merge-base", "--is-ancestor", before[name], after[name])


def assert_sound(repo):
    checked = repo.run("git", "fsck", "--strict", "--no-dangling", "--no-progress")
    assert checked.stdout + checked.stderr == ""
