import sys
from importlib import import_module

import pytest

import vault
from tests.support import VAULT, page
from vault.cli.main import COMMANDS, main


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert "examples:" in capsys.readouterr().out and import_module(f"vault.cli.commands.{command}").run


@pytest.mark.parametrize(("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_only_on_a_terminal_that_wants_it(folder, variables, coloured):
    folder.write({"a.md": ""})
    shown = folder.on_terminal("lint", env={"TERM": "xterm", "NO_COLOR": "", **variables})
    assert ("\x1b[" in shown) == coloured and "\x1b" not in folder.vault("lint").stdout


def test_closed_pipe_is_quiet(folder):
    folder.write({"a.md": "[[b]]\n" * 10_000})
    assert folder.run("sh", "-c", '"$@" links | head -1', "sh", *VAULT).stderr == ""


def test_completion_offers_commands_and_options(folder):
    assert "complete" in folder.vault("completion", "bash").stdout
    for line, word in (("vault sy", "sync"), ("vault sync --fin", "--finalize")):
        asking = {
            "_ARGCOMPLETE": "1",
            "COMP_LINE": line,
            "COMP_POINT": str(len(line)),
            "_ARGCOMPLETE_STDOUT_FILENAME": "out",
        }
        folder.vault(env=asking)
        assert folder.read("out").strip() == word


def test_warm_hook_imports_nothing_heavy(repo):
    repo.commit({"a.md": "[[b]]", "b.md": ""})
    repo.write({"a.md": "[[b]] again"}).git("add", "-A")
    repo.vault("lint", "--staged")
    imported = repo.run(sys.executable, "-X", "importtime", *VAULT[1:], "lint", "--staged").stderr
    assert not [
        name
        for name in ("networkx", "dulwich", "markdown_it", "yaml", "rich", "sqlalchemy")
        if f" {name}\n" in imported
    ]


def test_doctor_names_what_needs_mending(folder, hub):
    folder.vault("init", ".")
    env = {**hub.project().env, "GROUNDVAULT_AGENT_COMMAND": "true"}
    assert all(check["ok"] for check in folder.json("doctor", env=env)["checks"])
    folder.vault("hook", "uninstall")
    checks = folder.json(
        "doctor", env={**env, "GROUNDVAULT_TOKEN": "wrong", "GROUNDVAULT_AGENT_COMMAND": "no-such"}, expect=1
    )
    assert [check["name"] for check in checks["checks"] if check["hint"]] == ["hook", "remote", "agent"]


def test_python_api(repo, plain, monkeypatch):
    repo.commit({"app.py": "def f(): 1", "wiki/.vault.toml": "", "wiki/a.md": page("A", "`f` [[b]]", ["app.py"])})
    repo.write({"app.py": "def f(): 2"})
    for name, value in plain.env.items():
        monkeypatch.setenv(name, value)
    wiki = vault.Vault(repo.path)
    assert [finding.rule for finding in wiki.lint()] == ["orphan", "wanted-page"]
    assert [(link.target, link.resolved) for link in wiki.links()] == [("b", None)] and list(wiki.graph()) == ["a.md"]
    assert wiki.verdicts()["a.md"].status == "stale" and wiki.sync().uploaded == ["a.md"]
    with pytest.raises(vault.GroundvaultError):
        vault.Vault(repo.path / "none")
    assert all(getattr(vault, name) for name in vault.__all__)
