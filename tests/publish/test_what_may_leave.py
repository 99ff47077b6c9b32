"""Private, secret and unreadable things in real repositories, against all that a server or an export receives."""

import json
import shutil
from urllib.request import urlopen

import pytest

from linkgraph.errors import GroundvaultError, Refusal
from sync.plan import Flags
from tests.publish.test_what_must_hold import SECRET
from tests.support import Folder, eventually, page
from vault.freshness.judge import judge_pages
from vault.publish import auto_commit
from vault.publish.remotes import choose_remote
from vault.publish.syncing import progress_sender, sync_vault
from vault.storage.locks import Busy
from vault.web.export import export_site
from vault.web.received_verdicts import received_verdict
from vault.workspace import writing
from vault.workspace.location import locate
from vault.workspace.workspace import Workspace

PRIVATE = "---\npublish: false\n---\n"
DRAFTS = 'unpublished = ["drafts/"]\n'


@pytest.fixture
def sync(monkeypatch):
    def run(vault, server, **options):
        monkeypatch.setenv("GROUNDVAULT_TOKEN", server.env["GROUNDVAULT_TOKEN"])
        location = locate(vault.path)
        return sync_vault(
            location, choose_remote(location, server.env["GROUNDVAULT_URL"]), Flags(finalize=True), **options
        )

    return run


@pytest.fixture
def export(tmp_path, monkeypatch):
    """Gives the outcome, and the name and text of all that is in the folder. The bundled scripts are left out."""
    monkeypatch.setattr("vault.web.export.static_files", dict)

    def run(vault):
        exported = export_site(Workspace(locate(vault.path)), tmp_path / "site")
        files = (file for file in (tmp_path / "site").rglob("*") if file.is_file())
        return exported, "\n".join(f"{file.relative_to(tmp_path)}\n{file.read_text()}" for file in files)

    return run


@pytest.fixture
def inside(repo):
    """A vault in its code repository, of which a sync publishes HEAD."""
    pages = {"wiki/index.md": "# Index\n", "wiki/a.md": "# A\n\napples\n", "wiki/drafts/plan.md": "# Plan\n\nzebra\n"}
    repo.commit({"app.py": "def work():\n    return 1\n", "wiki/.vault.toml": DRAFTS, **pages})
    return repo


def test_settings_that_are_only_committed_still_keep_a_page_private(inside, plain, sync, export):
    inside.write({"wiki/.vault.toml": ""})
    assert "until you commit" in sync(inside, plain).notes[0]
    assert "plan" not in json.dumps(plain.posts)
    assert "zebra" not in export(inside)[1]


@pytest.mark.parametrize(
    "change",
    [
        {"wiki/a.md": PRIVATE + "# A\n\napples\n"},
        {"wiki/.vault.toml": 'unpublished = ["drafts/", "a.md"]'},
        {"wiki/a.md": None, "wiki/drafts/fruit.md": "# A\n\napples\n"},
        {"wiki/a.md": None, "wiki/fruit.md": PRIVATE + "# A\n\napples\n"},
    ],
    ids=["marked", "listed", "moved", "moved and marked"],
)
def test_public_page_is_withdrawn_as_soon_as_the_work_tree_makes_it_private(inside, plain, sync, export, change):
    sync(inside, plain)
    export(inside)
    inside.write(change)
    sync(inside, plain)
    assert list(plain.pages) == ["index.md"]
    assert "apples" not in export(inside)[1]


def test_mark_that_is_only_committed_holds_until_its_removal_is_committed(wiki, plain, sync, export):
    wiki.commit({"a.md": PRIVATE + "apples\n"})
    wiki.write({"a.md": "apples\n"})
    assert "apples" not in export(wiki)[1]
    assert "a.md" not in sync(wiki, plain, commit=False).uploaded
    assert sync(wiki, plain).uploaded == ["a.md"]


def test_committed_settings_that_cannot_be_read_stop_everything(inside, plain, sync):
    inside.commit({"wiki/.vault.toml": 'unpublished = ["drafts/'})
    inside.write({"wiki/.vault.toml": ""})
    with pytest.raises(GroundvaultError, match="in the last commit"):
        sync(inside, plain)


def test_page_is_not_committed_before_the_settings_that_make_it_private(wiki, plain, sync):
    wiki.write({".vault.toml": DRAFTS, "drafts/plan.md": "zebra\n"})
    assert "commit .vault.toml" in sync(wiki, plain).notes[0]
    assert "drafts" not in wiki.git("ls-files")
    wiki.git("commit", "-qm", "Keep drafts private", ".vault.toml")
    assert sync(wiki, plain).notes == []
    assert "drafts/plan.md" in wiki.git("ls-files")


