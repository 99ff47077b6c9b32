"""Each row of the table in docs/agents.md, with real processes. Billing and the model are in tests/agent/."""

import json
import os
import time
from collections import Counter

import psutil
import pytest

from tests.support import eventually

WAIT = [{"wait": "go"}]
PAGES = ["modules/m0.md", "modules/m1.md", "modules/m2.md"]


def living(project):
    pids = [call["pid"] for call in project.calls()] + list(
        map(int, (project.folder / "agent.children").read_text().split())
    )
    return [
        process
        for process in psutil.process_iter(["status"])
        if process.pid in pids and process.info["status"] != "zombie"
    ]


def waiting(project, agents):
    file = project.folder / "agent.children"
    eventually(lambda: file.exists() and len(file.read_text().split()) == agents)


def test_kill_9_in_a_20_page_sweep_then_resume_repeats_no_finished_step(make):
    project = make(20)
    cut_off = [f"modules/m{number}.md" for number in (10, 11, 12)]
    project.agent(do=dict.fromkeys(cut_off, WAIT))
    sweep = project.start("sweep")
    waiting(project, 3)
    sweep.kill()
    sweep.wait()
    eventually(lambda: not living(project))  # no agent outlives the tool, nor anything that it started
    eventually(lambda: not list(project.folder.glob("cache/**/prompt")))  # nor the folder that may hold its key
    assert project.newest()["state"] == "interrupted"
    [journal] = project.wiki.path.glob(".git/groundvault/*/runs/*.json")
    recorded = json.loads(journal.read_text())
    journal.write_text(json.dumps({**recorded, "process": [os.getpid(), recorded["process"][1]]}))
    assert project.newest()["state"] == "interrupted"  # though its pid is now another's
    project.wiki.git("gc", "-q", "--prune=now")
    project.release()
    assert project.json("runs", "resume", recorded["id"])["state"] == "complete"
    assert {name for name, starts in Counter(project.started()).items() if starts > 1} == set(cut_off)
    project.assert_true_and_whole()


@pytest.mark.parametrize(("option", "word"), [("--idle-timeout", "silent"), ("--step-timeout", "took over")])
def test_watchdog_ends_an_agent_that_hangs_with_its_processes(swept, option, word):
    swept.change("m0")
    swept.agent(do={PAGES[0]: [{"wait": "never"}, {}]})
    assert word in swept.vault("reground", option, "3").stderr
    assert not living(swept)
    assert swept.started().count(PAGES[0]) == 2


@pytest.mark.parametrize(
    ("request_", "state", "kept"), [("pause", "paused", PAGES[:2]), ("stop", "stopped", PAGES[:1])]
)
def test_pause_lets_steps_end_and_stop_ends_them_and_a_second_sweep_is_not_stacked(project, request_, state, kept):
    project.agent(do={PAGES[1]: WAIT})
    sweep = project.start("sweep", "--jobs", "1")
    waiting(project, 1)
    assert f"process {sweep.pid}" in project.vault("sweep", expect=1).stderr
    project.vault("runs", request_, project.newest()["id"])
    project.release()
    assert sweep.wait() == 1
    assert not living(project)
    assert project.newest()["state"] == state
    assert [path for path in PAGES if path in project.wiki.pages()] == kept
    project.vault("runs", "resume")
    assert project.started().count(PAGES[0]) == 1
    project.assert_true_and_whole()


def test_step_that_keeps_failing_gets_three_tries_and_no_more_until_asked(swept):
    swept.change("m0")
    swept.agent(do={PAGES[0]: [{"exit": 3}] * 3 + [{}]})
    env = {"XDG_DATA_HOME": str(swept.folder / "data")}
    said = swept.vault("watch", "--once", expect=1, env=env)
    assert (said.stdout + said.stderr).count(f"failed: {PAGES[0]}: exit code 3") == 1
    swept.vault("watch", "--once", env=env)
    swept.change("m1")
    swept.vault("watch", "--once", env=env)
    assert swept.started().count(PAGES[0]) == 3
    assert swept.started().count(PAGES[1]) == 1
    swept.vault("reground", "HEAD~2..HEAD")
    swept.assert_true_and_whole()


