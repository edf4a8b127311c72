import json

import pytest

from benchmarks.outlet import Newspaper, redirect, rss, status, story_path, write_feed_list
from phanloai.crawl.config import read_feed_list
from tests.crawl.conftest import PUBLIC

MENU = '<a href="/the-thao.htm">Thể thao</a><a href="/xe.htm">Xe</a><a href="/lien-he">Liên hệ</a>'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "lists" / "feeds.toml"


@pytest.fixture
def add(night, path):
    return lambda *words: night.cli("feeds", "add", *words, "--feeds", path, "--delay", 0)


def listed(path, outlet):
    return [(feed.url.removeprefix(outlet.url), feed.topic) for feed in read_feed_list(path).feeds]


def announcing(*links):
    return "".join(f'<link rel="alternate" type="application/rss+xml" href="{link}">' for link in links)


def test_any_page_leads_to_the_feeds_and_adding_twice_adds_nothing(add, path, outlet):
    paper = Newspaper(outlet, 8)
    assert "Added 5 feeds" in add(outlet.url + paper.path(3)).stderr
    topics = {"suc-khoe": "suc-khoe", "oto-xe-may": "xe", "the-thao": "the-thao", "kinh-te": "kinh-doanh", "home": None}
    assert listed(path, outlet) == [(f"/rss/{slug}.rss", topic) for slug, topic in topics.items()]
    before = path.read_bytes()
    assert "Added 0 feeds" in add(outlet.url).stderr
    assert path.read_bytes() == before


def test_feeds_that_do_not_exist_or_add_nothing_are_left_out(add, path, outlet):
    names = ["thoi-su", "thoi-su/phap-luat", "thoi-su/giao-thong"]
    for number, name in enumerate(names):
        outlet.publish(f"/rss/{name}.rss", [number])
    outlet.publish("/rss/xe.rss", [9])
    outlet.publish("/rss/khong-co-muc-nay.rss", [9])
    outlet.routes |= {"/rss/du-lich.rss": rss(), "/rss/the-gioi.rss": "<html><p>Không tìm thấy trang</p></html>"}
    outlet.routes["/"] = announcing(*(f"/rss/{name}.rss" for name in (*names, "xe", "du-lich", "the-gioi", "cuoi")))
    assert add(outlet.url).stderr.count("Skipped") == 4
    assert listed(path, outlet) == [("/rss/thoi-su/phap-luat.rss", "phap-luat"), ("/rss/thoi-su.rss", "thoi-su")]


def test_a_feed_that_is_chosen_by_its_number_is_not_taken_for_a_missing_one(add, path, outlet):
    outlet.publish("/830/xe.rss", [1])
    outlet.routes |= {"/": announcing("/830/xe.rss"), "/830/khong-co-muc-nay.rss": outlet.routes["/830/xe.rss"]}
    add(outlet.url)
    assert listed(path, outlet) == [("/830/xe.rss", "xe")]


def test_unlinked_feeds_are_found_by_the_section_pages_and_at_usual_addresses(add, path, outlet):
    outlet.routes |= {"/": MENU, "/xe.htm": announcing("/feed?id=7")}
    outlet.routes["/feed?id=7"] = outlet.routes[outlet.publish("/x", [1]).removeprefix(outlet.url)].replace(
        "Báo", "Xe - Báo"
    )
    outlet.publish("/the-thao.rss", [2])
    outlet.publish("/rss.xml", [1, 2])
    add(outlet.url)
    assert listed(path, outlet) == [("/feed?id=7", "xe"), ("/the-thao.rss", "the-thao"), ("/rss.xml", None)]


def test_a_public_page_cannot_put_a_private_feed_on_the_list(add, path, serve, outlet):
    public = serve(PUBLIC)
    public.routes |= {
        "/": announcing(outlet.publish("/xe.rss", [1]), "/a.rss"),
        "/a.rss": redirect(f"{outlet.url}/xe.rss"),
    }
    result = add(public.url)
    assert (result.exit_code, outlet.requests, path.exists()) == (2, [], False)
    assert "private address" in result.stderr


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('# Tôi\r\n[[Feed]]\r\nurl = "https://a.test/a"  # x\r\n[deliver]\r\nurls = ["${HOOK}"]', "utf-8-sig"),
        ('# Tôi\r\n[[feed]]\r\nurl = "https://a.test/a"\r\n', "utf-16"),
        ('# Tôi\r\nfeed = ["https://a.test/a"]\r\n', "cp1258"),
    ],
)
def test_the_users_file_stays_as_it_was(add, path, outlet, text, encoding):
    path.parent.mkdir()
    path.write_bytes(text.encode(encoding))
    add(outlet.publish("/a.rss", [1]), "--topic", 'Nông "nghiệp"')
    assert path.read_bytes().startswith(text.encode(encoding))
    assert "\n" not in path.read_bytes().decode(encoding).replace("\r\n", "")
    assert listed(path, outlet) == [("https://a.test/a", None), ("/a.rss", 'Nông "nghiệp"')]


def test_an_opml_file_gains_an_outline(add, path, outlet):
    path.parent.mkdir()
    path.write_text('<opml><body><outline xmlUrl="https://a.test/a"/>\n</body></opml>')
    add(outlet.publish("/xe.rss", [1]) + "?a=1&b=2")
    assert listed(path, outlet) == [("https://a.test/a", None), ("/xe.rss?a=1&b=2", "xe")]