def test_page_that_was_taken_out_of_git_stays_out(wiki, plain, sync):
    sync(wiki, plain)
    wiki.git("rm", "-q", "--cached", "a.md")
    wiki.write({".gitignore": "a.md\n", "a.md": "my salary\n"})
    assert sync(wiki, plain).deleted == ["a.md"]
    assert "salary" not in wiki.git("log", "-p", "--all")
    assert wiki.read("a.md") == "my salary\n"


def test_node_modules_is_neither_committed_nor_published(wiki, plain, sync, export):
    wiki.commit({"node_modules/old/README.md": "zebra\n"})
    wiki.write({"sub/node_modules/new/README.md": "zebra\n"})
    sync(wiki, plain)
    assert "zebra" not in json.dumps(plain.posts) + export(wiki)[1]
    assert wiki.git("status", "--porcelain") == "?? sub/node_modules/"


def test_export_names_its_uncommitted_pages(wiki, export):
    wiki.write({"a.md": "edited\n", "new.md": "new\n", "diary.md": PRIVATE})
    exported, _ = export(wiki)
    assert (exported.uncommitted, exported.private) == (["a.md", "new.md"], 1)


def test_export_has_no_trace_of_a_private_page_or_of_its_attachments(inside, export):
    cards = [
        {"type": "file", "file": "drafts/plan.md"},
        {"type": "text", "text": "a visible card [[plan]] %%zebra%%\n%% zebra"},
    ]
    inside.write(
        {
            "wiki/a.md": '---\nup: "[[plan]]"\n---\n# On [[plan]]\n\n![[plan]] ![[plan.png]] [[map.canvas]] drafts/plan.md',
            "wiki/drafts/plan.md": "# Zebra\n\n[[a]] ![[zebra.png]]",
            "wiki/drafts/plan.png": "zebra",
            "wiki/zebra.png": "zebra",
            "wiki/map.canvas": json.dumps({"nodes": cards}),
        }
    )
    _, everything = export(inside)
    assert "zebra" not in everything.lower()
    assert "plan" not in everything
    assert "a visible card" in everything
    assert '<a class="unpublished" title="Not published here"' in everything


def test_attachment_with_a_secret_stays_out_of_the_export_and_off_the_hub(wiki, hub, sync, export):
    wiki.write({"a.md": "![[key.svg]] ![[fine.svg]]", "key.svg": f"<svg>{SECRET}</svg>", "fine.svg": "<svg/>"})
    exported, everything = export(wiki)
    assert list(exported.held) == ["key.svg"]
    assert "files/key" not in everything
    assert sync(wiki, hub.project()).images == ["fine.svg"]


COMMENTED = """---
title: Cart %%zebra%%
summary: Holds books %%zebra
---
# Cart %%zebra%%

## Prices %%zebra%%

visible [%%zebra%%](b.md) <span title="x">%%zebra%%</span>

%%
## Zebra

[[b]] zebra ^zebra
%%

| a %%zebra%% |
|---|

The last words %% zebra

## Zebra again

![[zebra.png]]
"""


def test_no_comment_shows_in_an_export_or_on_the_hub(wiki, hub, sync, export):
    wiki.write({"a.md": COMMENTED, "index.md": "![[a]] ![[a#Prices]]", "zebra.png": "x"})
    exported, everything = export(wiki)
    project = hub.project()
    assert sync(wiki, project).images == []
    hub.store.set_public(project.name, True)
    for address in ("", "a.html", "sub/b.html", "_/graph-data.js", "_/search.json?q=zebra", "_/search.json?q=last"):
        with urlopen(f"{hub.url}/p/{project.name}/{address}") as reply:
            everything += reply.read().decode()
    assert "zebra" not in everything.lower()
    assert "The last words" in everything
    assert exported.notes == ["a.md:20: all after this `%%` is left out, since it may be a comment"]
    assert project.pages["a.md"] == COMMENTED


