"""A hub shows no verdict as current that is not, and follows no link to a page that it does not have."""

import uuid

import pytest
from playwright.sync_api import expect

from tests.support import page
from tests.sync.test_released_hub import IMAGE
from tests.web.test_site import SECRET

CODE = "def work():\n    return 1\n"
ABOUT = page("Work", "`work` gives 1.", ["app.py"])


@pytest.fixture
def repo(repo, warm):
    return warm.folder(repo.path)


@pytest.fixture
def project(repo, hub):
    made = hub.project()
    hub.store.set_public(made.name, True)
    made.url = f"{hub.url}/p/{made.name}"
    made.commit = repo.commit({"app.py": CODE, "wiki/.vault.toml": "", "wiki/index.md": "# Home", "wiki/a.md": ABOUT})
    repo.vault("sync", env=made.env)
    return made


def status(tab, url):
    tab.goto(url)
    return tab.locator(".verdict").first.get_attribute("data-status")


def test_held_page_whose_code_goes_is_unknown(tab, repo, project):
    assert status(tab, f"{project.url}/a.html") == "fresh"
    expect(tab.locator(".as-of")).to_contain_text(f"with the code at {project.commit[:7]}")
    repo.commit({"wiki/a.md": ABOUT + SECRET, "app.py": None})
    repo.vault("sync", env=project.env, expect=1)
    assert status(tab, f"{project.url}/a.html") == "unknown"
    expect(tab.locator(".verdict")).to_contain_text("held back")
    assert status(tab, f"{project.url}@1/a.html") == "fresh"
    expect(tab.locator(".as-of")).to_contain_text("The code may have changed since")


def test_restored_page_is_unknown_and_the_sync_that_undoes_it_says_so(tab, repo, project):
    repo.commit({"app.py": CODE.replace("1", "2"), "wiki/a.md": ABOUT.replace("1", "2")})
    repo.vault("sync", env=project.env)
    assert "next sync" in repo.vault("hub", "restore", project.name, "1", env=project.env).stderr
    assert status(tab, f"{project.url}/a.html") == "unknown"
    assert "revision 1 was restored" in repo.vault("sync", env=project.env).stderr
    assert status(tab, f"{project.url}/a.html") == "fresh"
    repo.commit({"wiki/b.md": "# B"})
    assert "restored" not in repo.vault("sync", env=project.env).stderr


def test_verdict_is_only_as_new_as_the_last_sync_that_answered_for_it(tab, repo, project):
    later = repo.commit({"other.py": ""})
    repo.vault("sync", env=project.env)
    batch = {"id": uuid.uuid4().hex, "base": project.hub.store.head(project.name).tag, "part": 1, "of": 1}
    assert project.post({"batch": batch, "commit": {"id": "a" * 40, "time": 1}}).status == 200  # as release 0bc8fa9
    assert status(tab, f"{project.url}/a.html") == "fresh"
    expect(tab.locator(".as-of")).to_contain_text(later[:7])
    project.post({"groundedAtSha": "b" * 40})  # a plain client, whose code has moved on
    assert status(tab, f"{project.url}/a.html") == "unknown"


def test_link_to_what_is_not_published_says_so_and_falls_to_no_namesake(tab, repo, project):
    links = '---\nsee: "[[roadmap]]"\n---\n# Home\n\n[[roadmap#Q1]] [[spec.pdf]] [plan](roadmap.md) [[unwritten]]\n\n| a |\n|---|\n| [[roadmap]] |\n'
    private = "---\npublish: false\n---\n"
    repo.commit({"wiki/index.md": links, "wiki/archive/roadmap.md": "# Old", "wiki/roadmap.md": private, "wiki/spec.pdf": "%PDF"})  # fmt: skip
    repo.vault("sync", env=project.env)
    tab.goto(f"{project.url}/")
    shown = tab.get_by_title("Not published here").all_text_contents()
    assert shown == ["roadmap", "roadmap#Q1", "spec.pdf", "plan", "roadmap"]
    expect(tab.get_by_title("Not written yet")).to_have_text("unwritten")
    tab.goto(f"{project.url}/archive/roadmap.html")
    assert tab.locator(".backlinks").count() == 0
    store = project.hub.store
    assert "roadmap" not in str(store.link_facts(project.name, store.head(project.name)))

    repo.commit({"wiki/roadmap.md": "# New"})
    repo.vault("sync", env=project.env)
    tab.goto(f"{project.url}/")
    tab.get_by_role("link", name="plan").click()
    expect(tab.locator("h1")).to_have_text("New")


def test_wiki_written_for_github_keeps_its_links_and_images(tab, repo, project):
    text = '[near](a.md) [far](/wiki/a.md) <a href="../plan.md">plan</a> <img src="one.gif"> ![two][ref]\n\n[ref]: two.gif\n'
    files = {"d/b.md": text, "d/a.md": "# Near", "d/one.gif": IMAGE, "d/two.gif": IMAGE, "plan.md": "---\npublish: false\n---\n"}  # fmt: skip
    repo.commit({f"wiki/{path}": content for path, content in files.items()})
    repo.vault("sync", env=project.env)
    tab.goto(f"{project.url}/d/b.html")
    links = tab.locator("article a[href]").evaluate_all("links => links.map(link => link.href)")
    assert links == [f"{project.url}/d/a.html", f"{project.url}/a.html"]
    expect(tab.get_by_title("Not published here")).to_have_text("plan")
    assert tab.locator("article img").evaluate_all("images => images.map(image => image.naturalWidth)") == [1, 1]


_CONTRAST = """node => {
  const paint = document.createElement("canvas").getContext("2d");
  const light = (...colours) => {
    for (const colour of colours) { paint.fillStyle = colour; paint.fillRect(0, 0, 1, 1); }
    const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data].map(v => v / 255 <= 0.04045 ? v / 255 / 12.92 : ((v / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const [page, box] = [document.body, node.closest(".verdict")].map(each => getComputedStyle(each).backgroundColor);
  const ratio = light(page, box) / light(getComputedStyle(node).color);
  return Math.max(ratio, 1 / ratio);
}"""


def test_every_status_can_be_read_in_light_and_dark(tab, project):
    tab.goto(f"{project.url}/a.html")
    for theme in ("light", "dark"):
        tab.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        for name in ("broken", "stale", "touched", "unknown", "fresh"):
            tab.locator(".verdict").evaluate("(box, name) => box.dataset.status = name", name)
            assert tab.locator(".verdict strong").first.evaluate(_CONTRAST) >= 4.5, (theme, name)
