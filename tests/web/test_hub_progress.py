"""What a hub's reader sees of a run."""

import pytest
from playwright.sync_api import expect

from tests.runs.conftest import Project
from tests.servers import RunningHub
from tests.support import eventually
from vault.web.hub.run_notice import run_notice

SLOW = {"modules/m0.md": [{"wait": "go"}]}


def test_first_sweep_reground_and_watch_show_on_the_embedded_hub(tab, tmp_path, warm):
    project = Project(tmp_path, 1, folder_at=warm.folder)
    project.env["XDG_DATA_HOME"] = str(tmp_path / "data")
    progress, published = tab.locator(".progress"), tab.locator(".published")

    def run_slowly(mode, *command):
        (tmp_path / "go").unlink(missing_ok=True)
        project.agent(do=SLOW)
        with project.start(*command) as process:
            try:
                if tab.url == "about:blank":
                    [made] = eventually(hub.store.projects)
                    hub.store.set_public(made.name, True)
                    tab.goto(f"{hub.url}/p/{made.name}/")
                    expect(tab.locator("main")).to_contain_text("There are no pages yet")
                expect(progress).to_have_text(f"A {mode} is running: writing modules/m0.md (0 of 1 page done)")
            finally:
                project.release()
            assert process.wait() == 0, process.stdout.read()
        expect(progress).to_contain_text(f"The {mode} has ended: complete, with 1 page")

    with RunningHub(tmp_path, str(tmp_path / "data/groundvault/hub.db")) as hub:
        run_slowly("sweep", "sweep", "--sync")
        tab.locator(".tree").get_by_role("link", name="m0").click()
        for value, command in enumerate([("reground", "--sync"), ("watch", "--once")], 2):
            project.change("m0", value)
            run_slowly("reground", *command)
            published.get_by_role("link", name="Reload").click()
            expect(tab.locator("article")).to_contain_text(f"gives {value}")
            expect(published).to_be_hidden()


@pytest.mark.parametrize(
    ("done", "age", "notice"),
    [
        (False, 30, "A sweep is running: paused"),
        (False, 31, "A sweep has stopped reporting. It may have been killed, or have lost its connection."),
        (True, 3_600, "The sweep has ended: paused"),
        (True, 3_601, None),
    ],
)
def test_notice_outlasts_its_run_for_an_hour(done, age, notice):
    assert run_notice({"mode": "sweep", "activity": "paused", "done": done}, age) == notice
