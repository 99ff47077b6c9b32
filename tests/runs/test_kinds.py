"""A kind of run that the product does not have, driven through the library with no command line."""

from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from linkgraph.errors import GroundvaultError
from vault.git.repository import find_repository
from vault.runs.kinds import catalog
from vault.runs.kinds.interface import Phase, RunKind, RunRequest, Work
from vault.runs.lifecycle import RunOptions, resume_run, start_run
from vault.runs.record.journal import Journal
from vault.runs.steps.agent_pool import Budget
from vault.runs.steps.page_step import page_steps
from vault.workspace.location import location_at


class Rewrite(RunKind):
    name = "rewrite"
    coverage = "pages"

    def find_work(self, bench, request, judge, verdicts):
        return Work(["modules/m0.md", "modules/m1.md"])

    def phases(self, bench):
        yield Phase("pages", page_steps(bench))


class Failing(Rewrite):
    def phases(self, bench):
        yield from super().phases(bench)
        raise GroundvaultError("no luck")


@pytest.fixture
def options(project, monkeypatch):
    for name, value in project.env.items():
        monkeypatch.setenv(name, value)
    display = SimpleNamespace(note=lambda line: None, following=lambda progress: nullcontext())
    return lambda steps=None: RunOptions({"jobs": 1}, Budget(steps=steps), display)


def test_new_kind_needs_only_its_class_and_a_line_in_the_catalog(project, options, monkeypatch):
    location, log = location_at(project.wiki.path), project.wiki.read("log.md")
    stopped = start_run(location, RunRequest(Rewrite(), find_repository(project.code.path)), options(steps=1))
    with pytest.raises(GroundvaultError, match="which this version does not know"):
        resume_run(location, stopped.id, options())
    monkeypatch.setattr(catalog, "KINDS", (*catalog.KINDS, Rewrite()))
    assert resume_run(location, stopped.id, options()).state == "complete"
    assert project.started() == ["modules/m0.md", "modules/m1.md"]
    assert "gives 1" in project.wiki.read("modules/m1.md")
    assert project.wiki.read("log.md") == log


def test_run_that_meets_an_error_shows_as_interrupted_though_its_process_lives(project, options):
    location = location_at(project.wiki.path)
    with pytest.raises(GroundvaultError, match="no luck"):
        start_run(location, RunRequest(Failing(), find_repository(project.code.path)), options())
    run = Journal(location).newest()
    assert run.state == "interrupted"
    assert run.finished_pages == ["modules/m0.md", "modules/m1.md"]
