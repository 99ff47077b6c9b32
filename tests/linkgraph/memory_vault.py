"""Vaults that exist only in memory, for tests of the rules."""

from linkgraph.findings import run_rules
from linkgraph.links.graph import LinkGraph
from linkgraph.markdown.read_page import parse_page
from linkgraph.rules.scope import Past, Scope, State
from vault.lint.all_rules import ALL_RULES


def graph_of(files):
    contents = {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
    return LinkGraph(contents, lambda path: parse_page(path, contents[path]))


def state_of(files):
    """Paths that start with `../` are the code repository's, which has the vault as a folder."""
    pages = {path: text for path, text in files.items() if not path.startswith("../")}
    sources = [path.removeprefix("../") for path in files if path not in pages]

    def exists(path):
        if path.startswith("../../"):
            return None
        return any(f"{known}/".startswith(f"{path}/") for known in files)

    return State(graph_of(pages), exists, lambda: sources)


def findings(rule, files, before=None, renames=None, levels=None, **options):
    """What one rule finds with the `wiki` preset. `before` is the vault before the change."""
    state = state_of(files)
    past = None if before is None else Past(state_of(before), renames or {})
    scope = Scope(state, state.graph.paths, lambda: past, **options)
    rules = [known for known in ALL_RULES if known.name == rule]
    assert rules, f"there is no rule {rule}"
    return run_rules(rules, "wiki", levels or {}, scope, lambda path: True)


def said(rule, files, **options):
    """The same findings, each as a line."""
    return [
        f"{item.path}:{item.line}:{item.column} {item.severity} {item.message}; {item.hint}"
        for item in findings(rule, files, **options)
    ]
