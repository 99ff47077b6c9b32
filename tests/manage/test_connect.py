import json
import shutil
import tomllib

import pytest

from tests.support import Folder

FILES = ("AGENTS.md", "CLAUDE.md", ".mcp.json", ".claude/settings.json", ".codex/config.toml")
OWN_HOOK = {"matcher": "Edit", "hooks": [{"type": "command", "command": "make format"}]}
OWN = {
    "AGENTS.md": "# Rules\n\nBe kind to the café.",
    "CLAUDE.md": "Use tabs.\n",
    ".mcp.json": '{"mcpServers": {"db": {"command": "db", "args": ["é"]}}}',
    ".claude/settings.json": json.dumps({"model": "x", "hooks": {"PostToolUse": [OWN_HOOK], "Stop": []}}, indent="\t"),
    ".codex/config.toml": '# Mine\nmodel = "x"\n\n[mcp_servers.db]\ncommand = "db"\n',
}


@pytest.fixture
def app(repo, warm):
    repo.commit({"app.py": "", "wiki/.vault.toml": ""})
    return warm.folder(repo.path)


def contents(folder):
    return {name: (folder.path / name).read_bytes() for name in FILES if (folder.path / name).exists()}


def test_new_files_hold_no_local_path_pass_the_check_and_go_with_the_undo(app):
    app.vault("connect")
    written = contents(app)
    assert set(written) == set(FILES) - {"CLAUDE.md"}
    assert not any(str(app.path.parent).encode() in content for content in written.values())
    assert json.loads(written[".mcp.json"])["mcpServers"] == {
        "groundvault": {"command": "groundvault", "args": ["mcp"]}
    }
    assert tomllib.loads(app.read(".codex/config.toml"))["mcp_servers"]["groundvault"]["args"] == ["mcp"]
    assert app.json("check", "AGENTS.md", "--strict")["findings"] == []
    assert "connected already" in app.vault("connect").stdout
    assert contents(app) == written
    app.vault("connect", "--undo")
    assert sorted(file.name for file in app.path.iterdir()) == [".git", "app.py", "wiki"]
    assert "No agent" in app.vault("connect", "--undo").stdout


@pytest.mark.parametrize(
    "saved",
    [str.encode, lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(), lambda text: b""],
    ids=["plain", "BOM and CRLF", "empty"],
)
def test_undo_gives_back_the_very_bytes(app, saved):
    before = {name: saved(text) for name, text in OWN.items()}
    app.write(before).vault("connect")
    connected = contents(app)
    assert all(b"groundvault" in content for content in connected.values())
    assert all(connected[name].startswith(before[name]) for name in ("AGENTS.md", "CLAUDE.md", ".codex/config.toml"))
    if b"\r" in before["AGENTS.md"]:
        assert b"\n" not in (connected["AGENTS.md"] + connected[".claude/settings.json"]).replace(b"\r\n", b"")
    app.vault("connect")
    assert contents(app) == connected
    app.vault("connect", "--undo")
    assert contents(app) == before


def test_undo_in_a_clone_keeps_what_was_added_since(app):
    app.write(OWN).vault("connect")
    settings = json.loads(app.read(".claude/settings.json"))
    assert settings["hooks"]["PostToolUse"][0] == OWN_HOOK
    app.write(
        {"CLAUDE.md": app.read("CLAUDE.md") + "\nLater.\n", ".claude/settings.json": json.dumps(settings | {"a": 1})}
    )
    shutil.rmtree(app.path / ".git/groundvault")
    app.vault("connect", "--undo")
    assert app.read("CLAUDE.md") == "Use tabs.\n\nLater.\n"
    assert app.read(".codex/config.toml") == OWN[".codex/config.toml"]
    assert json.loads(app.read(".mcp.json")) == json.loads(OWN[".mcp.json"])
    assert json.loads(app.read(".claude/settings.json")) == {"model": "x", "hooks": {"PostToolUse": [OWN_HOOK]}, "a": 1}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (".claude/settings.json", '{"a": 1, // why\n}', "not JSON"),
        (".claude/settings.json", '{"hooks": []}', "`hooks` is not an object"),
        (".mcp.json", "[]", "not a JSON object"),
        (".codex/config.toml", "model = x", "not TOML"),
        (".codex/config.toml", 'mcp_servers = {db = {command = "db"}}', "takes no further server"),
        ("AGENTS.md", "<!-- groundvault:start -->\nMine.\n", "exactly one line"),
        ("CLAUDE.md", "Mine".encode("utf-16"), "not UTF-8"),
    ],
)
def test_one_file_that_cannot_be_edited_leaves_all_alone(app, name, content, cause):
    before = contents(app.write({name: content}))
    said = app.vault("connect", expect=2).stderr
    assert name in said and cause in said
    assert contents(app) == before


def test_server_that_the_user_set_up_under_our_name_is_theirs(app):
    own = {
        ".mcp.json": '{"mcpServers": {"groundvault": {"command": "uvx", "args": ["groundvault", "mcp"]}}}',
        ".codex/config.toml": '[mcp_servers.groundvault]\ncommand = "uvx"\n',
    }
    app.write(own)
    for options in ((), ("--undo",)):
        app.vault("connect", *options)
        assert {name: app.read(name) for name in own} == own


def test_undo_refuses_to_take_a_setting_that_has_got_into_our_block(app):
    app.vault("connect")
    mixed = app.read(".codex/config.toml").replace("# groundvault:end", "[tools]\nweb = true\n# groundvault:end")
    app.write({".codex/config.toml": mixed}).vault("connect", "--undo", expect=2)
    assert app.read(".codex/config.toml") == mixed


def test_symlinks_stay_and_lead_no_write_out_of_the_repository(app, tmp_path):
    (tmp_path / "shared").mkdir()
    (app.path / ".codex").symlink_to(tmp_path / "shared")
    (app.write({"AGENTS.md": "Mine.\n"}).path / "CLAUDE.md").symlink_to("AGENTS.md")
    assert "left .codex/config.toml alone" in app.vault("connect").stderr
    assert (app.path / "CLAUDE.md").is_symlink() and app.read("AGENTS.md").count("groundvault:start") == 1
    assert not list((tmp_path / "shared").iterdir())


def test_hooks_are_silent_for_a_teammate_without_the_program(app):
    app.vault("connect")
    for [group] in json.loads(app.read(".claude/settings.json"))["hooks"].values():
        done = app.run("/bin/sh", "-c", group["hooks"][0]["command"], env={"PATH": str(app.path)}, input="{}")
        assert done.stdout + done.stderr == ""


def test_server_is_told_which_of_several_vaults_to_serve(app):
    app.commit({"notes/.vault.toml": ""})
    app.vault("-C", "wiki", "connect")
    assert json.loads(app.read(".mcp.json"))["mcpServers"]["groundvault"]["args"] == ["-C", "./wiki/", "mcp"]


def test_separate_wiki_connects_the_code_repository(repo, warm, tmp_path):
    repo.commit({"app.py": ""})
    warm.folder(repo.path).vault("init", "../wiki", "--source", ".", "--connect")
    assert str(tmp_path) not in repo.read("AGENTS.md")
    assert not contents(Folder(tmp_path / "wiki"))
    warm.folder(tmp_path / "wiki").vault("connect", "--undo")
    assert not contents(repo)


def test_repository_with_no_wiki_is_told_to_make_one(repo, warm):
    assert "vault init" in warm.folder(repo.path).vault("connect", expect=2).stderr
