"""The HTTP client, through real proxies and TLS on loopback. Only a proxy is ever given the name `wiki.invalid`."""

import base64
import os
import socket
import ssl
import subprocess

import pytest

from linkgraph.errors import GroundvaultError
from sync.address import normalize
from sync.client import Client
from sync.proxies import proxy_for
from sync.transport import HttpTransport
from tests.servers import PlainServer, ProxyServer

UPLOAD = {"files": [{"path": "a.md", "content": "text"}], "deletions": []}


def post(url):
    transport = HttpTransport(normalize(url, allow_http=True), "one", "groundvault/test", timeout=20)
    Client(transport, "origin", sleep=lambda seconds: None).post(UPLOAD)


def failure_of_post(url):
    with pytest.raises(GroundvaultError) as caught:
        post(url)
    return caught.value


@pytest.fixture(autouse=True)
def no_proxy_settings(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """A company's authority and a certificate from it. The authority states no key usage, which strict TLS refuses."""
    folder = tmp_path_factory.mktemp("certificates")

    def issue(name, *options):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", f"{name}.key"]
        command = ["openssl", "req", "-x509", *key, "-subj", f"/CN={name}", "-out", f"{name}.pem", *options]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    issue("root")
    issue("issuer", "-CA", "root.pem", "-CAkey", "root.key")
    issue(
        "server", "-CA", "issuer.pem", "-CAkey", "issuer.key", "-addext", "subjectAltName=DNS:wiki.invalid,IP:127.0.0.1"
    )
    (folder / "chain.pem").write_text((folder / "server.pem").read_text() + (folder / "issuer.pem").read_text())
    return folder


@pytest.fixture
def tls(certificates, monkeypatch):
    """What a server needs to show that certificate, which the client trusts."""
    monkeypatch.setenv("SSL_CERT_FILE", str(certificates / "root.pem"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificates / "chain.pem", certificates / "server.key")
    return context


@pytest.fixture
def secure(tls):
    server = PlainServer(tls)
    yield server
    server.shutdown()


@pytest.fixture
def start_proxy(monkeypatch):
    started = []

    def start(server, variable="ALL_PROXY", tls=None):
        proxy = ProxyServer(server.server_port, tls)
        started.append(proxy)
        monkeypatch.setenv(variable, proxy.url)
        return proxy

    yield start
    for proxy in started:
        proxy.shutdown()


@pytest.mark.parametrize("variable", ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"])
def test_sync_goes_through_a_tunnel_that_does_not_see_the_token(secure, start_proxy, variable):
    proxy = start_proxy(secure, variable)
    post("https://wiki.invalid")
    assert secure.pages == {"a.md": "text"}
    [head] = proxy.heads
    assert head.startswith("CONNECT wiki.invalid:443 ")
    assert "Bearer" not in head


def test_proxy_may_speak_tls_itself(secure, start_proxy, tls):
    start_proxy(secure, tls=tls)
    post("https://wiki.invalid")
    assert secure.pages == {"a.md": "text"}


def test_plain_http_is_forwarded(plain, start_proxy):
    start_proxy(plain, "http_proxy")
    post("http://wiki.invalid")
    assert plain.pages == {"a.md": "text"}


def test_login_goes_to_the_proxy_and_not_to_the_server(secure, start_proxy, monkeypatch):
    proxy = start_proxy(secure)
    monkeypatch.setenv("ALL_PROXY", proxy.url.replace("://", "://ann:p%40ss€@"))
    post("https://wiki.invalid")
    assert f"Basic {base64.b64encode('ann:p@ss€'.encode()).decode()}" in proxy.heads[0]
    assert "proxy-authorization" not in secure.headers[0]


@pytest.mark.parametrize("scheme", ["https", "http"])
@pytest.mark.parametrize(("status", "advice"), [(407, "ALL_PROXY"), (403, "NO_PROXY")])
def test_refusal_by_a_proxy_is_named_and_not_retried(secure, start_proxy, monkeypatch, scheme, status, advice):
    proxy = start_proxy(secure)
    monkeypatch.setenv("ALL_PROXY", proxy.url.replace("://", "://ann:hidden@"))
    proxy.refusals = [status] * 5
    failure = failure_of_post(f"{scheme}://wiki.invalid")
    assert f"the proxy {proxy.url}" in failure.message
    assert f"({status})" in failure.message
    assert advice in failure.hint
    assert "hidden" not in failure.message + failure.hint
    assert len(proxy.heads) == 1


def test_403_from_the_server_is_not_blamed_on_the_tunnel(secure, start_proxy):
    start_proxy(secure)
    secure.faults = [(403, {}, b"")]
    assert "does not let this token publish" in failure_of_post("https://wiki.invalid").message


def test_outage_behind_a_proxy_is_retried(secure, start_proxy):
    start_proxy(secure).refusals = [502, 503]
    post("https://wiki.invalid")
    assert secure.pages == {"a.md": "text"}


def test_proxy_that_is_down_is_named(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv("HTTPS_PROXY", address)
        message = failure_of_post("https://wiki.invalid").message
    assert f"through the proxy http://{address}: Connection refused" in message


def test_loopback_is_reached_directly(plain, start_proxy):
    proxy = start_proxy(plain)
    post(plain.url)
    assert plain.pages == {"a.md": "text"}
    assert proxy.heads == []


@pytest.mark.parametrize(
    "host", ["localhost", "localhost.", "hub.localhost", "127.0.0.2", "127.1", "0.0.0.0", "[::1]", "[::ffff:127.0.0.1]"]
)
def test_no_spelling_of_this_computer_gets_a_proxy(monkeypatch, host):
    monkeypatch.setenv("http_proxy", "http://proxy.invalid:3128")
    assert proxy_for(f"http://{host}:8470/") is None


@pytest.mark.parametrize(
    ("no_proxy", "host", "direct"),
    [
        ("192.0.2.0/24", "192.0.2.7", True),
        ("other.invalid, 192.0.2.1/24", "192.0.2.7:8470", True),
        ("192.0.2.0/30", "192.0.2.7", False),
        ("2001:db8::/32", "[2001:db8::5]", True),
        ("2001:db8::5", "[2001:db8::5]", True),
        ("2001:db8::/32", "192.0.2.7", False),
        ("0.0.0.0/0", "wiki.invalid", False),
        ("corp.invalid", "wiki.corp.invalid", True),
        (".corp.invalid", "wiki.corp.invalid", True),
        ("*.Corp.invalid", "wiki.corp.invalid", True),
        ("corp.invalid", "notcorp.invalid", False),
        ("wiki.invalid:443", "wiki.invalid", True),
        ("wiki.invalid:8443", "wiki.invalid", False),
        ("localhost,*", "wiki.invalid", True),
    ],
)
def test_no_proxy_takes_names_and_ranges(monkeypatch, no_proxy, host, direct):
    monkeypatch.setenv("HTTPS_PROXY", "http://proxy.invalid:3128")
    monkeypatch.setenv("NO_PROXY", no_proxy)
    assert (proxy_for(f"https://{host}/") is None) == direct


def test_variable_for_the_scheme_comes_before_all_proxy(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks5://proxy.invalid:1080")
    monkeypatch.setenv("https_proxy", "proxy.invalid:3128")
    assert proxy_for("https://wiki.invalid/").url == "http://proxy.invalid:3128"


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("socks5h://ann:hidden@proxy.invalid:1080", "names a socks5h:// proxy"),
        ("http://ann:hidden@proxy.invalid:port", "must look like"),
        ("http://ann:1/hidden@proxy.invalid:3128", "must look like"),
        ("http://ann:hidden@proxy invalid:3128", "must look like"),
        ("http://", "must look like"),
    ],
)
def test_proxy_that_cannot_be_used_is_refused_without_its_password(monkeypatch, setting, words):
    monkeypatch.setenv("ALL_PROXY", setting)
    with pytest.raises(GroundvaultError, match=f"ALL_PROXY {words}") as caught:
        proxy_for("https://wiki.invalid/")
    assert "hidden" not in caught.value.message


@pytest.mark.parametrize("trusted", ["root.pem", "issuer.pem"])
def test_company_authority_is_trusted(secure, certificates, monkeypatch, trusted):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificates / trusted))
    post(f"https://127.0.0.1:{secure.server_port}")
    assert secure.pages == {"a.md": "text"}


def test_unknown_authority_is_refused(secure, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "is not trusted" in failure_of_post(f"https://127.0.0.1:{secure.server_port}").message
    assert secure.posts == []


def test_certificate_for_another_name_is_refused(secure, start_proxy):
    start_proxy(secure)
    assert "the certificate of https://other.invalid" in failure_of_post("https://other.invalid").message
    assert secure.posts == []


def test_untrusted_proxy_is_named(secure, start_proxy, tls, monkeypatch):
    proxy = start_proxy(secure, tls=tls)
    monkeypatch.delenv("SSL_CERT_FILE")
    assert f"the certificate of the proxy {proxy.url}" in failure_of_post("https://wiki.invalid").message


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_token_follows_no_redirect(plain, start_proxy, status):
    proxy = start_proxy(plain)
    plain.faults = [(status, {"location": "http://wiki.invalid/elsewhere"}, b"")]
    assert "never follows a redirect" in failure_of_post("http://wiki.invalid").message
    assert len(proxy.heads) == 1


def test_408_is_retried(plain):
    plain.faults = [(408, {}, b"")]
    post(plain.url)
    assert plain.pages == {"a.md": "text"}


def test_reply_that_is_cut_short_is_retried(plain):
    plain.faults = [(200, {"content-length": 100}, b"{")]
    post(plain.url)
    assert len(plain.posts) == 2


def test_reply_past_the_limit_is_a_failure(plain, monkeypatch):
    monkeypatch.setattr("sync.transport.MAX_REPLY_BYTES", 10)
    plain.faults = [(200, {}, b"x" * 11)] * 5
    assert "too long" in failure_of_post(plain.url).message


def test_requests_of_one_sync_share_a_connection(hub, monkeypatch):
    opened, connect = [], socket.socket.connect
    monkeypatch.setattr(socket.socket, "connect", lambda self, address: opened.append(connect(self, address)))
    client = Client(HttpTransport(normalize(hub.url), hub.project().token, "groundvault/test"), "origin")
    assert client.listing(client.listing().state.tag) is True
    assert client.post(UPLOAD) == {"revision": 1}
    assert len(opened) == 1
