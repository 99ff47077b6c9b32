"""`vault check`: what it reads, what it can prove from which history, and what `--fix` writes."""

import pytest

from tests.support import PROJECT
from tests.transcripts import check_transcript
from vault.claims.checker import check_pages
from vault.workspace.location import locate
from vault.workspace.workspace import Workspace

DISCOUNT = "def apply_discount(price):\n    return price * 0.9\n"
CODE = {"src/cart.py": "MAX_ITEMS = 3\n\n\n" + DISCOUNT}
NO_DISCOUNT = {"src/cart.py": "MAX_ITEMS = 3\n"}
FALSE = "`apply_discount` takes a tenth off.\n"
VAULT = {"wiki/.vault.toml": "version = 1\n"}


def findings(folder, *args, expect=1):
    found = folder.json("check", *args, expect=expect)["findings"]
    return [f"{item['path']}:{item['line']} {item['severity']}[{item['rule']}]" for item in found]


def test_without_a_vault_it_reads_the_tracked_markdown_under_the_folder(project, warm):
    project.commit({**CODE, "README.md": FALSE, "docs/cart.md": FALSE, "node_modules/x/README.md": FALSE})
    project.commit(NO_DISCOUNT)
    project.write({"docs/scratch.md": "`MAX_ITEMS` is 9.\n"})
    assert findings(project) == ["README.md:1 error[missing-name]", "docs/cart.md:1 error[missing-name]"]
    assert findings(warm.folder(project.path / "docs")) == ["cart.md:1 error[missing-name]"]
    assert findings(project, "docs/scratch.md") == ["docs/scratch.md:1 error[wrong-value]"]
    assert project.git("status", "--short", "--ignored") == "?? docs/scratch.md"


def test_with_a_vault_it_reads_that_and_the_readme_and_the_instructions(project):
    project.commit({**CODE, **VAULT, **dict.fromkeys(["wiki/cart.md", "README.md", "CLAUDE.md", "docs/a.md"], FALSE)})
    project.commit(NO_DISCOUNT)
    assert [item.partition(":")[0] for item in findings(project)] == ["../CLAUDE.md", "../README.md", "cart.md"]


def test_folder_with_no_repository_and_unknown_path_are_refused(warm, tmp_path, project):
    assert "fix:" in warm.folder(tmp_path / "plain").write({"a.md": FALSE}).vault("check", expect=2).stderr
    assert "nowhere.md is not in" in project.vault("check", "nowhere.md", expect=2).stderr


def test_settings_set_a_kinds_level_and_strict_fails_on_warnings(project):
    project.commit({**CODE, **VAULT, "wiki/cart.md": FALSE})
    project.commit(NO_DISCOUNT)
    project.write({"wiki/.vault.toml": '[rules]\nmissing-name = "warning"\n'})
    assert findings(project, expect=0) == findings(project, "--strict") == ["cart.md:1 warning[missing-name]"]
    project.write({"wiki/.vault.toml": '[rules]\nmissing-name = "off"\n'})
    assert findings(project, "--strict", expect=0) == []


def test_since_and_staged_report_only_what_is_new(project):
    project.commit({**CODE, "README.md": FALSE + "\n`MAX_ITEMS` is 3.\n"})
    base = project.commit(NO_DISCOUNT)
    project.write({"src/cart.py": "MAX_ITEMS = 5\n", "README.md": "# Cart\n\n" + project.read("README.md")})
    assert findings(project, "--staged", expect=0) == []
    project.git("add", "-A")
    project.write(NO_DISCOUNT)  # the work tree does not count
    assert findings(project, "--staged") == ["README.md:5 error[wrong-value]"]
    project.git("checkout", "--", ".")
    project.git("mv", "README.md", "CART.md")
    project.commit()
    assert findings(project, "--since", base) == ["CART.md:5 error[wrong-value]"]
    assert findings(project, "--since", "HEAD", expect=0) == []


def test_line_keeps_its_witness_through_a_reflow_a_move_and_a_stamp(project):
    project.commit({**CODE, **VAULT, "wiki/a.md": "---\nfiles: [src/cart.py]\n---\n" + FALSE})
    project.commit(NO_DISCOUNT)
    reflowed = project.read("wiki/a.md").replace("a tenth", "a\ntenth") + "\nIt is quick.\n"
    project.commit({"wiki/a.md": None, "wiki/shop/cart.md": reflowed})
    project.vault("ground", "shop/cart.md", expect=None)
    project.commit()
    [finding] = findings(project)
    assert finding.endswith("error[missing-name]")