def test_a_variable_stays_one_in_the_file(night, add, path, outlet, monkeypatch):
    monkeypatch.setenv("FEED", outlet.publish("/s3cr3tvalue.rss", [1]))
    shown = add("${FEED}").output + add("${FEED}").output + night.cli("feeds", "list", "--feeds", path).output
    shown += night.cli("crawl", "--feeds", path, "--since", "9d", "--delay", 0).output
    assert path.read_text().count("${FEED}") == 1
    assert "s3cr3t" not in path.read_text() + shown
    assert outlet.hits("/sitemap.xml") == 1


@pytest.mark.parametrize("name", ["Tuổi Trẻ", "tuoi tre", "BÁO TUỔI TRẺ", "tuoitre.vn", "Tuoi Tre Online"])
def test_an_outlet_of_the_default_list_is_added_by_name_without_the_network(add, path, name):
    add(name)
    assert read_feed_list(path).feeds == tuple(feed for feed in read_feed_list().feeds if "tuoitre" in feed.url)


def test_what_cannot_be_added_is_explained(add, path, outlet):
    outlet.routes["/"] = MENU
    assert "Did you mean Thanh Niên?" in add("thanh nein").stderr
    assert "Found no feed" in add(outlet.url).stderr
    assert "HTTP 404" in add(f"{outlet.url}/a.rss").stderr
    assert not path.exists()


def test_without_a_file_the_users_own_list_replaces_the_default(night, outlet, tmp_path, monkeypatch):
    monkeypatch.setattr("phanloai.crawl.config.user_config_path", lambda *_, **__: tmp_path)
    feed = outlet.publish("/xe.rss", [1])
    assert "feeds add default" in night.cli("feeds", "add", feed, "--delay", 0).stderr
    assert json.loads(night.cli("feeds", "list", "-f", "jsonl").stdout) == {"url": feed, "topic": "xe"}


def test_a_quiet_run_says_once_that_the_own_list_has_replaced_the_default(night, outlet, tmp_path, monkeypatch):
    default = write_feed_list(tmp_path / "default.toml", [outlet.publish("/a.rss", [1])])
    for module in ("crawl.config", "nightly.crawling"):
        monkeypatch.setattr(f"phanloai.{module}.DEFAULT_LIST", default)
    monkeypatch.setattr("phanloai.crawl.config.user_config_path", lambda *_, **__: tmp_path)
    night.cli("crawl", "-q")
    night.cli("feeds", "add", outlet.publish("/xe.rss", [2]), "--delay", 0)
    assert "feeds add default" in night.cli("crawl", "-q", "--delay", 0).stderr
    assert night.cli("crawl", "-q", "--delay", 0).stderr == ""


def test_digest_reads_the_own_list_too(night, outlet, tmp_path, monkeypatch):
    monkeypatch.setattr("phanloai.crawl.config.user_config_path", lambda *_, **__: tmp_path)
    night.crawl(outlet.publish("/a.rss", [1]), language='"en"')
    night.cli("digest")
    assert 'lang="en"' in (night.digest / "index.html").read_text("utf-8")


@pytest.mark.parametrize("page", ["/", "/sitemaps/index.xml"])
def test_an_outlet_with_sitemaps_but_no_feed_is_listed_for_a_corpus(night, add, path, outlet, page):
    Newspaper(outlet, 8, days=2, in_feeds=0)
    assert all("sitemaps but no feed" in add(outlet.url + page).stderr for _ in range(2))
    assert read_feed_list(path).sites == (f"{outlet.url}/",)
    words = ("--feeds", path, "--delay", 0)
    assert "1 ok" in night.cli("feeds", "check", *words).stderr
    assert "lists no feed" in night.cli("crawl", *words).stderr
    assert night.cli("crawl", "--since", "9d", *words).exit_code == 0
    assert [bool(one["label"]) for one in night.records()] == [True] * 8


def test_a_new_file_named_opml_is_opml(night, tmp_path):
    night.cli("feeds", "add", "Tuổi Trẻ", "--feeds", path := tmp_path / "a.opml")
    assert path.read_text().count("<outline") == len(read_feed_list(path).feeds) > 0


def test_check_says_what_is_wrong_with_each_feed(night, outlet):
    feeds = {
        outlet.publish("/good.rss", [1, 2]): None,
        outlet.publish("/stale.rss", [3], date="Sat, 07 Nov 20 08:54:00 +0700"): "2020-11-07",
        outlet.publish("/banned.rss", [4]): "HTTP 403",
        outlet.publish("/empty.rss", []): "no items",
        (outlet.publish("/same.rss", [1, 2]), "xe"): "same items",
        f"{outlet.url}/missing.rss": "HTTP 404",
    }
    outlet.routes |= {story_path(1): status(404), story_path(4): status(403)}
    result = night.cli("feeds", "check", "--feeds", night.feed_list(*feeds), "-f", "jsonl")
    problems = [json.loads(line)["problem"] for line in result.stdout.splitlines()]
    assert all(word in found if word else not found for word, found in zip(feeds.values(), problems, strict=True))
    assert (result.exit_code, night.db.exists()) == (1, False)
