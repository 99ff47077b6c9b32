"""A wiki from a vault on disk."""

from collections.abc import Collection, Mapping

from vault.freshness.judge import Judge
from vault.freshness.verdict import Verdict
from vault.git.forge import forge_of
from vault.web.wiki import Wiki


def judged_wiki(judge: Judge, verdicts: Mapping[str, Verdict], withheld: Collection[str] = ()) -> Wiki:
    location, source = judge.location, judge.code.repository if judge.code else None
    forge = forge_of(source.setting("remote.origin.url")) if source else None
    name = (source.root if source else location.root).name
    return Wiki(name, judge.snapshot, judge.graph, verdicts, forge, location.prefix, withheld)