def test_verdicts_carry_no_secret_no_comment_and_no_private_path(inside, hub, sync, export):
    code = "def work():\n    return {0}\n\ndef zebra_crossing():\n    return {0}\n"
    body = "## Prices %%zebra%%\n\n`work` gives 1.\n\n%% `zebra_crossing` too %%"
    pages = {
        "wiki/a.md": page("A", body, ["app.py", "wiki/drafts/plan.md"]),
        "wiki/docs/01-a.md": "# Guide\n\n[[plan]]\n",
    }
    inside.commit({"app.py": code.format(1), **pages})
    inside.commit({"app.py": code.format(2)}, f"Use {SECRET}")
    inside.commit({"app.py": code.format(3), "wiki/drafts/plan.md": "# Rewritten\n"}, "As drafts/plan.md says")
    project = hub.project()
    sync(inside, project)
    verdicts = hub.store.verdicts(project.name, 1)
    everything = json.dumps(verdicts) + export(inside)[1]
    assert [word for word in (SECRET, "zebra", "plan") if word in everything] == []
    assert verdicts["a.md"]["status"] == "stale"
    assert [(item["definition"], item["section"]) for item in verdicts["a.md"]["evidence"]] == [("work", "Prices")]


def test_disproved_sentence_leaves_with_its_place_and_its_checker_but_never_its_proof(inside, hub, sync, export):
    code = "MAX_RETRIES = {}\nSECOND_LIMIT = {}\n"
    body = "Intro.\n\nHere `MAX_RETRIES` is 3.\n\n%% `SECOND_LIMIT` is 4. %%"
    inside.commit({"app.py": code.format(3, 4), "wiki/a.md": page("A", body, ["app.py"])})
    inside.vault("ground", "wiki/a.md")
    inside.commit()
    inside.commit({"app.py": code.format(987123, 987124)})
    local = judge_pages(Workspace(locate(inside.path)))["a.md"]
    false = local.false_statements[0]
    assert "987123" in false.proof
    project = hub.project()
    sync(inside, project)
    sent = hub.store.verdicts(project.name, 1)["a.md"]
    everything = json.dumps(sent) + export(inside)[1]
    assert [word for word in ("98712", "SECOND_LIMIT") if word in everything] == []
    received = received_verdict("a.md", sent)
    assert received.false_statements[0] == false._replace(proof=None)
    assert received.checked_by == local.checked_by
    assert received.checked_by.role == "person"


@pytest.mark.parametrize(
    ("subject", "author", "caption"),
    [
        ("Reword a", "Docs Team", ("Reword a", "Docs Team")),
        (f"Use {SECRET}", "team@example.com", (None, None)),
        ("As drafts/plan.md says", SECRET, (None, None)),
        ("Thank <team@example.com> for react@18.2.0", "Bot", ("Thank for react@18.2.0", "Bot")),
    ],
    ids=["plain", "secret and address", "private path", "address in the subject"],
)
def test_subject_and_author_go_only_to_a_hub_and_only_if_cleared(inside, hub, plain, sync, subject, author, caption):
    inside.git("config", "user.name", author)
    inside.commit({"wiki/a.md": "[[plan]]"}, subject)
    project = hub.project()
    sync(inside, project)
    assert hub.store.head(project.name).caption == caption
    assert sync(inside, plain).uploaded  # it refuses any field beyond the fixed protocol


def test_progress_frames_carry_no_secret_no_quotation_and_no_private_path(inside, plain, monkeypatch):
    for name, value in plain.env.items():
        monkeypatch.setenv(name, value)
    lines = ["reading app.py", "writing drafts/new.md", f"reading {SECRET}", "searching zebra", "a.md: repairing zebra"]
    with progress_sender(locate(inside.path)) as sender:
        sender.show({"mode": "sweep", "activity": "pages, 0:01: drafts/plan.md: started", "recent": lines})
    frame = eventually(lambda: plain.frames)[-1]
    withheld = frame["activity"]
    assert "plan" not in withheld
    assert frame["recent"] == ["reading app.py", withheld, withheld, "searching", "a.md: repairing"]


def as_nested_repository(wiki):
    wiki.git("rm", "-rq", "--cached", "sub")
    inner = Folder(wiki.path / "sub")
    inner.git("init", "-q")
    inner.commit({"b.md": "changed in the other repository\n"})


def as_submodule(wiki):
    as_nested_repository(wiki)
    wiki.commit()


def as_absent_submodule(wiki):
    as_submodule(wiki)
    shutil.rmtree(wiki.path / "sub")
    (wiki.path / "sub").mkdir()


def through_a_filter(wiki):
    wiki.git("config", "filter.crypt.clean", "base64")
    wiki.git("config", "filter.crypt.smudge", "base64 -d")
    wiki.commit({".gitattributes": "sub/*.md filter=crypt\n", "sub/b.md": "changed\n"})


def through_a_filter_that_is_not_set_up(wiki):
    wiki.commit({".gitattributes": "sub/*.md filter=crypt\n", "sub/b.md": "Y2hhbmdlZAo=\n"})


