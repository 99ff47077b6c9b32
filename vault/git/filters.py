"""The filters, such as LFS's or git-crypt's, that `.gitattributes` names for files, and whether git can run them."""

import os
from collections.abc import Collection

from vault.git.file_lists import filtered_files
from vault.git.program import NO_HOOKS, as_fields, ask, fields, run
from vault.git.repository import Repository


def named_filters(repository: Repository, prefix: str, paths: Collection[str]) -> dict[str, str]:
    """The filter that the work tree or HEAD names for each of these paths below `prefix`, set up here or not."""
    whole_paths = [prefix + path for path in paths]
    found = filtered_files(repository, whole_paths)
    changed = ("diff-index", "--name-only", "HEAD", "--", ":(glob)**/.gitattributes")
    if ask(repository.root, "--no-literal-pathspecs", *changed):
        found |= _filters_in_head(repository, whole_paths)
    return {path.removeprefix(prefix): name for path, name in found.items()}


def can_store_through(repository: Repository, name: str) -> bool:
    """Whether a filter is set up here. If it is not, git stores a file as it is, and says nothing."""
    return any(repository.setting(f"filter.{name}.{step}") for step in ("clean", "process"))


def _filters_in_head(repository: Repository, paths: Collection[str]) -> dict[str, str]:
    """Before 2.40, git can read a commit's attributes only through an index."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder:
        env = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
        run(repository.root, *NO_HOOKS, "read-tree", "HEAD", env=env)
        question = ("check-attr", "--cached", "-z", "--stdin", "filter")
        found = fields(run(repository.root, *question, input=as_fields(paths), env=env))
    names = zip(found[0::3], found[2::3], strict=True)
    return {path: name for path, name in names if name not in ("unspecified", "unset")}
