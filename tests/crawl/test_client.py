import gzip
import random
import threading
import time
import zlib
from email.utils import formatdate
from itertools import pairwise
from types import SimpleNamespace

import brotli
import pytest

from benchmarks.outlet import bomb, hang, in_turn, redirect, status
from phanloai.crawl.body import zstd
from phanloai.crawl.client import Client
from phanloai.crawl.config import CrawlSettings
from phanloai.crawl.failure import Failure, Postponed
from phanloai.crawl.parallel import by_host
from phanloai.masking import fingerprint
from tests.crawl.conftest import PUBLIC

RULES = "User-agent: *\nDisallow: /kin/\n"
FORBIDDEN = ("forbidden by robots.txt", False)
PACKERS = {"gzip": gzip.compress, "deflate": zlib.compress, "br": brotli.compress, "zstd": zstd.compress}


def get(client, url):
    try:
        return client.get(url, 1 << 20, trusted=True).body
    except Failure as failure:
        return failure.cause, failure.transient


def raw(*pieces):
    """Sends these bytes, and hangs up."""

    def route(handler):
        handler.close_connection = True
        for piece in pieces:
            handler.wfile.write(piece)

    return route


def setting(*cookies, location=None):
    lines = ["HTTP/1.1 302 Found", f"Location: {location}"] if location else ["HTTP/1.1 200 OK"]
    return raw("\r\n".join([*lines, *(f"Set-Cookie: {cookie}" for cookie in cookies), "", ""]).encode())


def echo(handler):
    handler.answer(200, handler.headers.get("Cookie", "").encode("latin-1"))


def gaps(outlet):
    return [later.time - earlier.time for earlier, later in pairwise(outlet.requests)]


def test_it_says_who_it_is_and_keeps_the_connection(outlet):
    outlet.routes.update({"/robots.txt": "\n", "/a": "a"})
    client = Client(CrawlSettings(delay=0, contact="toi@bao.test"))
    assert get(client, outlet.url + "/a") == get(client, outlet.url + "/a") == b"a"
    agent = outlet.requests[-1].headers["User-Agent"]
    assert agent.startswith("phanloai/") and "toi@bao.test" in agent and "Mozilla" not in agent
    assert (outlet.connections, outlet.hits("/robots.txt")) == (1, 1)


def test_robots_txt_holds_for_wildcards_and_after_a_redirect(outlet, client):
    rules = "\ufeffUser-agent: other\nDisallow: /\n\nUser-agent: *\nDisallow: /kin/\nAllow: /kin/mo\nDisallow: /*.pdf$"
    outlet.routes.update({"/robots.txt": rules, "/kin/mo": "open", "/away": redirect("/kin/a")})
    assert get(client, outlet.url + "/kin/mo") == b"open"
    for path in ("/kin/a", "/a.pdf", "/away"):
        assert get(client, outlet.url + path) == ("forbidden by robots.txt", False)
    assert outlet.hits("/kin/a") == outlet.hits("/a.pdf") == 0


def test_an_unreachable_robots_txt_allows_nothing_tonight(outlet, client):
    outlet.routes.update({"/robots.txt": status(503), "/a": "a"})
    assert get(client, outlet.url + "/a") == ("HTTP 503", True)
    assert outlet.hits("/a") == 0


def test_a_slow_robots_txt_is_asked_for_again_and_a_slow_page_is_not(outlet):
    outlet.routes.update({"/robots.txt": in_turn(hang, RULES), "/a": "a", "/slow": hang})
    client = Client(CrawlSettings(delay=0, timeout=0.5))
    assert [get(client, outlet.url + path) for path in ("/a", "/kin/a")] == [b"a", FORBIDDEN]
    assert get(client, outlet.url + "/slow") == ("timed out", True)
    assert (outlet.hits("/slow"), client.robots) == (1, {outlet.url + "/robots.txt": RULES})


@pytest.mark.parametrize(
    ("answer", "kept"),
    [
        (status(503), RULES),
        (status(429, {"Retry-After": 3600}), RULES),
        (status(403), RULES),
        (redirect("/robots.txt"), RULES),
        ("<!doctype html><title>Truy cập bị từ chối</title>", RULES),
        (status(404), ""),
        (status(410), ""),
        ("User-agent: *\nDisallow:", "User-agent: *\nDisallow:"),
    ],
    ids=range(8),
)
def test_the_last_good_robots_txt_holds_until_the_host_gives_another_or_has_none(outlet, answer, kept):
    outlet.routes.update({"/robots.txt": answer, "/a": "a", "/kin/a": "b"})
    address = outlet.url + "/robots.txt"
    client = Client(CrawlSettings(delay=0), robots={address: RULES})
    assert get(client, outlet.url + "/a") == b"a"
    assert get(client, outlet.url + "/kin/a") == (FORBIDDEN if kept == RULES else b"b")
    assert client.robots == {address: kept}


