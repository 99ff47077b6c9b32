"""What only a hub is sent: the images that its pages embed, their verdicts, and how to follow their links."""

from collections.abc import Mapping, Set
from typing import Any

from linkgraph import server_limits
from sync import protocol
from sync.interfaces import Publishable
from sync.manifest import UNSEEN
from sync.plan import Plan, Situation

Verdicts = dict[str, Mapping[str, Any] | None]


def with_images(situation: Situation, page_plan: Plan, vault: Publishable) -> tuple[Situation, list[str]]:
    """The situation with the images that the hub's pages will embed after this plan, and a note on each left out."""
    after = {**situation.server, **{path: situation.tree[path] for path in page_plan.uploads}}
    for path in page_plan.deletions:
        del after[path]
    pages = {path: version for path, version in after.items() if not protocol.is_image(path)}
    readable = {path: version for path, version in pages.items() if not version.startswith(UNSEEN)}
    # An image that is held back stands as the hub has it, if it does.
    versions = {path: blob or situation.server.get(path) for path, blob in vault.images(readable).items()}
    embedded = {path: version for path, version in versions.items() if version}
    # What a page embeds is not known if only the hub has its text, so then no image is deleted.
    tree = dict(situation.tree if len(readable) < len(pages) else vault.pages)
    changed = {path: blob for path, blob in embedded.items() if situation.server.get(path) != blob}
    sizes = vault.sizes(changed.values())
    server, notes = dict(situation.server), []
    tree |= embedded
    for path, blob in sorted(changed.items()):
        if problem := _image_problem(path, sizes[blob]):
            notes.append(f"the image {path} {problem}, and was not sent")
            del tree[path]
            if path in server:
                tree[path] = server[path]
        elif server.get(path, "").startswith(UNSEEN) and server[path] == UNSEEN + protocol.digest(vault.read(blob)):
            server[path] = blob
    image_sizes = {path: sizes[blob] for path, blob in changed.items()}
    return situation._replace(tree=tree, server=server, sizes={**situation.sizes, **image_sizes}), notes


def verdict_changes(verdicts: Mapping[str, Mapping[str, Any]], on_hub: Mapping[str, str], sent: Set[str]) -> Verdicts:
    """What makes `verdicts` the only ones on the hub. It drops those of the `sent` pages itself."""
    changes: Verdicts = {}
    for path in sorted(verdicts.keys() | on_hub.keys()):
        content = protocol.encode(verdicts[path]) if path in verdicts else None
        if content and len(content) > protocol.MAX_VERDICT_BYTES:
            content = None
        wanted = protocol.digest(content) if content else None
        standing = None if path in sent else on_hub.get(path)
        if wanted != standing:
            changes[path] = verdicts[path] if content else None
    return changes


def links_to_send(vault: Publishable, files: Mapping[str, str]) -> dict[str, Any]:
    """The facts about links for a hub with these files, for as many pages as fit a request."""
    facts, fitting = vault.link_facts(files), {}
    size = len(protocol.encode(facts._replace(unpublished={})._asdict()))
    for path, digests in sorted(facts.unpublished.items()):
        size += len(protocol.encode({path: digests}))
        if size > protocol.MAX_LINK_FACTS_BYTES:
            break
        fitting[path] = digests
    return facts._replace(unpublished=fitting)._asdict()


def _image_problem(path: str, size: int) -> str | None:
    if size > protocol.MAX_IMAGE_BYTES:
        return f"is {size:,} bytes, over the limit of {protocol.MAX_IMAGE_BYTES:,}"
    return server_limits.name_problem(path)
