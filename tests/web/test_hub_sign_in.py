"""Signing in to a hub and out of it."""

import http.client
import ssl
import subprocess
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from sync.hub.access import add_token, revoke
from tests.servers import ROUTE

SECRET_PAGE = "# Plans\n\n" + "Filler.\n\n" * 80 + "## Next year\n\nzebra\n"


@pytest.fixture
def project(hub):
    made = hub.project()
    made.post({"files": [{"path": "index.md", "content": "[[a b]]"}, {"path": "d/a b.md", "content": SECRET_PAGE}]})
    made.url, made.read_token = f"{hub.url}/p/{made.name}/", add_token(hub.store, made.name, "read")
    return made


def sign_in(tab, token):
    tab.get_by_label("Token").fill(token)
    with tab.expect_navigation():
        tab.keyboard.press("Enter")


def test_link_and_its_section_outlast_a_mistyped_token_and_another_projects(tab, hub, project):
    link = f"{project.url}d/a%20b.html?x=1#next-year"
    assert tab.goto(link).status == 401
    sign_in(tab, "wrong")
    expect(tab.get_by_role("alert")).to_contain_text("unknown or revoked")
    other = hub.project()
    sign_in(tab, other.token)
    expect(tab.get_by_role("alert")).to_contain_text(f"for the project {other.name}")
    assert "zebra" not in tab.content()
    sign_in(tab, project.read_token)
    expect(tab).to_have_url(link)
    expect(tab.get_by_role("heading", name="Next year")).to_be_in_viewport()
    assert tab.evaluate("document.cookie") == ""
    revoke(hub.store, project.read_token)
    assert tab.reload().status == 401


def test_after_sign_out_neither_back_nor_a_copied_cookie_shows_a_page(tab, hub, project):
    assert tab.goto(f"{hub.url}/login").status == 200
    sign_in(tab, project.token)
    tab.locator("article").get_by_role("link").click()
    expect(tab.locator("article")).to_contain_text("zebra")
    [cookie] = tab.context.cookies()
    copied = {"cookie": f"{cookie['name']}={cookie['value']}"}
    assert hub.request("GET", f"/p/{project.name}/", headers=copied).getheader("cache-control") == "no-store"
    assert hub.request("GET", ROUTE, cookie["value"]).status == 401

    with tab.expect_navigation():
        tab.get_by_role("button", name="Sign out").press("Enter")
    for _ in range(2):
        tab.go_back()
        expect(tab.get_by_label("Token")).to_be_visible()
        assert "zebra" not in tab.content()
    assert tab.context.cookies() == []
    assert hub.request("GET", f"/p/{project.name}/", headers=copied).status == 401


@pytest.mark.parametrize("wanted", ["//elsewhere.invalid/", "https://elsewhere.invalid/", "p/", "[", "\r\nx: y"])
def test_form_leads_only_into_the_project(hub, project, wanted):
    reply = hub.request("POST", "/login", body=urlencode({"token": project.token, "next": wanted}))
    assert (reply.status, reply.getheader("location")) == (303, f"./p/{project.name}/")
    assert "Secure" not in reply.getheader("set-cookie")


class _TlsProxy(BaseHTTPRequestHandler):
    """Does what the manual's nginx settings do."""

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        with closing(http.client.HTTPConnection("127.0.0.1", self.server.hub_port)) as connection:
            connection.request(self.command, self.path, body, {**self.headers, "X-Forwarded-Proto": "https"})
            reply = connection.getresponse()
            self.send_response_only(reply.status)
            for name, value in reply.getheaders():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.read())

    do_POST = do_GET


def test_cookie_is_secure_behind_a_tls_proxy(browser, hub, project, tmp_path):
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "key.pem"]
    command = ["openssl", "req", "-x509", *key, "-subj", "/CN=127.0.0.1", "-out", "cert.pem"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    with ThreadingHTTPServer(("127.0.0.1", 0), _TlsProxy) as proxy:
        proxy.socket = tls.wrap_socket(proxy.socket, server_side=True, do_handshake_on_connect=False)
        proxy.hub_port = hub.port
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        with closing(browser.new_context(ignore_https_errors=True)) as context:
            tab = context.new_page()
            tab.goto(f"https://127.0.0.1:{proxy.server_port}/p/{project.name}/d/a b.html")
            sign_in(tab, project.read_token)
            expect(tab.locator("article")).to_contain_text("zebra")
            [cookie] = context.cookies()
            assert (cookie["secure"], cookie["httpOnly"], cookie["sameSite"]) == (True, True, "Lax")
            with tab.expect_navigation():
                tab.get_by_role("button", name="Sign out").click()
            assert context.cookies() == []
        proxy.shutdown()
