import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import FIXTURES, Folder

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)


@pytest.fixture
def tab(browser):
    """A request to any other host is stopped, and fails the test, as do a dialog and an error in a script."""
    context, trouble = browser.new_context(viewport={"width": 1300, "height": 800}), []
    context.route(
        lambda url: urlsplit(url).hostname not in ("127.0.0.1", None),
        lambda route: (trouble.append(route.request.url), route.abort()),
    )
    page = context.new_page()
    page.on("dialog", lambda dialog: (trouble.append(f"script ran: {dialog.message}"), dialog.dismiss()))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    yield page
    context.close()
    assert trouble == []


@pytest.fixture
def shop(tmp_path):
    """The fixture's wiki, after a change to the bulk discount."""
    shutil.copytree(FIXTURES / "shop", tmp_path / "shop")
    repo = Folder(tmp_path / "shop")
    repo.git("init", "-q")
    repo.start_commit = repo.commit()
    repo.commit(
        {"shop/pricing.py": repo.read("shop/pricing.py").replace("copies >= 5", "copies >= 3")}, "Discount from three"
    )
    return repo


@contextmanager
def served(vault):
    process = vault.start("serve", "--port", "0")
    try:
        yield process.stdout.readline().split()[-1] + "/"
    finally:
        process.kill()


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def exported(vault, folder):
    """On a plain file server, which sends no headers of ours, under a base path."""
    vault.vault("export", folder / "site/some/base", expect=None)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder / "site"))
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/some/base/"
    finally:
        server.shutdown()


@contextmanager
def on_hub(vault, hub):
    project = hub.project()
    vault.vault("sync", env=project.env, expect=None)
    hub.store.set_public(project.name, True)
    yield f"{hub.url}/p/{project.name}/"


@pytest.fixture(params=["serve", "export", "hub"])
def reader(request, tmp_path):
    """Gives a vault's URL, in each of the three ways."""
    if request.param == "hub":
        return partial(on_hub, hub=request.getfixturevalue("hub"))
    return served if request.param == "serve" else partial(exported, folder=tmp_path)
