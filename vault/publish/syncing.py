"""A whole sync: the guards on the vault, the lock, and the choice of server."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from linkgraph.errors import GroundvaultError, Refusal
from linkgraph.page import is_hidden
from linkgraph.wording import count
from sync import protocol
from sync.client import Client, Transport
from sync.plan import Flags
from sync.publishing import Progress, prepare, publish
from vault.git.committing import operation_under_way
from vault.git.file_lists import tracked_files, untracked_files
from vault.git.repository import Repository
from vault.publish.auto_commit import is_content
from vault.publish.clearance_facts import NESTED, read_clearance
from vault.publish.embedded import EmbeddedOnceMade, check_embedded, embedded_project, embedded_transport
from vault.publish.manifest_refs import ManifestRefs
from vault.publish.publishable import PublishableCommit
from vault.publish.remotes import LOCAL, Remote, choose_remote, has_remote
from vault.storage.locks import locked
from vault.version import __version__
from vault.workspace.location import Location
from vault.workspace.snapshot import is_dependency
from vault.workspace.workspace import Workspace

if TYPE_CHECKING:
    from sync.progress import ProgressSender

_LOCK_PATIENCE_SECONDS = 120


class Synced(NamedTuple):
    """What a sync did or would do. `commit` is None if it is yet to be made, and only a hub is sent `images`."""

    remote: str
    commit: str | None
    uploaded: list[str]
    deleted: list[str]
    held: dict[str, str]
    finalized: bool
    images: list[str]
    requests: int
    revision: int | None
    notes: list[str]


def sync_vault(
    location: Location,
    remote: Remote,
    flags: Flags,
    *,
    dry_run: bool = False,
    commit: bool = True,
    progress: Progress = lambda done, total: None,
    waiting: Callable[[str], None] | None = None,
) -> Synced:
    """Publish the vault. A dry run makes no commit, no ref and no hub. Raises `Refusal` where a guard stops it."""
    repository, commits = location.require_repository(), commit and not location.prefix
    _check_is_vault(location, repository)
    if location.prefix and not flags.force:
        _check_branch(repository)
    if commits and (operation := operation_under_way(repository)):
        raise Refusal(f"a {operation} is under way, so nothing was committed or sent", "finish it, or pass --no-commit")
    token = embedded_project(location) if remote.name == LOCAL else remote.token()
    client = Client(_transport(location, remote), remote.name)
    with locked(repository.common_dir / "groundvault" / "sync.lock", "a sync", _LOCK_PATIENCE_SECONDS, waiting):
        vault = PublishableCommit(Workspace(location), commits=commits)
        manifests = ManifestRefs(location, remote.url, token)
        if not vault.pages and vault.left_out:
            raise Refusal("HEAD has no pages to publish, so nothing was sent", "commit them first")
        if dry_run:
            prepared = prepare(vault, manifests, client, flags)
            plan, notes, requests, revision = prepared.plan, prepared.notes, len(prepared.plan.requests), None
        else:
            plan, notes, requests, revision = publish(vault, manifests, client, flags, progress)
    deleted = [path for path in plan.deletions if not protocol.is_image(path)]
    withdrawn = sum(map(vault.is_private, deleted))
    if revision and withdrawn:
        notes.append(f"the hub's earlier revisions still show {count(withdrawn, 'page')} that you have made private")
    return Synced(
        remote=remote.name,
        commit=vault.head.id if vault.head and not vault.pending else None,
        uploaded=[path for path in plan.uploads if not protocol.is_image(path)],
        deleted=deleted,
        held={path: reason for path, reason in plan.held.items() if reason != NESTED},  # its pages are named instead
        finalized=plan.manifest is not None,
        images=[path for path in plan.uploads if protocol.is_image(path)],
        requests=requests,
        revision=revision,
        notes=list(dict.fromkeys([*vault.notes, *notes])),
    )


def check_remote(location: Location) -> str:
    """Say where a sync would go. Raises `GroundvaultError` if it could not."""
    if not has_remote(location):
        return check_embedded()
    remote = choose_remote(location)
    listing = Client(_transport(location, remote), remote.name, sleep=lambda seconds: None).listing()
    if isinstance(listing, bool):
        return f"{remote.url} is a plain server, which checks the token only when pages are sent"
    if not listing.writable:
        raise GroundvaultError(f"the token for {remote.name} can only read", "use one from `vault hub token add`")
    return f"{remote.url} is a hub, at revision {listing.state.revision}"


def progress_sender(location: Location) -> "ProgressSender":
    """Tells the server that a sync would go to how a run is going. With a broken setting, it sends nothing."""
    from sync.progress import TIMEOUT_SECONDS, ProgressSender
    from vault.publish.shared_progress import ClearedProgressSender

    with suppress(GroundvaultError):
        remote = choose_remote(location)
        transport = (
            EmbeddedOnceMade(location) if remote.name == LOCAL else _transport(location, remote, TIMEOUT_SECONDS)
        )
        return ClearedProgressSender(transport, read_clearance(Workspace(location)))
    return ProgressSender(None)


def _transport(location: Location, remote: Remote, timeout: float = protocol.TIMEOUT_SECONDS) -> Transport:
    if remote.name == LOCAL:
        return embedded_transport(location)
    from sync.transport import HttpTransport

    return HttpTransport(remote.url, remote.token(), f"groundvault/{__version__}", timeout)


def _check_is_vault(location: Location, repository: Repository) -> None:
    """Run in the wrong folder, a sync would commit and publish a code repository's Markdown."""
    if location.marked:
        return
    if location.prefix:
        raise Refusal(f"nothing marks {location.root} as a vault", "if it is one, run `vault init` there")
    known = [*tracked_files(repository), *untracked_files(repository)]
    files = [path for path in known if not (is_hidden(path) or is_dependency(path))]
    if 2 * sum(map(is_content, files)) < len(files):
        raise Refusal(
            f"most files in {location.root} are not pages, so it does not look like a vault",
            "run `vault init wiki` to make one in it, or `vault init .` if it is one",
        )


def _check_branch(repository: Repository) -> None:
    """Inside a code repository, only the default branch describes the code that readers have."""
    branch, default = repository.current_branch(), repository.default_branch()
    if default is None:
        allowed = branch is not None and not repository.has_remotes()
    elif branch is None:  # as CI checks out
        name = default.removeprefix("origin/")
        allowed = repository.commit_id("HEAD") in (repository.commit_id(default), repository.commit_id(name))
    else:
        allowed = branch == default.removeprefix("origin/")
    if not allowed:
        wanted = f"the default branch, {default}" if default else "the default branch"
        raise Refusal(
            f"{branch or 'HEAD'} is not {wanted}, so nothing was sent",
            "merge it first, or publish it anyway with --force",
        )
