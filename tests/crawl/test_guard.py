import shutil
import socket
import ssl
import subprocess
import sys
import threading
from contextlib import suppress

import pytest

from benchmarks.outlet import item, redirect, rss
from phanloai.crawl.addresses import is_public
from phanloai.crawl.certificates import tls_context
from phanloai.crawl.client import Client
from phanloai.crawl.config import CrawlSettings, Source
from phanloai.crawl.failure import Failure
from phanloai.crawl.fetch import fetch_feed
from phanloai.crawl.urls import clean_url
from tests.crawl.conftest import PUBLIC

LOOPBACK_SPELLINGS = [
    *(
        "127.0.0.1",
        "127.0.0.1.",
        "127.1",
        "2130706433",
        "0x7f000001",
        "0x7F.0.0.1",
        "0177.0.0.01",
        "１２７。０。０。１",
    ),
    *("localhost", "LOCALHOST.", "inside.test", "[::ffff:127.0.0.1]", "[::ffff:7f00:1]", "[0:0:0:0:0:ffff:7f00:1]"),
]


def failure(client, url, **options):
    with pytest.raises(Failure) as caught:
        client.get(clean_url(url), 1000, **options)
    return caught.value


def cause(client, url, **options):
    return failure(client, url, **options).cause


@pytest.fixture
def inside(serve, dns):
    dns["inside.test"] = ["127.0.0.1"]
    outlet = serve()
    outlet.routes["/secret"] = "secret"
    return outlet


@pytest.fixture
def proxy(serve, monkeypatch):
    """It answers from its own routes, and forwards nothing."""
    outlet = serve()
    monkeypatch.setenv("http_proxy", outlet.url.replace("//", "//ten:m%40t@"))
    monkeypatch.setenv("HTTPS_PROXY", outlet.url.removeprefix("http://"))
    return outlet


def new_client():
    return Client(CrawlSettings(delay=0, retries=0, timeout=5))


def test_which_addresses_are_public():
    private = "10.1.2.3 172.16.0.9 192.168.1.9 169.254.7.7 100.64.0.9 0.0.0.0 224.0.0.9 240.0.0.9 192.0.0.99 198.18.0.9"
    private += (
        " :: ::1 fe80::9 fec0::9 fc00::9 ff0e::9 ::10.1.2.3 ::ffff:10.1.2.3 64:ff9b::a01:203 2002:a01:203:: 2001::9"
    )
    assert not [address for address in private.split() if is_public(address)]
    assert all(map(is_public, ["111.65.250.9", "2405:4800::9", "::ffff:111.65.250.9", "64:ff9b::6f41:fa09"]))


def test_no_spelling_of_a_private_address_is_reached_by_link_or_redirect(serve, client, inside):
    public = serve(PUBLIC)
    for host in LOOPBACK_SPELLINGS:
        url = f"http://{host}:{inside.port}/secret"
        public.routes["/away"] = redirect(url.encode().decode("latin-1"))
        assert cause(client, url) == "private address", host
        assert cause(client, public.url + "/away") == "private address", host
        assert cause(client, public.url + "/away", trusted=True) == "private address", host
    assert inside.connections == 0


def test_robots_txt_cannot_redirect_inside(serve, client, inside):
    public = serve(PUBLIC)
    public.routes.update({"/robots.txt": redirect(inside.url + "/secret"), "/a": "a"})
    assert client.get(public.url + "/a", 1000).body == b"a"
    assert inside.connections == 0


def test_a_name_that_turns_private_after_the_feed_is_refused(serve, client, inside, dns):
    public = serve(PUBLIC)
    public.routes["/feed"] = rss(item(f"http://bao.test:{inside.port}/secret", "Tin"))
    assert fetch_feed(client, Source(f"http://bao.test:{public.port}/feed"), None, None).local_host is None
    dns["bao.test"] = ["127.0.0.1"]
    assert cause(client, f"http://bao.test:{inside.port}/secret", trusted=True) == "private address"
    assert inside.connections == 0


def test_a_connection_goes_to_the_answer_that_was_checked(serve, client, dns):
    public = serve(PUBLIC)
    public.routes.update({"/robots.txt": "\n", "/a": "a"})
    dns["bao.test"] = (["127.0.0.1", PUBLIC], ["127.0.0.1"])
    assert client.get(f"http://bao.test:{public.port}/a", 1000).body == b"a"


def test_a_local_feed_reaches_its_own_host_and_no_other(serve, client, inside):
    other, public = serve("127.0.0.2"), serve(PUBLIC)
    inside.routes.update({"/other": redirect(other.url), "/out": redirect(public.url + "/back")})
    public.routes["/back"] = redirect(inside.url + "/secret")
    assert cause(client, inside.url + "/other", trusted=True) == "private address"
    assert cause(client, inside.url + "/out", trusted=True) == "private address"
    assert cause(client, inside.url + "/secret") == "private address"  # though a connection to it is open
    assert (other.connections, inside.hits("/secret")) == (0, 0)
    assert client.get(inside.url + "/secret", 1000, trusted=True).body == b"secret"