def test_sentence_that_was_written_after_the_change_is_only_doubted(project):
    project.commit({**CODE, **VAULT})
    project.commit({**NO_DISCOUNT, "wiki/a.md": FALSE})
    assert findings(project, expect=0) == ["a.md:1 warning[missing-name]"]


def test_uncommitted_text_is_checked_and_says_what_was_not_proved(project, warm):
    project.write({**NO_DISCOUNT, **VAULT, "wiki/a.md": FALSE + "\n`MAX_ITEMS` is 9.\n"})
    expected = ["a.md:1 warning[missing-name]", "a.md:3 error[wrong-value]"]
    wiki = warm.folder(project.path / "wiki")
    assert findings(wiki) == expected  # before the first commit
    project.git("add", "src")
    project.git("commit", "-qm", "Add the code")
    assert findings(wiki) == expected
    assert "1 claim written in text that is not committed" in wiki.vault("check", expect=1).stderr


def test_shallow_clone_proves_what_it_can_and_says_so(project, warm, tmp_path):
    project.commit({**CODE, "AGENTS.md": FALSE + "\n`MAX_ITEMS` is 3.\n"})
    project.commit(NO_DISCOUNT)
    project.commit({"src/cart.py": "MAX_ITEMS = 5\n"})
    project.git("clone", "-q", "--depth=2", project.path.as_uri(), tmp_path / "shallow")
    shallow = warm.folder(tmp_path / "shallow")
    assert findings(shallow) == ["AGENTS.md:1 warning[missing-name]", "AGENTS.md:3 error[wrong-value]"]
    assert "git fetch --unshallow" in shallow.vault("check", expect=1).stderr
    shallow.git("fetch", "-q", "--unshallow")
    assert findings(shallow) == ["AGENTS.md:1 error[missing-name]", "AGENTS.md:3 error[wrong-value]"]


def test_shallow_clone_does_not_renumber_lines_that_may_have_moved_before_it_begins(project, warm, tmp_path):
    lines = [f"setting_{number} = {number}\n" for number in range(30)]
    project.commit({"a.py": "".join(lines[20:]), "README.md": "See `a.py:1-2`.\n"})
    project.commit({"a.py": "".join(lines[10:])})
    project.commit({"a.py": "".join(lines)})
    project.git("clone", "-q", "--depth=2", project.path.as_uri(), tmp_path / "shallow")
    shallow = warm.folder(tmp_path / "shallow")
    assert "at the start of this shallow clone has moved" in shallow.vault("check", "--fix", expect=1).stdout
    assert shallow.read("README.md") == "See `a.py:1-2`.\n"


def test_content_that_the_clone_lacks_hides_only_the_claims_of_its_day(project):
    project.commit({"big.py": "lost = 1\n", "a.py": "def first_step(): ...\n", "a.md": "Call `first_step`.\n"})
    lost = project.git("rev-parse", "HEAD:big.py").strip()
    project.commit({"big.py": "kept = 2\n", "a.py": "def second_step(): ...\n", "b.md": "Call `second_step`.\n"})
    project.commit({"a.py": "steps = []\n"})
    (project.path / ".git" / "objects" / lost[:2] / lost[2:]).unlink()
    assert findings(project) == ["b.md:1 error[missing-name]"]
    assert "1 claim written against code that this clone lacks" in project.vault("check", expect=1).stderr


@pytest.mark.parametrize("witness", ["stamp", "date"])
def test_wiki_in_its_own_repository_is_checked_against_the_code_of_its_day(
    project, warm, tmp_path, monkeypatch, witness
):
    wiki = warm.folder(tmp_path / "wiki")
    wiki.git("init", "-q")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2024-01-01T12:00:00Z")
    project.commit(CODE)
    wiki.write(
        {
            ".vault.toml": "version = 1\n",
            "cart.md": f"---\nfiles: [src/cart.py]\n---\n{FALSE}\nSo does `apply_rebate`.\n",
        }
    )
    if witness == "stamp":
        wiki.vault("ground", "cart.md", "--source", project.path)
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2024-06-01T12:00:00Z" if witness == "stamp" else "2024-02-01T12:00:00Z")
    wiki.commit()
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2024-03-01T12:00:00Z")
    gone = project.commit(NO_DISCOUNT)
    report = wiki.json("check", "--source", project.path, expect=1)
    assert [item["severity"] for item in report["findings"]] == ["error", "warning"]
    assert gone[:7] in report["findings"][0]["message"]
    assert bool(report["notes"]) == (witness == "date")