def through_a_filter_that_only_head_names(wiki):
    through_a_filter_that_is_not_set_up(wiki)
    wiki.git("rm", "-q", ".gitattributes")


def as_an_lfs_pointer(wiki):
    wiki.commit({"sub/b.md": "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"})


def outside_the_sparse_checkout(wiki):
    wiki.git("sparse-checkout", "set", "other")


@pytest.mark.parametrize(
    "change",
    [
        as_nested_repository,
        as_submodule,
        as_absent_submodule,
        through_a_filter,
        through_a_filter_that_is_not_set_up,
        through_a_filter_that_only_head_names,
        as_an_lfs_pointer,
        outside_the_sparse_checkout,
    ],
)
def test_page_that_cannot_be_read_as_the_user_sees_it_keeps_its_last_copy(wiki, plain, sync, export, change):
    sync(wiki, plain)
    export(wiki)
    change(wiki)
    wiki.write({"a.md": None})
    synced = sync(wiki, plain)
    assert list(synced.held) == ["sub/b.md"]
    assert plain.pages == {"index.md": "# Index\n", "sub/b.md": "# B\n\nabout boats\n"}
    assert wiki.git("show", "--format=", "--name-only") == "a.md"
    assert "about boats" in export(wiki)[1]


def test_private_page_is_withdrawn_even_while_every_deletion_waits(wiki, server, sync):
    sync(wiki, server)
    wiki.commit({".gitattributes": "new.md filter=crypt\n", "new.md": "Y2hhbmdlZAo=\n", "a.md": PRIVATE})
    as_absent_submodule(wiki)
    wiki.write({"new.md": None, ".vault.toml": 'unpublished = ["b.md"]'})
    assert sync(wiki, server, commit=False).deleted == ["a.md", "sub/b.md"]


def test_finalize_from_a_fresh_clone_keeps_a_submodules_pages_and_names_no_private_one(wiki, plain, sync):
    sync(wiki, plain)
    wiki.git("update-ref", "-d", wiki.git("for-each-ref", "--format=%(refname)", "refs/vault"))
    wiki.commit({"diary/large.md": PRIVATE, "large.md": "x" * 300_000})
    as_absent_submodule(wiki)
    sync(wiki, plain)
    assert plain.posts[-1]["finalize"]["manifest"] == ["a.md", "index.md", "large.md", "sub/b.md"]


def test_image_that_is_held_back_keeps_its_copy_on_the_hub(wiki, hub, sync):
    project = hub.project()
    wiki.write({"a.md": "![[p.png]]", "p.png": "picture"})
    sync(wiki, project)
    wiki.commit({"p.png": "version https://git-lfs.github.com/spec/v1\n"})
    assert sync(wiki, project).notes == ["the image p.png is stored in Git LFS, and was not sent"]
    assert dict(hub.store.contents(project.name, project.revision, "image")) == {"p.png": b"picture"}


def test_index_does_not_list_a_private_page(wiki):
    wiki.write({"diary.md": PRIVATE + "My salary.\n"})
    wiki.vault("index")
    assert "diary" not in wiki.read("index.md")


def test_last_copy_in_an_export_goes_once_it_shows_a_private_page(wiki, export):
    wiki.write({"sub/b.md": "![[a]]"})
    export(wiki)
    wiki.write({"sub/b.md": SECRET, "a.md": PRIVATE})
    assert "apples" not in export(wiki)[1]


def test_submodule_with_no_page_is_no_reason_to_complain(wiki, plain, sync):
    wiki.git("update-index", "--add", "--cacheinfo", f"160000,{wiki.git('rev-parse', 'HEAD')},theme")
    wiki.git("commit", "-qm", "Add a theme")
    assert sync(wiki, plain).held == {}


def test_blobless_clone_that_is_offline_holds_what_it_lacks(wiki, server, sync, export, tmp_path):
    wiki.commit({"old.md": "long gone\n"})
    wiki.commit({"old.md": None})
    sync(wiki, server)
    wiki.git("config", "uploadpack.allowFilter", "true")
    wiki.git("clone", "-q", "--filter=blob:none", "--sparse", f"file://{wiki.path}", tmp_path / "clone")
    wiki.path.rename(tmp_path / "offline")
    clone = Folder(tmp_path / "clone").write({"a.md": "edited\n"})
    assert sync(clone, server).held == {"sub/b.md": "is not in this clone, and cannot be fetched"}
    assert server.pages == {"index.md": "# Index\n", "a.md": "edited\n", "sub/b.md": "# B\n\nabout boats\n"}
    assert list(export(clone)[0].held) == ["sub/b.md"]


