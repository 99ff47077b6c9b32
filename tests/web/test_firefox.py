"""The reader's scripts in a second browser. Playwright needs a build of its own, so this speaks Marionette."""

import json
import shutil
import socket
import subprocess

import pytest

from tests.support import eventually
from tests.web.conftest import served

PROGRAM = shutil.which("firefox") or shutil.which("firefox-esr")
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "focusmanager.testmode": True}
ENTER = "\ue007"

pytestmark = pytest.mark.skipif(PROGRAM is None, reason="Firefox is not on PATH")


class Firefox:
    """Each message of Marionette, Firefox's own remote control, is its length, a colon and some JSON."""

    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self._ask("NewSession")

    def open(self, url):
        self._ask("Navigate", url=url)

    def type(self, keys):
        presses = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self._ask("PerformActions", actions=[{"type": "key", "id": "keys", "actions": presses}])

    def wait_for(self, selector, question="found"):
        """Until an element is there, and a question in JavaScript about it, as `found`, has a true answer."""
        script = f"const found = document.querySelector(arguments[0]); return Boolean(found && {question})"
        eventually(lambda: self._ask("ExecuteScript", script=script, args=[selector])["value"])

    def _ask(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        _, _, error, answer = self._receive()
        assert error is None, error
        return answer

    def _receive(self):
        length = b""
        while (digit := self._stream.read(1)).isdigit():
            length += digit
        return json.loads(self._stream.read(int(length)))


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    profile = tmp_path_factory.mktemp("firefox")
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    port_file = profile / "MarionetteActivePort"
    with subprocess.Popen([PROGRAM, "--headless", "--marionette", "--no-remote", "--profile", profile]) as process:
        try:
            port = eventually(lambda: port_file.exists() and port_file.read_text().strip())
            with socket.create_connection(("127.0.0.1", int(port)), 60) as link, link.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()


def read(firefox, url):
    firefox.open(url + "docs/01-architecture.html")
    firefox.wait_for(".diagram img", "found.naturalWidth > 50")
    firefox.type("/shipping fee" + ENTER)
    firefox.wait_for("h2:target", "found.textContent === 'Shipping'")
    firefox.wait_for("#bulk-discount + p", "getComputedStyle(found).borderLeftWidth === '3px'")
    firefox.open(url + "_/graph.html")
    firefox.wait_for(".graph[data-settled]")


def test_local_reader_draws_searches_and_follows_an_edit(firefox, shop):
    with served(shop) as url:
        read(firefox, url)
        firefox.open(url + "modules/cart.html")
        shop.write({"wiki/modules/cart.md": shop.read("wiki/modules/cart.md") + "\n$x^2$\n"})
        firefox.wait_for("article math msup")


def test_export_draws_and_searches_from_disk(firefox, shop, tmp_path):
    shop.vault("export", tmp_path / "site")
    read(firefox, (tmp_path / "site").as_uri() + "/")
