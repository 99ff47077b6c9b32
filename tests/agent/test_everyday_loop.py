"""The real agents at work in a repository that `vault connect` has set up, against a scripted model."""

import json
import re
import subprocess

import pytest

from tests.hooks.commits import commit
from tests.loop_sample import FEE, NEW_FEE, NEW_PRICE, PRICE, drifted, sample_files


@pytest.fixture
def shop(repo, warm):
    repo.commit(sample_files())
    shop = warm.folder(repo.path)
    shop.vault("connect")
    shop.vault("hook", "install", "--gate")
    shop.commit()
    return shop


def work(machine, warm, shop, *command):
    env = machine.environment | {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    env["PATH"] = f"{warm.bin}:{env['PATH']}"
    done = subprocess.run(command, cwd=shop.path, env=env, input="Raise the prices.", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert machine.proxy.requests == []


def test_claude_code_is_told_mends_and_grounds_and_the_gated_commit_goes_through(machine, model, warm, shop):
    code, page = str(shop.path / "app.py"), str(shop.path / "wiki/shop.md")

    def replace(file, old, new):
        return "tool", "Edit", {"file_path": file, "old_string": old, "new_string": new}

    def script(_):
        asked = re.findall(r'id\\*":\s*\\*"(\w+)\\*",\s*\\*"line', model.heard())
        answers = [
            {"id": name, "verdict": "true", "path": "app.py", "quote": "return weight + 7"} for name in asked[:1]
        ]
        return [
            ("read", code),
            replace(code, "None", "0"),
            replace(code, *NEW_PRICE),
            replace(code, *NEW_FEE),
            ("read", page),
            replace(page, "doubles", "triples"),
            ("say",),
            ("tool", "mcp__groundvault__ground", {"page": "shop"}),
            ("tool", "mcp__groundvault__ground", {"page": "shop", "answers": answers}),
        ]

    model.script = script
    work(machine, warm, shop, "claude", "-p", "--allowedTools", "Read,Edit,mcp__groundvault")

    heard = [json.dumps(request.body["messages"]) for request in model.requests]
    assert len(heard) == len(script("")) + 1
    _, _, harmless_edit, price_edit, fee_edit, _, _, stopping, _, last = heard
    assert "outgrew" not in harmless_edit
    assert PRICE in price_edit and FEE not in price_edit
    assert (fee_edit.count(PRICE), fee_edit.count(FEE)) == (1, 1)
    reminder = stopping.partition("still has 1 paragraph to settle")[2]
    assert FEE in reminder and "triples" not in reminder
    assert last.count("paragraph to settle") == stopping.count("paragraph to settle")

    assert commit(shop, "-a").stderr == ""
    assert shop.git("status", "--porcelain") == "" and not drifted(shop)
    checker = shop.json("stale", "shop")["pages"][0]["checked_by"]
    assert (checker["role"], checker["name"]) == ("writer", "claude-code")


def test_codex_reads_the_instructions_and_finds_the_server(machine, model, warm, shop):
    quiet = "analytics.enabled = false\nfeedback.enabled = false\ncheck_for_update_on_startup = false"
    trust = f'projects.{json.dumps(str(shop.path))}.trust_level = "trusted"'
    machine.set_up_codex(top=f"{quiet}\nfeatures.plugins = false\nfeatures.apps = false\n{trust}")
    model.script = lambda _: [("tool", "mcp__groundvault__pages_covering", {"source_path": "app.py#price"})]
    work(machine, warm, shop, "codex", "exec", "-")
    first, second = (json.dumps(request.body) for request in model.requests)
    assert "This code has a wiki" in first and PRICE not in first
    assert PRICE in second and FEE not in second
