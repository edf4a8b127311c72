import gzip
import threading
import time
import zlib
from email.utils import formatdate
from itertools import pairwise
from types import SimpleNamespace

import pytest

from benchmarks.outlet import in_turn, redirect, status
from phanloai.crawl.client import Client
from phanloai.crawl.config import CrawlSettings
from phanloai.crawl.failure import Failure
from phanloai.crawl.fetch import by_host


def get(client, url):
    try:
        return client.get(url, 1 << 20, trusted=True).body
    except Failure as failure:
        return failure.cause, failure.transient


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
    ],
    ids=range(9),
)
def test_compression_and_size(outlet, client, encoding, body, expected):
    outlet.routes["/a"] = status(200, {"Content-Encoding": encoding}, body)
    assert get(client, outlet.url + "/a") == expected


def test_a_redirect_may_be_spelt_in_vietnamese(outlet, client):
    outlet.routes.update({"/a": redirect("/tin mới".encode().decode("latin-1")), "/tin%20m%E1%BB%9Bi": "b"})
    assert get(client, outlet.url + "/a") == b"b"