def test_service_that_is_down_passes_to_the_fallback_agent_or_pauses_the_run(project):
    project.agent(do={"survey": [{"exit": 75}]})
    paused = project.json("sweep", expect=1)
    assert paused["state"] == "paused"
    assert "is not available" in paused["reason"]
    assert project.json("runs", "resume", "--fallback-agent", project.agent("spare"))["state"] == "complete"
    assert project.started() == ["survey"] * 2
    assert len(project.started("spare")) == 5


def test_watch_does_not_count_a_change_as_covered_while_the_account_is_empty(swept):
    swept.change("m0")
    swept.agent(do={PAGES[0]: [{"refused": [400, "Credit balance is too low"]}, {}]})
    env = {"XDG_DATA_HOME": str(swept.folder / "data")}
    assert "is out of credit" in swept.vault("watch", "--once", expect=1, env=env).stdout
    assert swept.started() == [PAGES[0]]
    swept.vault("watch", "--once", env=env)
    assert "gives 2" in swept.wiki.read(PAGES[0])


def test_wrong_model_starts_no_fallback_and_is_not_retried_until_the_settings_change(swept):
    swept.change("m0")
    swept.agent(do={PAGES[0]: [{"refused": [404, "There's an issue with the selected model"]}, {}]})
    env = {"XDG_DATA_HOME": str(swept.folder / "data"), "GROUNDVAULT_FALLBACK_AGENT": swept.agent("spare")}
    swept.vault("watch", "--once", "--model", "typo", expect=1, env=env)
    assert "cannot use that model" in swept.vault("watch", "--once", "--model", "typo", expect=2, env=env).stderr
    assert swept.started() == [PAGES[0]]
    assert swept.started("spare") == []
    swept.vault("watch", "--once", env=env)
    assert "gives 2" in swept.wiki.read(PAGES[0])


def test_limits_stop_the_run_resumably_and_a_dry_run_starts_no_agent(project):
    project.agent(do={page: [{"cost": 0.6}] for page in PAGES})
    assert project.json("sweep", "--max-steps", "1", expect=1)["state"] == "stopped"
    assert project.json("sweep", "--dry-run")["pages"] == PAGES
    assert project.started() == ["survey"]
    stopped = project.json("runs", "resume", "--max-cost", "1", "--jobs", "1", expect=1)
    assert (stopped["state"], stopped["pages"], stopped["cost"]) == ("stopped", PAGES[:2], 1.2)
    assert project.json("runs", "resume")["state"] == "complete"


def test_old_snapshots_and_drafts_are_removed_but_one_that_awaits_review_is_kept(swept):
    first = swept.newest()["id"]
    swept.change("m0")
    second = swept.json("reground")["run"]
    swept.change("m1")
    waits = swept.json("reground", "--draft")["run"]
    long_ago = time.time() - 40 * 86_400
    for number, name in enumerate((first, second, waits)):
        [journal] = swept.wiki.path.glob(f".git/groundvault/*/runs/{name}.json")
        journal.write_text(json.dumps({**json.loads(journal.read_text()), "started": long_ago + number}))
    leftover = swept.folder / "cache/groundvault/runs/old"
    leftover.mkdir()
    os.utime(leftover, (long_ago, long_ago))
    swept.change("m2")
    swept.json("reground")
    assert not list(leftover.parent.iterdir())
    refs = swept.wiki.git("for-each-ref", "refs/vault/runs")
    assert first not in refs
    assert second not in refs
    assert waits in refs
    assert "gives 1" in swept.wiki.read(PAGES[1])
    swept.vault("runs", "accept")
    swept.assert_true_and_whole()
