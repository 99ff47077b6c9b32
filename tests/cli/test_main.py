import sys
from importlib import import_module

import pytest

import vault
from tests.support import VAULT, page
from vault.cli.main import COMMANDS, main

HEAVY = {
    *("networkx", "dulwich", "markdown_it", "yaml", "rich", "sqlalchemy", "tree_sitter", "psutil", "urllib3"),
    *("asyncio", "multiprocessing", "sqlite3"),
}


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert "examples:" in capsys.readouterr().out
    assert callable(import_module(f"vault.cli.commands.{command}").run)


@pytest.mark.parametrize(("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_only_on_a_terminal_that_wants_it(folder, variables, coloured):
    folder.write({"a.md": ""})
    shown = folder.on_terminal("lint", env={"TERM": "xterm", "NO_COLOR": "", **variables})
    assert ("\x1b[" in shown) == coloured
    assert "\x1b" not in folder.vault("lint").stdout


def test_pipe_gets_utf_8_whatever_the_systems_code_page(folder):
    folder.write({"同步.md": "[[café]]"})
    printed = folder.run(sys.executable, "-m", "vault", "links", env={"PYTHONIOENCODING": "cp1252"}).stdout
    assert printed == "同步.md:1:1: [[café]] -> (unresolved)\n"


def test_home_folder_of_nobody_is_a_clear_error(capsys):
    assert main(["-C", "~no-such-user", "lint"]) == 2
    assert "is not a folder" in capsys.readouterr().err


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


@pytest.mark.parametrize(
    ("text", "needed"),
    [
        ("# A\n\nA *new* page, with `code` and a link to [[b]].\n", set()),
        (page("A", "It cites code, and links to [[b]].", ["app.py"]), {"yaml"}),
    ],
)
def test_warm_hook_imports_nothing_heavy_for_a_page_that_it_has_not_seen(repo, text, needed):
    repo.commit({"app.py": "", "wiki/.vault.toml": "", "wiki/a.md": "[[b]]", "wiki/b.md": "[[a]]"})
    repo.git("config", "groundvault.hook", "wiki")
    repo.vault("lint")
    repo.write({"wiki/a.md": f"{text}\n![[proof.png]]\n"}).git("add", "-A")
    done = repo.run(sys.executable, "-X", "importtime", *VAULT[1:], "hook", "run", env={"GIT_INDEX_FILE": ".git/index"})
    assert "proof.png" in done.stdout
    imported = {line.rpartition("|")[-1].strip() for line in done.stderr.splitlines()}
    assert imported & HEAVY <= needed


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
    assert [(link.target, link.resolved) for link in wiki.links()] == [("b", None)]
    assert list(wiki.graph()) == ["a.md"]
    assert wiki.verdicts()["a.md"].status == "stale"
    assert wiki.sync().uploaded == ["a.md"]
    with pytest.raises(vault.GroundvaultError):
        vault.Vault(repo.path / "none")
    assert all(getattr(vault, name) for name in vault.__all__)
