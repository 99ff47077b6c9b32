"""Run a sync. The order of writes is what keeps pages safe: doubts, then requests, then the manifest."""

import base64
import os
from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

from linkgraph import server_limits
from linkgraph.errors import GroundvaultError
from linkgraph.wording import count, listed
from sync import protocol
from sync.client import Client, Overtaken
from sync.hub_payload import Verdicts, links_to_send, verdict_changes, with_images
from sync.interfaces import ManifestStore, Publishable
from sync.manifest import HubState, Manifest
from sync.plan import Flags, Plan, Request, chunks, plan
from sync.protocol import Grounding
from sync.survey import check_descent, survey

MAX_RESTARTS = 8

Progress = Callable[[int, int], None]  # requests answered, and requests in all


class Prepared(NamedTuple):
    """A sync that has passed its guards. `--dry-run` stops here."""

    stored: Manifest | None
    manifest: Manifest
    tree: Mapping[str, str]
    plan: Plan
    notes: list[str]


class Published(NamedTuple):
    """What a sync did. Only a hub has a `revision`."""

    plan: Plan
    notes: list[str]
    requests: int
    revision: int | None


def prepare(vault: Publishable, manifests: ManifestStore, client: Client, flags: Flags) -> Prepared:
    """Work out what a sync would send, and change nothing. Raises `Refusal` where a guard stops it."""
    stored, manifest, situation, notes = survey(vault, manifests, client, finalize=flags.finalize)
    if manifest.hub and vault.pages and not flags.force:
        check_descent(vault, client, manifest.hub)
    planned = plan(situation, flags)
    if manifest.hub and _hub_payload_may_differ(vault, manifest.hub, planned):
        situation, left_out = with_images(situation, planned, vault)
        manifest = manifest._replace(files=situation.server)
        planned = plan(situation, flags)
        notes += left_out
    if flags.finalize and planned.manifest is None:
        notes.append(f"not finalized: a manifest may name at most {count(situation.limits.pages, 'page')}")
    if manifest.restored and planned.requests:
        changed = listed(sorted([*planned.uploads, *planned.deletions]), 5)
        notes.append(
            f"revision {manifest.restored} was restored on {client.name}, and this sync undoes that for {changed};"
            " to keep the restored text, put it in the vault"
        )
    notes += [f"{old} stays on the server while {new} is held back" for old, new in sorted(planned.kept.items())]
    return Prepared(stored, manifest, situation.tree, planned, notes)


def publish(
    vault: Publishable, manifests: ManifestStore, client: Client, flags: Flags, progress: Progress
) -> Published:
    """Commit what is pending and send it. If another client publishes meanwhile, plan again."""
    for _ in range(MAX_RESTARTS):
        try:
            return _attempt(vault, manifests, client, flags, progress)
        except Overtaken:
            continue  # every guard is checked again, against what the other client published
    return _attempt(vault, manifests, client, flags, progress)


def _attempt(
    vault: Publishable, manifests: ManifestStore, client: Client, flags: Flags, progress: Progress
) -> Published:
    prepared = prepare(vault, manifests, client, flags)
    planned, before = prepared.plan, prepared.manifest
    hub = before.hub
    revision = hub.revision if hub else None
    refresh = hub is not None and _hub_payload_may_differ(vault, hub, planned)  # asked before the commit
    vault.commit(finalize=planned.manifest is not None)
    verdicts = _verdicts(vault, prepared, hub) if hub and refresh else {}
    after = _advanced(prepared, vault, verdicts)
    moved = after.grounding != before.grounding or (hub is not None and hub.commit != vault.head)
    finalizes_by_manifest = planned.manifest is not None and not hub
    if not (planned.requests or verdicts or moved or finalizes_by_manifest):
        if after != prepared.stored:
            manifests.save(after)
        return Published(planned, prepared.notes, 0, revision)

    manifests.save(_in_doubt(prepared))
    batch = os.urandom(16).hex()
    sent, reply = 0, {}
    closing = _closing_fields(vault, planned, after, judged=refresh)
    for sent, total, body in _bodies(vault, prepared, verdicts, batch, closing):
        reply = client.post(body)
        progress(sent, total)
    if after.hub:
        revision = reply.get("revision")
        if not isinstance(revision, int):
            raise GroundvaultError(f"{client.name} did not confirm the new revision", "Run `vault sync` again.")
        after = after._replace(hub=after.hub._replace(tag=batch, revision=revision))
    manifests.save(after)
    return Published(planned, prepared.notes, sent, revision)


def _hub_payload_may_differ(vault: Publishable, hub: HubState, planned: Plan) -> bool:
    return bool(planned.requests) or vault.pending or hub.basis != vault.basis