def test_file_is_not_committed_in_the_clear_for_want_of_its_filter(wiki, plain, sync):
    head = wiki.commit({".gitattributes": "new.* filter=crypt\n"})
    wiki.write({"new.md": "plain text\n", "new.png": "picture"})
    assert list(sync(wiki, plain).held) == ["new.md"]
    assert wiki.git("rev-parse", "HEAD") == head


def test_commit_has_the_bytes_that_were_scanned_though_the_page_is_saved_again(wiki, plain, sync, monkeypatch):
    scan = auto_commit.content_hold

    def scan_while_the_user_saves(path, content):
        wiki.write({"a.md": SECRET})
        return scan(path, content)

    monkeypatch.setattr(auto_commit, "content_hold", scan_while_the_user_saves)
    wiki.write({"a.md": "edited\n"})
    sync(wiki, plain)
    assert wiki.git("show", "HEAD:a.md") == "edited"
    assert plain.pages["a.md"] == "edited\n"


def test_nothing_is_gathered_while_another_command_writes(wiki, plain, sync, monkeypatch):
    monkeypatch.setattr(writing, "_PATIENCE_SECONDS", 0)
    with writing.write_lock(locate(wiki.path), "`vault mv`"), pytest.raises(Busy, match="vault mv"):
        sync(wiki, plain)


def test_export_with_every_page_held_says_why(wiki, export):
    wiki.write({".gitattributes": "*.md filter=crypt\n"})
    with pytest.raises(Refusal) as refused:
        export(wiki)
    assert "git filter `crypt`" in refused.value.hint


@pytest.mark.parametrize("command", [["status"], ["sync", "--dry-run"]])
def test_looking_makes_no_ref_no_commit_and_no_hub(wiki, tmp_path, command):
    wiki.write({"new.md": "new\n"})
    before = wiki.git("for-each-ref"), wiki.git("status", "--porcelain")
    assert "upload new.md" in wiki.vault(*command, env={"XDG_DATA_HOME": str(tmp_path / "data")}).stdout
    assert (wiki.git("for-each-ref"), wiki.git("status", "--porcelain")) == before
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize("opened", ["", "wiki/drafts/"], ids=["around", "inside"])
def test_opening_another_folder_in_obsidian_undoes_no_unpublished(inside, export, opened):
    inside.commit({f"{opened}.obsidian/app.json": "{}"})
    if opened:
        with pytest.raises(Refusal, match="no pages to export"):
            export(Folder(inside.path / opened))
    else:
        _, site = export(inside)
        assert "apples" in site and "zebra" not in site


@pytest.mark.parametrize(
    "stray", ["It is 100%% sure.", "Costs $5 %% zebra 4$ to us %% ok.", "A ` tick %% with `code` %%"]
)
@pytest.mark.parametrize("comment", ["%% zebra %%", "%%\nzebra\n\nzebra\n%%", "Up 5%% %% zebra %%"])
def test_stray_mark_turns_no_later_comment_inside_out(repo, export, stray, comment):
    repo.commit({"a.md": f"# A\n\napples\n\n{stray}\n\n{comment}\n\nThe end.\n"})
    _, site = export(repo)
    assert "apples" in site and "zebra" not in site


def test_unpublished_takes_a_name_as_it_is_typed_and_tells_of_a_missing_suffix(repo, export):
    settings = 'unpublished = ["[WIP] plan.md", "#1 plan.md", "notes"]'
    repo.commit({".vault.toml": settings, "[WIP] plan.md": "zebra", "#1 plan.md": "zebra", "notes.md": "apples"})
    exported, site = export(repo)
    assert "zebra" not in site
    assert exported.notes == ["`unpublished` misses 1 page that it names without `.md`, so add that"]


def test_export_replaces_no_file_that_the_user_added(repo, export, tmp_path):
    repo.commit({"a.md": "# A\n"})
    export(repo)
    (tmp_path / "site/new.html").write_text("mine")
    with pytest.raises(Refusal, match=r"would replace new\.html"):
        export(repo.write({"new.md": "# New\n"}))
    assert (tmp_path / "site/new.html").read_text() == "mine"


def test_moving_a_page_out_of_what_git_ignores_warns(repo):
    repo.commit({".gitignore": "personal/\n", "a.md": "# A\n", "personal/diary.md": "# Diary\n"})
    assert "warning" not in repo.vault("mv", "personal/diary.md", "personal/days.md").stderr
    assert "does not ignore journal" in repo.vault("mv", "personal", "journal").stderr