def test_fix_changes_no_other_byte(project):
    text = "\ufeff# 购物车 \r\n\r\n折扣：`{}`  (`{}:{}`)\t\r\n\r\nSee [it](./{}#top), and `unknown_name`.\r\n```py\r\n{}(1)\r\n```"
    project.commit(
        {
            "src/cart.py": DISCOUNT,
            "README.md": text.format("apply_discount", "src/cart.py", "1-2", "src/cart.py", "apply_discount"),
        }
    )
    project.commit({"src/cart.py": DISCOUNT.replace("apply_discount", "reduce_price")})
    project.git("mv", "src/cart.py", "src/shop.py")
    project.commit()
    project.commit({"src/shop.py": "a = 1\n" * 20 + project.read("src/shop.py")})
    assert "fixed README.md" in project.vault("check", "--fix").stderr
    assert project.read("README.md") == text.format(
        "reduce_price", "src/shop.py", "21-22", "src/shop.py", "reduce_price"
    )
    assert project.git("status", "--short") == "M README.md"


def test_fixed_line_keeps_the_witness_of_its_other_claims(project):
    project.commit(
        {**CODE, "src/tax.py": "RATE = 1\n", "README.md": "`apply_discount` runs before `src/tax.py` does.\n"}
    )
    project.git("mv", "src/tax.py", "src/vat.py")
    project.commit(NO_DISCOUNT)
    assert findings(project, "--fix") == ["README.md:1 error[missing-name]"]
    project.commit()
    assert project.read("README.md") == "`apply_discount` runs before `src/vat.py` does.\n"
    assert findings(project) == ["README.md:1 error[missing-name]"]


def test_fix_leaves_what_has_two_answers(project):
    project.commit({"src/cart.py": DISCOUNT, "README.md": FALSE})
    project.commit({"src/cart.py": DISCOUNT.replace("apply_", "big_") + DISCOUNT.replace("apply_", "small_")})
    assert findings(project, "--fix") == ["README.md:1 error[missing-name]"]
    assert project.read("README.md") == FALSE


def test_public_message_has_the_place_and_the_commit_and_no_value(project):
    project.commit({**CODE, **VAULT, "wiki/a.md": "`MAX_ITEMS` is 3. So says `count_items`.\n"})
    commit = project.commit({"src/cart.py": "MAX_ITEMS = 987123\n"})
    [objection] = check_pages(Workspace(locate(project.path / "wiki")), errors_only=True)
    assert "987123" in objection.finding.message
    assert objection.public == f"`MAX_ITEMS = 3` does not hold in the code since {commit[:7]} (src/cart.py:1)"


def test_code_in_a_submodule_is_checked_and_its_markdown_is_not(project, warm, tmp_path):
    origin = warm.folder(tmp_path / "lib")
    origin.git("init", "-q")
    origin.commit({**CODE, "README.md": "`MAX_ITEMS` is 4.\n"})
    project.commit({"README.md": "# Shop\n"})
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", origin.path, "lib")
    project.commit({"README.md": FALSE + "\n`MAX_ITEMS` is 3.\n"})
    lib = warm.folder(project.path / "lib")
    lib.commit({"src/cart.py": "MAX_ITEMS = 3\ndef count_items(): ...\n"})
    project.commit({"README.md": project.read("README.md") + "\n`count_items` counts.\n"})
    lib.commit({"src/cart.py": "MAX_ITEMS = 5\n"})
    project.commit()
    assert findings(project) == [
        "README.md:1 error[missing-name]",
        "README.md:3 error[wrong-value]",
        "README.md:5 error[missing-name]",
    ]


def test_name_may_live_on_in_a_submodule_that_is_not_checked_out(project):
    commit = project.commit({"lib/carts/a.py": "def first_step(): ...\n", "README.md": "Call `first_step`.\n"})
    project.git("rm", "-rq", "lib")
    project.git("update-index", "--add", "--cacheinfo", f"160000,{commit},carts")
    project.git("commit", "-qm", "Make a submodule of the carts")
    (project.path / "carts").mkdir()
    assert findings(project, expect=0) == []


def test_manual_shows_what_the_command_prints(warm, tmp_path):
    check_transcript(PROJECT / "docs/check.md", warm, tmp_path / "home")


def test_untracked_markdown_alone_gets_a_hint(project):
    assert "only tracked Markdown is read" in project.write({"a.md": "Hello.\n"}).vault("check").stderr