def test_a_refused_robots_txt_with_no_copy_allows_everything_and_is_not_kept(outlet, client):
    outlet.routes.update({"/robots.txt": status(403), "/a": "a"})
    assert (get(client, outlet.url + "/a"), client.robots) == (b"a", {})


def test_a_page_is_only_postponed_while_robots_txt_is_paused(outlet):
    client = Client(CrawlSettings(delay=0), {fingerprint(outlet.url + "/robots.txt"): time.time() + 3600})
    with pytest.raises(Postponed):
        client.get(outlet.url + "/a", 1000, trusted=True)


@pytest.mark.parametrize("coding", [None, *PACKERS])
@pytest.mark.parametrize("compressible", [True, False])
def test_the_start_of_an_overlong_robots_txt_is_obeyed(outlet, client, monkeypatch, coding, compressible):
    monkeypatch.setattr("phanloai.crawl.client.ROBOTS_BYTES", limit := 300_000)
    start = f"{RULES}#".ljust(limit - len("\nAllow: /kin/"), "x") + "\nAllow: /kin/mo\n#"
    body = start.encode() + (b"x" * limit if compressible else random.Random(0).randbytes(2 * limit))
    sent = brotli.compress(body, quality=1) if coding == "br" else PACKERS.get(coding, bytes)(body)
    outlet.routes.update({"/robots.txt": status(200, {"Content-Encoding": coding}, sent), "/a": "a"})
    assert [get(client, outlet.url + path) for path in ("/a", "/kin/a")] == [b"a", FORBIDDEN]


@pytest.mark.parametrize(("delay", "robots"), [(0.15, ""), (0, "User-agent: phanloai\nCrawl-delay: 0.15")])
def test_requests_to_a_host_keep_their_distance(outlet, delay, robots):
    outlet.routes.update({"/robots.txt": robots + "\n", "/a": redirect("/b"), "/b": "b"})
    assert get(Client(CrawlSettings(delay=delay)), outlet.url + "/a") == b"b"
    assert len(gaps(outlet)) == 2 and min(gaps(outlet)) >= 0.14


def test_a_crawl_delay_of_a_day_is_a_refusal(outlet, client):
    outlet.routes["/robots.txt"] = "User-agent: *\nCrawl-delay: 86400"
    assert get(client, outlet.url + "/a") == ("forbidden by robots.txt", False)


def test_hosts_are_served_in_parallel(serve, client):
    outlets = [serve() for _ in range(3)]
    all_asked = threading.Barrier(3, timeout=4)
    for outlet in outlets:
        outlet.routes["/a"] = lambda handler: (all_asked.wait(), handler.answer(200, b"a"))
    jobs = [SimpleNamespace(url=outlet.url + "/a") for outlet in outlets]
    assert [body for batch in by_host(client, jobs, lambda job: get(client, job.url)) for _, body in batch] == [
        b"a"
    ] * 3


def test_a_short_retry_after_is_waited_out(outlet, client):
    outlet.routes["/a"] = in_turn(status(429, {"Retry-After": 1}), "a")
    assert get(client, outlet.url + "/a") == b"a"
    assert gaps(outlet)[-1] >= 0.99


@pytest.mark.parametrize("when", ["3600", formatdate(time.time() + 7200, usegmt=True), "9" * 400])
def test_a_long_retry_after_pauses_the_address_and_then_the_host(outlet, client, when):
    outlet.routes.update(dict.fromkeys(("/a", "/b"), status(503, {"Retry-After": when})))
    causes = [get(client, outlet.url + path)[0] for path in ("/a", "/a", "/b", "/c")]
    assert causes == ["HTTP 503", "postponed", "HTTP 503", "postponed"]
    assert [request.path for request in outlet.requests] == ["/robots.txt", "/a", "/b"]


