"""A wiki from a vault on disk."""

from collections.abc import Collection, Mapping

from vault.freshness.verdict import Verdict
from vault.git.forge import forge_of
from vault.web.wiki import Wiki
from vault.workspace.workspace import Workspace


def judged_wiki(workspace: Workspace, verdicts: Mapping[str, Verdict], withheld: Collection[str] = ()) -> Wiki:
    location, source = workspace.location, workspace.source_repository
    forge = forge_of(source.setting("remote.origin.url")) if source else None
    name = (source.root if source else location.root).name
    return Wiki(name, workspace.snapshot, workspace.graph, verdicts, forge, location.prefix, withheld)
