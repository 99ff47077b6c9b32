"""Prompts: a file for each step, filled in with what the tool already knows."""

import re
from collections.abc import Iterable
from pathlib import Path
from string import Template

from linkgraph.conventions import DOCS, INDEX, is_topic
from linkgraph.errors import GroundvaultError
from linkgraph.links.graph import LinkGraph
from linkgraph.links.resolve import Resolver
from linkgraph.page import decode
from vault.freshness.judge import Judge
from vault.runs.survey.source_map import source_map
from vault.runs.workbench import Workbench

PROMPTS_SETTING = "groundvault.prompts"
MAX_PART_CHARS = 40_000
# Fixed, because an agent takes a prompt that starts with a slash for a command.
_OPENING = "This is one step of a groundvault run.\n\n"


def fill(bench: Workbench, name: str, values: dict[str, str]) -> str:
    """The user's own file of that name takes the place of ours."""
    own = bench.drafts.repository.setting(PROMPTS_SETTING, "path")
    folders = [bench.drafts.repository.root / own] if own else []
    if folders and not folders[0].is_dir():
        raise GroundvaultError(f"{PROMPTS_SETTING} is {own}, which is no folder", "correct it with `git config`")

    def text(part: str) -> str:
        file = next(
            file
            for folder in [*folders, Path(__file__).with_name("prompts")]
            if (file := folder / f"{part}.md").is_file()
        )
        return Template(decode(file.read_bytes())).safe_substitute(values)

    values = {"commit": bench.run.commit[:7], **values}
    values |= {"rules": text("rules").strip(), "conventions": text("conventions").strip()}
    return _OPENING + text(name)


def quoted(text: str, limit: int = MAX_PART_CHARS) -> str:
    """In a fence that nothing inside can close. A cut is said."""
    if not text.strip():
        return "(none)"
    cut = f"\n(Cut off after {limit:,} of {len(text):,} characters. Read the files for the rest.)" * (len(text) > limit)
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text[:limit])))
    return f"{fence}\n{text[:limit].rstrip()}\n{fence}{cut}"


def page_values(bench: Workbench, path: str) -> dict[str, str]:
    judge, evidence = bench.judge(), []
    exists = path in judge.graph.paths
    verdict = judge.verdicts([path], commits=True, diff=True)[path] if exists else None
    for item in verdict.evidence if verdict else ():
        evidence.append(f"[{item.status}] " + f"line {item.line}, {item.section}: " * bool(item.line) + item.reason)
        evidence += [f"  commit {commit.id[:7]} {commit.subject}" for commit in item.commits]
    diffs = (
        {item.diff: item.file for item in verdict.evidence if item.diff and item.file in bench.readable}
        if verdict
        else {}
    )
    cited = [file for item in verdict.citations for file in judge.source.matches(item.path)] if verdict else []
    entry = _index_entry(judge, path)
    named = [file for file in re.findall(r"`([^`\n]+)`", entry) for file in judge.source.matches(file.rstrip("/"))]
    return {
        "page": path,
        "task": "Bring it up to date." if exists else "It does not exist yet. Write it.",
        "entry": quoted(entry),
        "evidence": quoted("\n".join(evidence), 10_000),
        "diff": quoted("".join(f"--- {file}\n{diff}" for diff, file in diffs.items())),
        "tree": quoted(
            source_map(
                judge, [file for file in dict.fromkeys(cited + named) if file in bench.readable] or list(bench.readable)
            ),
            15_000,
        ),
        "anchors": quoted("\n".join(_anchors_into(judge.graph, path))),
        "index": quoted_page(judge, INDEX),
    }


def docs_values(bench: Workbench, chapters: Iterable[str], may_add: bool) -> dict[str, str]:
    judge = bench.judge()
    existing = [path for path in judge.graph.pages if path.startswith(DOCS)]
    verdicts = judge.verdicts(list(chapters))
    due = [f"{path}: " + "; ".join(item.reason for item in verdict.evidence) for path, verdict in verdicts.items()]
    return {
        "index": quoted_page(judge, INDEX),
        "chapters": quoted("\n".join(existing)),
        "due": quoted("\n".join(due)),
        "written": quoted("\n".join(filter(is_topic, bench.run.written))),
        "scope": "Add any chapter that is missing." if may_add else "Add no chapter.",
    }


def quoted_page(judge: Judge, path: str) -> str:
    return quoted(decode(judge.workspace.snapshot.read(path)) if path in judge.graph.paths else "")


def _pointing_at(graph: LinkGraph, source: str, path: str) -> list[tuple[int, str | None]]:
    """The line and anchor of each link that reaches this page, or will once it is written."""
    resolver = Resolver({*graph.paths, path})
    links = graph.page(source).links
    return [(link.line, link.anchor) for link in links if link.target and resolver.resolve(source, link.target) == path]


def _index_entry(judge: Judge, path: str) -> str:
    if INDEX not in judge.graph.paths:
        return ""
    lines = decode(judge.workspace.snapshot.read(INDEX)).split("\n")
    return "\n".join(dict.fromkeys(lines[line - 1] for line, _ in _pointing_at(judge.graph, INDEX, path)))


def _anchors_into(graph: LinkGraph, path: str) -> list[str]:
    return sorted(
        {anchor for source in graph.linkers([path]) for _, anchor in _pointing_at(graph, source, path) if anchor}
    )