@pytest.mark.parametrize("form", ["%a, %d %b %Y %H:%M:%S GMT", "%A, %d-%b-%y %H:%M:%S GMT", "asctime"])
@pytest.mark.parametrize("ahead", [0, 86400])
def test_a_retry_after_date_is_in_gmt_and_by_the_clock_of_the_host(outlet, client, form, ahead):
    now = time.time()
    until = time.gmtime(now + ahead + 7200)
    written = time.asctime(until) if form == "asctime" else time.strftime(form, until)
    date = formatdate(now + ahead, usegmt=True)
    outlet.routes["/a"] = raw(f"HTTP/1.1 503 Busy\r\nDate: {date}\r\nRetry-After: {written}\r\n\r\n".encode())
    get(client, outlet.url + "/a")
    assert client.pauses == {fingerprint(outlet.url + "/a"): pytest.approx(now + 7200, abs=60)}


@pytest.mark.parametrize(("code", "tries"), [(500, 3), (429, 3), (403, 1), (404, 1), (304, 1), (302, 1)])
def test_only_passing_failures_are_tried_again(outlet, client, code, tries):
    outlet.routes["/a"] = status(code)
    assert get(client, outlet.url + "/a") == (f"HTTP {code}", tries > 1)
    assert outlet.hits("/a") == tries


@pytest.mark.parametrize(
    ("encoding", "body", "expected"),
    [
        ("gzip", gzip.compress(b"tin"), b"tin"),
        (None, gzip.compress(b"tin"), b"tin"),
        ("gzip", gzip.compress(gzip.compress(b"tin")), b"tin"),
        ("gzip", b"tin", b"tin"),
        ("deflate", zlib.compress(b"tin"), b"tin"),
        ("deflate", zlib.compress(b"tin", wbits=-15), b"tin"),
        ("gzip", gzip.compress(b"tin" * 99)[:-9], ("cut short", True)),
        ("gzip", gzip.compress(gzip.compress(bytes(3 << 20))), ("too large", False)),
        (None, bytes(2 << 20), ("too large", False)),
        ("gzip", gzip.compress(b"tin ") + b"\0\0" + gzip.compress(b"moi") + b"\n<!-- 5 ms -->", b"tin moi"),
        ("gzip", gzip.compress(b"tin ") + gzip.compress(b"moi" * 99)[:-9], ("cut short", True)),
        ("gzip", gzip.compress(b"") * 30_000, ("too large", False)),
        ("gzip", bomb(), ("too large", False)),
        ("deflate", zlib.compress(b"tin", wbits=9), b"tin"),
        ("deflate", gzip.compress(b"tin"), b"tin"),
        ("deflate", zlib.compress(bytes(9 << 20)), ("too large", False)),
        ("br", brotli.compress(b"tin moi" * 99)[:-2], ("cut short", True)),
        ("br", brotli.compress(bytes(9 << 20), quality=3), ("too large", False)),
        (None, zstd.compress(b"tin ") + zstd.compress(b"moi"), b"tin moi"),
        ("zstd", zstd.compress(b"tin moi" * 99)[:-2], ("cut short", True)),
        ("zstd", zstd.compress(b"")[:4] + b"\xff" * 20, ("cut short", True)),
        ("zstd", zstd.compress(bytes(9 << 20)) * 500, ("too large", False)),
        ("UTF-8", b"tin", b"tin"),
        ("br," * 99, b"tin", ("too large", False)),
    ],
    ids=range(24),
)
def test_compression_and_size(outlet, client, encoding, body, expected):
    outlet.routes["/a"] = status(200, {"Content-Encoding": encoding}, body)
    assert get(client, outlet.url + "/a") == expected


def test_any_stack_of_codings_is_undone(outlet, client):
    draw = random.Random(0)
    for _ in range(60):
        sent = text = draw.randbytes(draw.randrange(9000)).hex().encode()
        for coding in (codings := draw.choices([*PACKERS], k=draw.randint(1, 4))):
            cut = draw.randrange(len(sent) + 1)
            parts = (sent[:cut], sent[cut:]) if coding in ("gzip", "zstd") else (sent,)
            sent = b"".join(map(PACKERS[coding], parts))
        announced = draw.choice([", ", "\r\nContent-Encoding: "]).join(codings).upper()
        outlet.routes["/a"] = status(200, {"Content-Encoding": announced}, sent)
        assert get(client, outlet.url + "/a") == text, codings