def test_a_public_feed_behind_a_local_address_is_not_trusted(serve, client, inside):
    public = serve(PUBLIC)
    inside.routes["/feed"], public.routes["/feed"] = redirect(public.url + "/feed"), rss()
    assert fetch_feed(client, Source(inside.url + "/feed"), None, None).local_host is None


@pytest.mark.parametrize(
    "target", ["file:///no/such/file", "ftp://bao.test/a", "javascript:void(0)", "http://a:b@bao.test/"]
)
def test_only_plain_http_and_https_are_followed(outlet, client, target):
    outlet.routes["/a"] = redirect(target)
    assert cause(client, outlet.url + "/a", trusted=True) == "bad link"


def test_a_proxy_is_used_and_never_asked_for_a_private_address(proxy, inside, dns):
    dns["both.test"] = [PUBLIC, "127.0.0.1"]
    proxy.routes["http://unknown-here.test/a"] = "a"
    client = new_client()
    assert client.get("http://unknown-here.test/a", 1000).body == b"a"
    assert proxy.requests[-1].headers["Proxy-Authorization"] == "Basic dGVuOm1AdA=="
    for host in [*LOOPBACK_SPELLINGS, "both.test", "intranet", "a.localhost"]:
        for scheme in ("http", "https"):
            url = f"{scheme}://{host}:{inside.port}/secret"
            proxy.routes["http://bao.test/away"] = redirect(url.encode().decode("latin-1"))
            assert cause(client, url) == cause(client, "http://bao.test/away") == "private address", url
    assert {request.headers["Host"] for request in proxy.requests} == {"bao.test", "unknown-here.test"}
    assert inside.connections == 0


def test_a_kept_alive_proxy_connection_is_checked_for_each_request(proxy, dns):
    proxy.routes["http://bao.test/a"] = "a"
    client = new_client()
    client.get("http://bao.test/a", 1000)
    dns["bao.test"] = ["127.0.0.1"]
    assert cause(client, "http://bao.test/a") == "private address"


def test_no_proxy_is_heeded(proxy, inside, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert new_client().get(inside.url + "/secret", 1000, trusted=True).body == b"secret"
    assert proxy.connections == 0


@pytest.mark.parametrize("value", ["http://ten:matkhau@proxy.test:port", "socks://proxy.test", "socks5://proxy.test"])
def test_an_unusable_proxy_fails_only_the_requests_that_need_it(serve, proxy, monkeypatch, value):
    monkeypatch.setitem(sys.modules, "socksio", None)
    monkeypatch.setenv("ALL_PROXY", value)
    public = serve(PUBLIC)
    public.routes["/a"], proxy.routes[public.url + "/a"] = "direct", "by proxy"
    assert new_client().get(public.url + "/a", 1000).body == b"by proxy"
    monkeypatch.delenv("http_proxy")
    failed = failure(new_client(), public.url + "/a")
    assert (failed.cause, failed.transient, public.connections) == ("bad proxy", True, 0)
    assert "ALL_PROXY" in str(failed) and "matkhau" not in str(failed)
    monkeypatch.setenv("no_proxy", PUBLIC)
    assert new_client().get(public.url + "/a", 1000).body == b"direct"


@pytest.fixture
def secure(serve, tmp_path, monkeypatch):
    if not shutil.which("openssl"):
        pytest.skip("needs openssl to make a certificate")
    pem = tmp_path / "bao.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=bao.test"
    names = ["-addext", "subjectAltName=DNS:bao.test"]
    subprocess.run([*make.split(), *names, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    tls_context.cache_clear()
    outlet = serve(PUBLIC, context)
    outlet.routes["/a"] = "a"
    yield outlet
    tls_context.cache_clear()


def test_https_checks_the_name_though_it_connects_by_address(secure, dns):
    dns["other.test"] = [PUBLIC]
    assert new_client().get(f"https://bao.test:{secure.port}/a", 1000).body == b"a"
    assert cause(new_client(), f"https://other.test:{secure.port}/a") == "bad certificate"


@pytest.mark.parametrize(("name", "advice"), [(None, "certificate in SSL_CERT_FILE"), ("absent.pem", "no readable")])
def test_an_unknown_issuer_is_named_with_the_fix(secure, monkeypatch, tmp_path, name, advice):
    monkeypatch.delenv("SSL_CERT_FILE")
    if name:
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / name))
    failed = failure(new_client(), f"https://bao.test:{secure.port}/a")
    assert (failed.cause, failed.transient) == ("bad certificate", True)
    assert "signed certificate" in str(failed) and advice in str(failed)


def test_https_through_a_proxy(secure, proxy, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks://proxy.test")
    monkeypatch.delenv("http_proxy")

    def pump(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)

    def tunnel(handler):
        with socket.create_connection((PUBLIC, secure.port)) as upstream:
            handler.answer(200, headers={"Content-Length": None})
            threading.Thread(target=pump, args=(upstream, handler.connection), daemon=True).start()
            pump(handler.connection, upstream)
            upstream.shutdown(socket.SHUT_RDWR)

    proxy.routes["bao.test:443"] = tunnel
    assert new_client().get("https://bao.test/a", 1000).body == b"a"
    assert cause(new_client(), "https://unknown-here.test/a") == "proxy refused"
