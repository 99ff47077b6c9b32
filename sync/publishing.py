"""Run a sync. The order of writes is what keeps pages safe: doubts, then requests, then the manifest."""

import base64
import os
from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

from linkgraph import server_limits
from linkgraph.errors import GroundvaultError
from sync import protocol
from sync.client import Client, Overtaken
from sync.hub_payload import Verdicts, verdict_changes, with_images
from sync.interfaces import Edition, Ledger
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
    plan: Plan
    notes: list[str]
    requests: int
    revision: int | None


def prepare(edition: Edition, ledger: Ledger, client: Client, flags: Flags) -> Prepared:
    stored, manifest, situation, notes = survey(edition, ledger, client, finalize=flags.finalize)
    if manifest.hub and edition.pages and not flags.force:
        check_descent(edition, client, manifest.hub)
    planned = plan(situation, flags)
    if manifest.hub and _extras_may_differ(edition, manifest.hub, planned):
        situation, left_out = with_images(situation, planned, edition)
        manifest = manifest._replace(files=situation.server)
        planned = plan(situation, flags)
        notes += left_out
    if flags.finalize and planned.manifest is None:
        notes.append(f"not finalized: a manifest may name at most {situation.limits.pages:,} pages")
    notes += [f"{old} stays on the server while {new} is held back" for old, new in sorted(planned.kept.items())]
    return Prepared(stored, manifest, situation.tree, planned, notes)


def publish(edition: Edition, ledger: Ledger, client: Client, flags: Flags, progress: Progress) -> Published:
    for _ in range(MAX_RESTARTS):
        try:
            return _attempt(edition, ledger, client, flags, progress)
        except Overtaken:
            continue  # every guard is checked again, against what the other client published
    return _attempt(edition, ledger, client, flags, progress)


def _attempt(edition: Edition, ledger: Ledger, client: Client, flags: Flags, progress: Progress) -> Published:
    prepared = prepare(edition, ledger, client, flags)
    planned, before = prepared.plan, prepared.manifest
    hub = before.hub
    refresh = hub is not None and _extras_may_differ(edition, hub, planned)
    edition.commit(finalize=planned.manifest is not None)
    verdicts = _verdicts(edition, prepared, hub) if hub and refresh else {}
    after = _advanced(prepared, edition, verdicts)
    moved = after.grounding != before.grounding or (hub is not None and hub.commit != edition.head)
    finalizes_by_manifest = planned.manifest is not None and not hub
    if not (planned.requests or verdicts or moved or finalizes_by_manifest):
        if after != prepared.stored:
            ledger.save(after)
        return Published(planned, prepared.notes, 0, hub and hub.revision)

    ledger.save(_in_doubt(prepared))
    batch = os.urandom(16).hex()
    count, reply = 0, {}
    for count, total, body in _bodies(edition, prepared, verdicts, batch):
        reply = client.post(body)
        progress(count, total)
    if after.hub:
        if not isinstance(reply.get("revision"), int):
            raise GroundvaultError(f"{client.name} did not confirm the new revision", "Run `vault sync` again.")
        after = after._replace(hub=after.hub._replace(tag=batch, revision=reply["revision"]))
    ledger.save(after)
    return Published(planned, prepared.notes, count, after.hub and after.hub.revision)


def _extras_may_differ(edition: Edition, hub: HubState, planned: Plan) -> bool:
    return bool(planned.requests) or edition.pending or hub.basis != edition.basis


def _verdicts(edition: Edition, prepared: Prepared, hub: HubState) -> Verdicts:
    # With no verdicts to be had, the old ones are withdrawn: a page is never shown as fresh on a guess.
    current = edition.pages.keys() - prepared.plan.held.keys()
    return verdict_changes(edition.verdicts() or {}, hub.verdicts, current, set(prepared.plan.uploads))


def _in_doubt(prepared: Prepared) -> Manifest:
    """What is still certain if this sync stops at any point."""
    manifest, planned = prepared.manifest, prepared.plan
    return manifest._replace(
        doubts=manifest.doubts.union(planned.uploads, planned.deletions),
        kept={**manifest.kept, **_remembered(prepared)},
        grounding=manifest.grounding if manifest.hub else Grounding(),
        finalize_failed=manifest.finalize_failed or planned.manifest is not None,
    )


def _advanced(prepared: Prepared, edition: Edition, verdicts: Verdicts) -> Manifest:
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
        hub = hub._replace(commit=edition.head, verdicts=hashes, basis=edition.basis)
    doubts = manifest.doubts - sent
    # A plain server may have a held-back page from before this manifest, which must go when the user deletes it.
    unseen = {path for path in planned.held.keys() - files.keys() if server_limits.path_problem(path) is None}
    if not manifest.pruned and len(files) + len(unseen) <= server_limits.MAX_PAGES:
        doubts |= unseen
    return Manifest(
        files,
        frozenset() if hub else doubts,
        _remembered(prepared),
        edition.grounding.over(manifest.grounding),
        manifest.finalize_failed and planned.manifest is None,
        hub,
        manifest.pruned
        or (not hub and planned.manifest is not None and files.keys() | doubts >= set(planned.manifest)),
    )


def _remembered(prepared: Prepared) -> dict[str, str]:
    # A page that cannot be read has no version, and was only a guess at where the old one went.
    return {old: new for old, new in prepared.plan.kept.items() if prepared.tree.get(new)}


def _bodies(
    edition: Edition, prepared: Prepared, verdicts: Verdicts, batch: str
) -> Iterator[tuple[int, int, dict[str, Any]]]:
    """Each request's number, their total, and its body. Content is read as it is needed."""
    hub = prepared.manifest.hub
    verdict_sizes = {path: len(protocol.encode([path, verdict])) for path, verdict in verdicts.items()}
    parts = list(zip_longest(prepared.plan.requests or [Request()], chunks(verdict_sizes, protocol.MAX_BATCH_FILES)))
    for number, (request, judged) in enumerate(parts, 1):
        body = _content(request or Request(), prepared.tree, edition)
        if hub:
            body["batch"] = {"id": batch, "base": hub.tag, "part": number, "of": len(parts)}
        if judged:
            body["verdicts"] = [{"path": path, "verdict": verdicts[path]} for path in judged]
        if number == len(parts):
            body |= _closing_fields(edition, prepared)
        yield number, len(parts), body


def _content(request: Request, tree: Mapping[str, str], edition: Edition) -> dict[str, Any]:
    body: dict[str, Any] = {"files": [], "deletions": list(request.deletions)}
    for path in request.uploads:
        content = edition.read(tree[path])
        if protocol.is_image(path):
            body.setdefault("images", []).append({"path": path, "base64": base64.b64encode(content).decode()})
        else:
            body["files"].append({"path": path, "content": content.decode()})
    return body


def _closing_fields(edition: Edition, prepared: Prepared) -> dict[str, Any]:
    fields: dict[str, Any] = {"groundedAtSha": edition.grounding.sha, "repoFullName": edition.grounding.repo}
    if prepared.manifest.hub:  # its list is exact, so the plan's deletions are the whole prune
        fields["commit"] = edition.head and edition.head._asdict()
    elif prepared.plan.manifest is not None:
        fields["finalize"] = {"manifest": prepared.plan.manifest}
    return {name: value for name, value in fields.items() if value}