@pytest.mark.parametrize(
    "sent",
    [
        b"HTTP/1.1 200 OK\r\nX-Cache : HIT\r\nETag\t: a\r\nContent-Length : 3\r\n\r\ntin and more",
        b"HTTP/1.1 200 OK\r\nno colon\r\n: no name\r\nX Y: z\r\nT\xc3\xaan: z\r\nETag: a\r\n\r\ntin",
        b"HTTP/1.1 200 OK\r\n X-First: indented\r\nX-Odd: a\0b\x0bc\rd\r\nETag:\r\n a\r\n\r\ntin",
        b"\r\n\r\nhttp/1.1  200\nETag: a\n\ntin",
        b"HTTP/1.1 103 Early Hints\r\nLink : </a>\r\n\r\nHTTP/1.1 200 OK\r\nETag : a\r\n\r\ntin",
        b"HTTP/1.0 200 OK\r\nETag: a\r\nContent-Length: -1\r\nTransfer-Encoding: identity\r\n\r\ntin",
        b"HTTP/1.1 200 OK\r\nETag: a\r\nContent-Length: x\r\n"
        + b"Transfer-Encoding: chunked\r\n" * 2
        + b"\r\n3\r\ntin\r\n0\r\n\r\n",
    ],
    ids=range(7),
)
@pytest.mark.parametrize("read_size", [1, 65536])
def test_sloppy_headers_are_read_as_a_browser_reads_them(outlet, client, monkeypatch, sent, read_size):
    monkeypatch.setattr("httpcore.HTTP11Connection.READ_NUM_BYTES", read_size)
    outlet.routes["/a"] = raw(sent)
    response = client.get(outlet.url + "/a", 1000, trusted=True)
    assert (response.body, response.headers["etag"]) == (b"tin", "a")


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\nContent-Length: 3\r\n\r\ntin", ("cut short", True)),
        (b"HTTP/1.1 200 OK\r\nContent-Length : 9\r\n\r\ntin", ("cut short", True)),
        (b"HTTP/1.1 200 OK\r\nX-Half", ("cut short", True)),
        (b"not HTTP\r\n\r\n", ("cut short", True)),
        (b"HTTP/1.1 100 Continue\r\n\r\n" * 20_000, ("too large", False)),
    ],
    ids=range(5),
)
def test_a_broken_response_is_no_page(outlet, client, sent, expected):
    outlet.routes["/a"] = raw(sent)
    assert get(client, outlet.url + "/a") == expected


def test_a_page_that_redirects_to_itself_gets_its_cookies_for_this_run_only(outlet, client):
    gate = setting("D1N=abc; Path=/", "tên=tôi; Expires=Fri, 01 Jan 2100 00:00:00 GMT", location="/a")
    outlet.routes.update({"/a": lambda handler: (echo if "Cookie" in handler.headers else gate)(handler), "/b": echo})
    assert get(client, outlet.url + "/a") == get(client, outlet.url + "/b") == "D1N=abc; tên=tôi".encode()
    assert get(Client(client.settings), outlet.url + "/b") == b""


def test_a_cookie_goes_only_where_it_belongs(serve, client, dns):
    hosts = ["bao.com.vn", "video.bao.com.vn", "khac.com.vn", "bao.test"]
    dns.update({host: [PUBLIC] for host in hosts})
    outlet = serve(PUBLIC)
    own = ["host=1", "site=1; Domain=bao.com.vn", "secure=1; Secure", "path=1; Path=/kin", "old=1; Max-Age=0"]
    foreign = ["suffix=1; Domain=.com.vn", "other=1; Domain=bao.test"]
    away = f"http://video.bao.com.vn:{outlet.port}/echo"
    outlet.routes.update({"/set": setting(*own, *foreign, location=away), "/echo": echo})
    assert get(client, f"http://bao.com.vn:{outlet.port}/set") == b"site=1"
    sent = [set(get(client, f"http://{host}:{outlet.port}/echo").replace(b";", b"").split()) for host in hosts]
    assert sent == [{b"host=1", b"site=1"}, {b"site=1"}, set(), set()]


@pytest.mark.parametrize("size", [1, 900])
def test_cookies_are_bounded_and_the_newest_stay(outlet, client, size):
    outlet.routes["/echo"] = echo
    for page in range(5):
        many = (f"c{page}-{number}={'x' * size}" for number in range(40))
        outlet.routes["/a"] = setting(f"huge={'x' * 9000}", *many, f"k{page}=1", location="/echo")
        sent = get(client, outlet.url + "/a")
        assert f"k{page}=1".encode() in sent and len(sent) <= 8000 and sent.count(b"=") <= 100


def test_a_redirect_may_be_spelt_in_vietnamese(outlet, client):
    outlet.routes.update({"/a": redirect("/tin mới".encode().decode("latin-1")), "/tin%20m%E1%BB%9Bi": "b"})
    assert get(client, outlet.url + "/a") == b"b"
