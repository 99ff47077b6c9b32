"""The kinds of git repository that users have. A new kind is a new entry in `KINDS`."""

import shutil
from collections.abc import Callable
from typing import NamedTuple

from tests.support import Folder

# What a sparse checkout has: the folders to work in, whether the wiki is a folder of the code's repository or not.
_CONE = ("src", "modules", ".obsidian", "wiki/modules", "wiki/.obsidian")
_BLOBLESS = ("--filter=blob:none", "--sparse")
_ALL = ("",)
_LISTS = ("init", "settings", "attributes", "before", "clone", "after", "holds")

Step = Callable[[Folder], Folder | None]  # gives the folder to go on in, if that is another


class Kind(NamedTuple):
    """How to come by a repository of one kind."""

    init: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()
    attributes: tuple[str, ...] = ()
    before: tuple[Step, ...] = ()  # ahead of the first commit
    clone: tuple[str, ...] = ()  # the user works in a clone, made with these options
    after: tuple[Step, ...] = ()
    holds: tuple[str, ...] = ()  # the starts of the paths that a sync must hold back
    needs_new_git: bool = False
    hides_pages: bool = False  # git cannot hand over some pages, so lint may miss a problem, and a run may refuse

    def make(self, path, commits):
        """A work tree whose history is these commits, each given as the files that it writes."""
        repo = Folder(path.with_name(f"{path.name}-upstream") if self.clone else path)
        repo.git("init", "-q", *self.init)
        for setting in self.settings:
            repo.git("config", *setting.split("=", 1))
        if self.attributes:
            repo.write({".gitattributes": "\n".join(self.attributes)})
        for step in self.before:
            step(repo)
        for files in commits:
            repo.commit(files)
        if self.clone:
            repo.git("config", "uploadpack.allowFilter", "true")
            repo.git("clone", "-q", *self.clone, repo.path.as_uri(), path)
            repo = Folder(path)
        for step in self.after:
            repo = step(repo) or repo
        repo.git("branch", "feature")
        repo.git("tag", "--no-sign", "v1")
        return repo


def _narrow(repo):
    repo.git("sparse-checkout", "set", *_CONE)


def _narrow_with_sparse_index(repo):
    repo.git("sparse-checkout", "set", "--sparse-index", *_CONE)


def _go_offline(repo):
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


_CIPHER = ("filter.cipher.clean=base64", "filter.cipher.smudge=base64 -d", "filter.cipher.required=true")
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
    "sparse": Kind(after=(_narrow,), holds=("archive/",)),
    "sparse index": Kind(after=(_narrow_with_sparse_index,), holds=("archive/",)),
    "blobless": Kind(clone=_BLOBLESS, after=(_narrow,), holds=("archive/",)),
    "blobless and offline": Kind(clone=_BLOBLESS, after=(_narrow, _go_offline), holds=("archive/",), hides_pages=True),
    "shallow": Kind(clone=("--depth=1",)),
    "linked work tree": Kind(after=(_link_a_work_tree,)),
    "a submodule": Kind(after=(_become_a_submodule,)),
    "with submodules": Kind(after=(_hold_submodules,), holds=("archive/",)),
    "images in LFS": Kind(attributes=("*.png filter=lfs",), before=(_install_lfs,), needs_new_git=True),
    "pages in LFS": Kind(
        attributes=("*.md filter=lfs",), before=(_install_lfs,), needs_new_git=True, holds=_ALL, hides_pages=True
    ),
    "encrypted": Kind(
        settings=_CIPHER, attributes=("*.md filter=cipher", "*.toml filter=cipher"), holds=_ALL, hides_pages=True
    ),
    "odd storage settings": Kind(settings=_STORAGE_SETTINGS),
    "odd output settings and signing": Kind(settings=_OUTPUT_SETTINGS, before=(_sign_commits,)),
}


def mixed(names):
    """A repository of all of these kinds at once."""
    kinds = [KINDS[name] for name in names]
    joined = {field: sum((getattr(kind, field) for kind in kinds), ()) for field in _LISTS}
    return Kind(
        **joined,
        needs_new_git=any(kind.needs_new_git for kind in kinds),
        hides_pages=any(kind.hides_pages for kind in kinds),
    )
