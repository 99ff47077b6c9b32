"""For `reground --staged`: reading the index as a commit, and putting mended pages back into it."""

from collections.abc import Collection

from linkgraph.errors import GroundvaultError
from vault.git.committing import set_in_index, stage
from vault.git.file_lists import index_entries, tree_entries
from vault.git.objects.object_writer import ObjectWriter
from vault.git.repository import Repository
from vault.runs.draft.drafts import Drafts
from vault.runs.record.run import Run


def commit_of_index(repository: Repository, head: str) -> str:
    """A commit of what is staged, on no branch. The user can go on staging while agents read it."""
    committed, staged = tree_entries(repository, head), index_entries(repository)
    changes = {path: staged.get(path) for path in committed.keys() | staged.keys()}
    changes = {path: entry for path, entry in changes.items() if entry != committed.get(path)}
    if not changes:
        raise GroundvaultError(
            f"nothing is staged in {repository.root}", "stage the change first, as with `git add -u`"
        )
    writer = ObjectWriter(repository)
    return writer.write_commit(writer.write_tree(head, changes), [head], "The change that is about to be committed\n")


def stage_mended(drafts: Drafts, run: Run, paths: Collection[str]) -> None:
    """Stage what the run did to these files. Inside its code repository, the vault's unstaged edits stay unstaged."""
    repository, prefix = drafts.repository, drafts.location.prefix
    if not prefix:
        stage(repository, paths)
        return
    staged = index_entries(repository, prefix)
    contents, conflicts = drafts.merge(run.base, run.tip, staged)
    merged = tree_entries(repository, drafts.extend(run.tip, contents, "Merge with the index"), prefix)
    set_in_index(repository, {prefix + path: merged.get(path) for path in contents if path in paths})
    # What was staged meanwhile is in the work tree too, where the run's changes were merged without conflict.
    stage(repository, [prefix + path for path in conflicts if path in paths])
