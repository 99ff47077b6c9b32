"""What Claude Code is told after an edit, and before it stops."""

import json

import pytest

from tests.loop_sample import CODE, FEE, NEW_FEE, NEW_PRICE, PAGE, PRICE, RENAMED_FEE, edit, sample_files
from tests.support import page


@pytest.fixture
def shop(repo, warm):
    repo.commit(sample_files())
    return warm.folder(repo.path)


@pytest.fixture
def hook(warm):
    def call(folder, action, file="app.py", **more):
        event = {"session_id": "one", "cwd": str(folder.path), "tool_input": {"file_path": str(folder.path / file)}}
        done = folder.run(warm.bin / "groundvault", "hook", action, input=json.dumps(event | more))
        assert done.stderr == ""
        if not done.stdout:
            return ""
        answer = json.loads(done.stdout)
        return answer["reason"] if action == "before-stop" else answer["hookSpecificOutput"]["additionalContext"]

    return call


def test_each_session_is_told_of_a_paragraph_once(shop, hook):
    assert f"wiki/shop.md:9 is stale: `price` in app.py changed\n> {PRICE}" in hook(edit(shop, NEW_PRICE), "after-edit")
    assert hook(edit(shop, ("* 3", "* 4")), "after-edit") == ""
    second = hook(edit(shop, RENAMED_FEE), "after-edit")
    assert "is false" in second and FEE in second and PRICE not in second
    assert PRICE in hook(shop, "after-edit", session_id="two")


def test_paragraph_that_is_outgrown_again_after_its_stamp_is_news(shop, hook):
    hook(edit(shop, NEW_PRICE), "after-edit")
    shop.vault("ground", "shop")
    assert hook(shop, "after-edit") == ""
    assert PRICE in hook(edit(shop, ("* 3", "* 4")), "after-edit")


def test_edit_that_outgrows_nothing_prints_nothing(shop, hook, tmp_path):
    edit(shop, NEW_FEE).commit()
    edit(shop, ("None", "0")).write({"new.py": "x = 1\n", "../outside.py": ""})
    for file in ("app.py", "new.py", "wiki/shop.md", "../outside.py", "no/such/file.py"):
        assert hook(shop, "after-edit", file) == ""
    assert hook(shop, "before-stop") == ""


def test_edit_of_one_file_is_not_blamed_for_another(shop, hook):
    edit(shop, NEW_PRICE).write({"other.py": "def price_list():\n    return []\n"})
    assert hook(shop, "after-edit", "other.py") == ""


def test_reminder_comes_once_and_holds_only_what_is_still_open(shop, hook):
    hook(edit(shop, NEW_PRICE, NEW_FEE), "after-edit")
    edit(shop, ("doubles", "triples"), path="wiki/shop.md").commit()
    assert hook(shop, "before-stop", session_id="two") == hook(shop, "before-stop", stop_hook_active=True) == ""
    reminder = hook(shop, "before-stop")
    assert FEE in reminder and "triples" not in reminder
    assert hook(shop, "before-stop") == ""


def test_separate_wiki_is_named_by_its_whole_path(repo, warm, hook, tmp_path):
    repo.commit({"app.py": CODE})
    code = warm.folder(repo.path)
    code.vault("init", "../wiki", "--source", ".")
    code.write({"../wiki/shop.md": PAGE}).vault("ground", "shop")
    assert f"{tmp_path}/wiki/shop.md:9" in hook(edit(code, NEW_PRICE), "after-edit")
    assert PRICE in hook(code, "before-stop")


def test_long_list_stays_within_what_the_model_is_given(shop, hook):
    body = "\n\n".join(f"`price` has property {number}. {'It is long. ' * 100}" for number in range(40))
    shop.commit({"wiki/long.md": page("Long", body, ["app.py"])})
    told = hook(edit(shop, NEW_PRICE), "after-edit")
    assert len(told) < 10_000 and "more, in wiki/long.md, wiki/shop.md" in told


@pytest.mark.parametrize("event", ["", "[]", '{"tool_input": 1}', '{"tool_input": {"file_path": 1}, "cwd": 3}'])
def test_strange_event_never_gets_in_the_agents_way(shop, warm, event):
    for action in ("after-edit", "before-stop"):
        assert shop.run(warm.bin / "groundvault", "hook", action, input=event).stdout == ""
