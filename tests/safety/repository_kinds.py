"""The kinds of git repository that users have. A new kind is a new entry in `KINDS`."""

import shutil
from collections.abc import Callable
from typing import NamedTuple

from tests.support import Folder

# What a sparse checkout has: the folders to work in, whether the wiki is a folder of the code's repository or not.
_CONE = ("src", "modules", ".obsidian", "wiki/modules", "wiki/.obsidian")
_BLOBLESS = ("--filter=blob:none", "--sparse")


class Kind(NamedTuple):
    """How to come by a repository of one kind."""

    init: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    attributes: str = ""
    before: Callable[[Folder], None] = lambda repo: None  # ahead of the first commit
    clone: tuple[str, ...] | None = None  # the user works in a clone, made with these options
    after: Callable[[Folder], Folder | None] = lambda repo: None  # gives the folder to work in, if that is another
    needs_new_git: bool = False
    hides_pages: bool = False  # git cannot hand over some pages, so a command may hold them back or refuse

    def make(self, path, commits):
        """A work tree whose history is these commits, each given as the files that it writes."""
        repo = Folder(path if self.clone is None else path.with_name(f"{path.name}-upstream"))
        repo.git("init", "-q", *self.init)
        for setting in self.settings:
            repo.git("config", *setting.split("=", 1))
        self.before(repo.write({".gitattributes": self.attributes} if self.attributes else {}))
        for files in commits:
            repo.commit(files)
        if self.clone is not None:
            repo.git("config", "uploadpack.allowFilter", "true")
            repo.git("clone", "-q", *self.clone, repo.path.as_uri(), path)
            repo = Folder(path)
        repo = self.after(repo) or repo
        repo.git("branch", "feature")
        repo.git("tag", "--no-sign", "v1")
        return repo


def _narrow(repo):
    repo.git("sparse-checkout", "set", *_CONE)


def _narrow_with_sparse_index(repo):
    repo.git("sparse-checkout", "set", "--sparse-index", *_CONE)


def _narrow_and_go_offline(repo):
    _narrow(repo)
    shutil.rmtree(repo.git("config", "remote.origin.url").removeprefix("file://"))


def _link_a_work_tree(repo):
    repo.git("switch", "-q", "--detach")
    linked = repo.path.with_name(f"{repo.path.name}-linked")
    repo.git("worktree", "add", "-q", linked, "main")
    return Folder(linked)


def _become_a_submodule(repo):
    outer = Folder(repo.path.with_name(f"{repo.path.name}-outer"))
    outer.git("init", "-q")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", repo.path, "inner")
    outer.commit()
    return Folder(outer.path / "inner")


def _hold_submodules(repo):
    for folder in ("lib", "archive", "wiki/archive"):
        if (repo.path / folder).exists():
            turn_into_submodule(repo, folder)
    repo.commit()


def turn_into_submodule(repo, folder):
    """Give a folder a repository of its own, and stage that."""
    repo.git("rm", "-rq", "--cached", folder)
    inner = Folder(repo.path / folder)
    inner.git("init", "-q")
    inner.commit()
    repo.git("submodule", "add", "-q", f"./{folder}", folder)


def _install_lfs(repo):
    repo.git("lfs", "install", "--local")


def _sign_commits(repo):
    key = repo.path / ".git/key"
    repo.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
    repo.git("config", "user.signingKey", key)


CIPHER = ("filter.cipher.clean=base64", "filter.cipher.smudge=base64 -d", "filter.cipher.required=true")
_STORAGE_SETTINGS = (
    *("core.repositoryFormatVersion=1", "extensions.preciousObjects=true", "extensions.worktreeConfig=true"),
    *("pack.windowMemory=100m", "core.packedGitLimit=128m", "core.bigFileThreshold=1k", "core.deltaBaseCacheLimit=1g"),
    *("core.splitIndex=true", "index.version=4", "core.untrackedCache=true", "core.sharedRepository=group"),
    *("core.fileMode=no", "core.autocrlf=true", "core.ignoreCase=true", "core.logAllRefUpdates=always"),
    *("transfer.fsckObjects=true", "core.abbrev=4", "user.useConfigOnly=true"),
)
_OUTPUT_SETTINGS = (
    *("color.ui=always", "color.status=always", "log.showSignature=true", "log.decorate=full", "log.follow=true"),
    *("log.date=relative", "log.showRoot=false", "log.diffMerges=off", "format.pretty=raw", "grep.patternType=fixed"),
    *("diff.noprefix=true", "diff.relative=true", "diff.renames=false", "diff.renameLimit=1", "diff.context=0"),
    *("diff.external=false", "diff.algorithm=patience", "diff.interHunkContext=99", "diff.autoRefreshIndex=false"),
    *("status.showUntrackedFiles=no", "status.branch=true", "status.short=true", "merge.conflictStyle=diff3"),
    *("i18n.logOutputEncoding=UTF-16", "commit.gpgSign=true", "gpg.format=ssh"),
)

KINDS = {
    "reftable": Kind(init=("--ref-format=reftable",), needs_new_git=True),
    "sha-256": Kind(init=("--object-format=sha256",)),
    "sparse": Kind(after=_narrow),
    "sparse index": Kind(after=_narrow_with_sparse_index),
    "blobless": Kind(clone=_BLOBLESS, after=_narrow),
    "blobless and offline": Kind(clone=_BLOBLESS, after=_narrow_and_go_offline, hides_pages=True),
    "shallow": Kind(clone=("--depth=1",)),
    "linked work tree": Kind(after=_link_a_work_tree),
    "a submodule": Kind(after=_become_a_submodule),
    "with submodules": Kind(after=_hold_submodules, hides_pages=True),
    "images in LFS": Kind(attributes="*.png filter=lfs\n", before=_install_lfs, needs_new_git=True),
    "pages in LFS": Kind(attributes="*.md filter=lfs\n", before=_install_lfs, needs_new_git=True, hides_pages=True),
    "encrypted": Kind(settings=CIPHER, attributes="*.md filter=cipher\n*.toml filter=cipher\n", hides_pages=True),
    "odd storage settings": Kind(settings=_STORAGE_SETTINGS),
    "odd output settings, and signing": Kind(settings=_OUTPUT_SETTINGS, before=_sign_commits),
}