def _verdicts(vault: Publishable, prepared: Prepared, hub: HubState) -> Verdicts:
    """A verdict that cannot be worked out again is withdrawn, as is that of any page whose old copy stays there."""
    planned = prepared.plan
    current = {path: verdict for path, verdict in (vault.verdicts() or {}).items() if path not in planned.held}
    return verdict_changes(current, hub.verdicts, {*planned.uploads, *planned.deletions})


def _in_doubt(prepared: Prepared) -> Manifest:
    """What is still certain if this sync stops at any point."""
    manifest, planned = prepared.manifest, prepared.plan
    return manifest._replace(
        doubts=manifest.doubts.union(planned.uploads, planned.deletions),
        kept={**manifest.kept, **_remembered(prepared)},
        grounding=manifest.grounding if manifest.hub else Grounding(),
        finalize_failed=manifest.finalize_failed or planned.manifest is not None,
    )


def _advanced(prepared: Prepared, vault: Publishable, verdicts: Verdicts) -> Manifest:
    """What the server holds once it has answered the last request."""
    manifest, planned = prepared.manifest, prepared.plan
    deleted = set(planned.deletions)
    sent = deleted.union(planned.uploads)
    files = {path: version for path, version in manifest.files.items() if path not in deleted}
    files |= {path: prepared.tree[path] for path in planned.uploads}
    hub = manifest.hub
    if hub:
        hashes = {path: sha for path, sha in hub.verdicts.items() if path not in sent and path not in verdicts}
        hashes |= {path: protocol.digest(protocol.encode(verdict)) for path, verdict in verdicts.items() if verdict}
        hub = hub._replace(commit=vault.head, verdicts=hashes, basis=vault.basis)
    doubts = manifest.doubts - sent
    # A plain server may have a held-back page from before this manifest, which must go when the user deletes it.
    unseen = {path for path in planned.held.keys() - files.keys() if server_limits.path_problem(path) is None}
    if not manifest.pruned and len(files) + len(unseen) <= server_limits.MAX_PAGES:
        doubts |= unseen
    knows_all_named = planned.manifest is not None and set(planned.manifest) <= files.keys() | doubts
    return Manifest(
        files=files,
        doubts=frozenset() if hub else doubts,
        kept=_remembered(prepared),
        grounding=vault.grounding.over(manifest.grounding),
        finalize_failed=manifest.finalize_failed and planned.manifest is None,
        hub=hub,
        pruned=manifest.pruned or (knows_all_named and not hub),
    )


def _remembered(prepared: Prepared) -> dict[str, str]:
    # A page that cannot be read has no version, and was only a guess at where the old one went.
    return {old: new for old, new in prepared.plan.kept.items() if prepared.tree.get(new)}


def _bodies(
    vault: Publishable, prepared: Prepared, verdicts: Verdicts, batch: str, closing: Mapping[str, Any]
) -> Iterator[tuple[int, int, dict[str, Any]]]:
    """Each request's number, their total, and its body. Content is read as it is needed."""
    hub = prepared.manifest.hub
    verdict_sizes = {path: len(protocol.encode([path, verdict])) for path, verdict in verdicts.items()}
    parts = list(zip_longest(prepared.plan.requests or [Request()], chunks(verdict_sizes, protocol.MAX_BATCH_FILES)))
    for number, (request, judged) in enumerate(parts, 1):
        body = _content(request or Request(), prepared.tree, vault)
        if hub:
            body["batch"] = {"id": batch, "base": hub.tag, "part": number, "of": len(parts)}
        if judged:
            body["verdicts"] = [{"path": path, "verdict": verdicts[path]} for path in judged]
        if number == len(parts):
            body |= closing
        yield number, len(parts), body


def _content(request: Request, tree: Mapping[str, str], vault: Publishable) -> dict[str, Any]:
    body: dict[str, Any] = {"files": [], "deletions": list(request.deletions)}
    for path in request.uploads:
        content = vault.read(tree[path])
        if protocol.is_image(path):
            body.setdefault("images", []).append({"path": path, "base64": base64.b64encode(content).decode()})
        else:
            body["files"].append({"path": path, "content": content.decode()})
    return body


def _closing_fields(vault: Publishable, planned: Plan, after: Manifest, *, judged: bool) -> dict[str, Any]:
    """What rides on the last request. `judged` is whether this sync has worked out the verdicts."""
    fields: dict[str, Any] = {"groundedAtSha": vault.grounding.sha, "repoFullName": vault.grounding.repo}
    if after.hub:  # its list is exact, so the plan's deletions are the whole prune
        fields["commit"] = vault.head._asdict() | vault.caption._asdict() if vault.head else None
        fields["judgedAtSha"] = vault.source_commit if judged else None
        fields["links"] = links_to_send(vault, after.files)
    elif planned.manifest is not None:
        fields["finalize"] = {"manifest": planned.manifest}
    return {name: value for name, value in fields.items() if value}
