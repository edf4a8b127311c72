import gzip
import shlex
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest
import time_machine

from benchmarks.outlet import (
    Newspaper,
    bomb,
    filed_page,
    item,
    page,
    redirect,
    rss,
    sitemap_index,
    status,
    story,
    urlset,
)
from phanloai.nightly.backfill import UNLIKELY, CorpusRequest
from phanloai.nightly.export import Selection, export
from phanloai.nightly.run import crawl
from phanloai.progress import no_progress
from phanloai.sources.corpus import read_corpus
from tests.crawl.conftest import PUBLIC


def ago(days):
    return datetime.now(UTC) - timedelta(days)


@pytest.fixture
def since(night, outlet):
    """Crawls the last 90 days of an outlet, of which the list has only a home feed."""
    outlet.routes["/rss/home.rss"] = rss()

    def run(*feeds, progress=no_progress, **request):
        listed = night.feed_list(*feeds or [f"{outlet.url}/rss/home.rss"])
        return crawl(listed, night.db, progress, CorpusRequest(ago(90).date(), **request))

    return run


@pytest.fixture
def article(outlet):
    def publish(number, days=None, section="", path="/bai-{}.html"):
        path = path.format(5100001 + number)
        outlet.routes[path] = filed_page(story(number), section, "" if days is None else ago(days).isoformat())
        return outlet.url + path

    return publish


def pages(outlet):
    return Counter(request.path for request in outlet.requests if "bai-" in request.path)


def test_each_article_is_stored_once_under_its_section_and_the_next_command_writes_a_corpus(
    night, outlet, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    Newspaper(outlet, 40, days=4)
    command = ("crawl", "--since", "90d", "--feeds", night.feed_list(f"{outlet.url}/rss/home.rss"))
    suggested = night.cli(*command).stderr.splitlines()[-1]
    assert night.cli(*command, "-q").output == ""
    assert list(pages(outlet).values()) == [1] * 40
    assert "phanloai audit corpus.jsonl" in night.cli(*shlex.split(suggested)[1:]).stderr
    labels = Counter(one.label for one in read_corpus(Path("corpus.jsonl")))
    assert labels == dict.fromkeys(("the-thao", "kinh-doanh", "suc-khoe", "xe"), 10)


def test_a_pages_own_date_decides_and_other_dates_save_requests(night, outlet, since, article):
    now, url, old_month = ago(0), outlet.url, f"/news-{ago(200):%Y-%m}.xml"
    kept = [article(1, 10), article(2, 20), article(3), article(4)]
    unfetched = [(article(5, 200), ago(200)), (article(6, 200, path=f"/bai-{ago(200):%Y%m%d%H%M%S}123.htm"), now)]
    news = urlset(article(7)).replace("</loc>", f"</loc><n:publication_date>{ago(200)}</n:publication_date>")
    outlet.routes |= {
        "/sitemap.xml": sitemap_index(
            (url + old_month, now),
            (f"{url}/old.xml", ago(200)),
            (f"{url}/{now:%Y-%m}.xml", ago(999)),
            f"{url}/news.xml",
        ),
        f"/{now:%Y-%m}.xml": urlset((kept[0], "0001-01-01"), kept[1], (kept[2], ago(30)), (article(8, 200), now)),
        "/news.xml": news.replace("</urlset>", urlset(kept[3], *unfetched).partition('0.9">')[2]),
    }
    assert since().backfill.skipped == since().backfill.skipped == {"too old": 1}
    days = {one["url"]: one["published"] and date.fromisoformat(one["published"][:10]) for one in night.records()}
    assert days == dict(zip(kept, [ago(10).date(), ago(20).date(), ago(30).date(), None], strict=True))
    assert (pages(outlet).total(), outlet.hits(old_month), outlet.hits("/old.xml")) == (5, 0, 0)


def test_sitemaps_of_every_form_are_read_and_bad_ones_cost_only_themselves(night, outlet, since, article):
    url, good = outlet.url, [article(number, 9, path="/bai.php?a=1&id={}") for number in range(4)]
    maps = {
        "/index.xml": sitemap_index(
            f"{url}/index.xml", f"{url}/inner.xml", f"{url}/sitemap-tags.xml", f"{url}/sitemaps/topics.xml"
        ),
        "/a.gz": status(
            200, {"Content-Type": "text/html"}, gzip.compress(b"\xef\xbb\xbf\n" + urlset(good[0]).encode())
        ),
        "/b.txt": f"{good[1]}\r\n{good[0]}&utm_source=x\r\n",
        "/cut.xml": urlset(good[2], f"{url}/bai-12345")[:-25],
        "/bomb.xml": bomb(64),
        "/entities.xml": '<!DOCTYPE a [<!ENTITY b "c">]>' + urlset("&b;"),
        "/page.xml": "<html>Không tìm thấy</html>",
    }
    outlet.routes |= maps | {"/robots.txt": "".join(f"Sitemap: {url}{path}\n" for path in maps)}
    outlet.routes["/inner.xml"] = f"<s:urlset><s:url><s:loc><![CDATA[ {good[3]} ]]></s:loc></s:url></s:urlset>"
    assert since().causes == {"not a sitemap": 2, "cut short": 1, "too large": 1}
    assert sorted(one["url"] for one in night.records()) == good
    assert (outlet.hits("/index.xml"), outlet.hits("/sitemap"), outlet.hits("/bai-")) == (1, 0, 0)


def test_only_articles_are_kept_and_each_only_once(night, outlet, since, article):
    section = "<h1>Xe</h1>" + "".join(f"<h3><a href=/x>{story(n)[0]}</a></h3><p>{story(n)[1]}</p>" for n in range(9))
    outlet.routes |= {f"/muc-{number}": section for number in range(12)}
    outlet.routes |= {"/robots.txt": "User-agent: *\nDisallow: /cam/", "/cu-7": redirect(article(1, 9))}
    others = ["/", "/the-thao", "/tag/bai-1", "/bai-1.jpg", "/cam/bai-1", "/cu-7", *(f"/muc-{n}" for n in range(12))]
    alike = [article(2, 9, path="/bai-a-123456.html"), article(3, 9, path="/bai-b-123456.html")]
    twice = [article(1, 9), article(1, 9, path="/xe/bai-moi-{}.html")]
    outlet.routes["/sitemap.xml"] = urlset(*alike, *twice, *(outlet.url + path for path in others))
    assert since().backfill.skipped == {"no article": 12}
    assert sorted(one["url"] for one in night.records()) == sorted([*alike, twice[0]])
    outlet.requests.clear()
    since()
    assert {request.path for request in outlet.requests} == {"/robots.txt", "/rss/home.rss", "/sitemap.xml"}


def test_sitemaps_lead_neither_to_other_sites_nor_to_private_addresses(night, serve, outlet, since, article):
    public = serve(PUBLIC)
    outlet.routes["/sitemap.xml"] = urlset(article(1, 9))
    public.routes |= {
        "/a.rss": rss(),
        "/robots.txt": f"Sitemap: {outlet.url}/sitemap.xml\nSitemap: {public.url}/a.xml",
        "/a.xml": urlset(article(1, 9), f"{public.url}/bai-2"),
        "/bai-2": redirect(article(1, 9)),
    }
    assert since(f"{public.url}/a.rss").causes == {"private address": 2}
    assert (outlet.requests, night.records()) == ([], [])


def test_a_limit_fetches_no_page_whose_address_shows_a_full_topic(night, outlet, since, article):
    urls = [article(n, 9, path=f"/{'xe' if n < 30 else 'du-lich'}/bai-{{}}.html") for n in range(33)]
    outlet.routes["/sitemap.xml"] = urlset(*urls)
    assert since(per_topic=5).backfill.topics == {"xe": 5, "du-lich": 3}
    assert since(per_topic=7, topics=["Xe"]).backfill.topics == {"xe": 7, "du-lich": 3}
    assert pages(outlet).total() == 10
    assert len(night.cli("export", "--outlet-labels", "--per-topic", 2).stdout.splitlines()) == 4


def test_a_limit_ends_the_crawl_also_where_only_the_pages_show_the_section(outlet, since, article, monkeypatch):
    monkeypatch.setattr("phanloai.nightly.quota._MOST_MISSES", 5)
    outlet.routes["/sitemap.xml"] = urlset(*(article(n, 9, ("Xe", "Du lịch", "Cười")[n % 3]) for n in range(60)))
    done = since(per_topic=3).backfill
    assert done.topics == {"xe": 3, "du-lich": 3}
    since(per_topic=3, topics=["xe"])
    assert pages(outlet).total() == 60 - done.skipped[UNLIKELY] < 25
    assert since().backfill.topics == {"xe": 20, "du-lich": 20, None: 20}


def test_a_rare_topic_that_an_earlier_crawl_met_is_looked_for_to_the_end(outlet, since, article, monkeypatch):
    monkeypatch.setattr("phanloai.nightly.quota._MOST_MISSES", 5)
    outlet.routes["/sitemap.xml"] = urlset(article(0, 9, "Xe"))
    since(per_topic=2)
    common = [(article(n, 9, ("Du lịch", "Thể thao")[n % 2]), ago(9)) for n in range(1, 30)]
    outlet.routes["/sitemap.xml"] = urlset(*common, article(30, 9, "Xe"))  # with no date, it comes last
    assert since(per_topic=2).backfill.topics["xe"] == 2


def test_an_export_with_a_limit_is_a_sample_of_the_whole_archive(night, archive):
    archive.add("xe", 50, text="Video")
    archive.database.execute("UPDATE bodies SET text = ''")
    numbers = archive.add("xe", 200, text="Xe mới")
    found = [one["id"] for one in export(night.db, Selection(per_topic=20))]
    assert len(found) == 20
    assert numbers[0] <= found[0] < numbers[50] < numbers[150] < found[-1]


def test_a_feeds_older_items_are_taken_where_there_is_no_sitemap(night, outlet, since, article):
    outlet.routes["/a.rss"] = rss(*(item(article(n), story(n)[0], date=ago(n).isoformat()) for n in (30, 200)))
    feed = (f"{outlet.url}/a.rss", "Nông nghiệp")
    night.crawl(feed)
    summary = since(feed)
    assert (summary.backfill.topics, summary.causes, summary.ok) == ({"Nông nghiệp": 1}, {"no sitemap": 1}, False)


def test_a_host_that_bans_is_left_alone_and_a_later_crawl_goes_on(night, outlet, since, article):
    urls = [article(number, 9) for number in range(12)]
    good, outlet.routes["/sitemap.xml"] = dict(outlet.routes), urlset(*urls)
    outlet.routes |= {url.removeprefix(outlet.url): status(403) for url in urls}
    summary = since()
    assert (summary.backfill.left, pages(outlet).total(), summary.ok) == (7, 5, False)
    outlet.routes |= good
    assert since().backfill.articles == 12


def test_pages_that_keep_failing_do_not_block_the_rest_of_a_later_crawl(outlet, since, article):
    urls = [article(number, 9) for number in range(12)]
    good, outlet.routes["/sitemap.xml"] = dict(outlet.routes), urlset(*urls)
    outlet.routes |= {url.removeprefix(outlet.url): status(403) for url in urls}
    since()
    outlet.routes |= {path: route for path, route in good.items() if path not in pages(outlet)}
    assert since().backfill.articles == 7


def test_deleted_pages_do_not_fail_the_next_days_crawl(outlet, since, article):
    urls = [article(number, 9) for number in range(8)]
    outlet.routes |= {url.removeprefix(outlet.url): redirect("/") for url in urls}
    outlet.routes |= {"/": "<p>Trang chủ</p>", "/sitemap.xml": urlset(*urls)}
    assert (since().causes, since().causes) == ({"gone": 5}, {"gone": 3})
    with time_machine.travel(ago(-1)):
        summary = since()
    assert (summary.ok, summary.backfill.skipped) == (True, {"failed before": 8})


def test_a_crawl_fails_if_most_of_the_sitemaps_do(outlet, since):
    outlet.routes["/sitemap.xml"] = sitemap_index(f"{outlet.url}/a.xml", f"{outlet.url}/b.xml")
    assert not since().ok


def test_a_notice_in_place_of_an_article_is_not_stored_and_is_asked_for_again_the_next_day(
    night, outlet, since, article
):
    outlet.routes["/sitemap.xml"] = urlset((url := article(1, 9), ago(9)))
    outlet.routes[url.removeprefix(outlet.url)] = page("Hệ thống đang được bảo trì", "", ["Xin quay lại sau ít phút."])
    assert (since().causes, since().causes, night.records()) == ({"gone": 1}, {}, [])
    article(1, 9)
    with time_machine.travel(ago(-1)):
        assert since().backfill.articles == 1


def test_a_stopped_crawl_leaves_the_next_run_and_its_briefing_to_the_news(night, outlet, since, article, base):
    def stopping(items, description, total):
        for done, one in enumerate(items):
            if description == "Older pages" and done == 3:
                raise KeyboardInterrupt
            yield one

    outlet.routes["/sitemap.xml"] = urlset(*(article(number, number / 30, "Xe") for number in range(100)))
    with pytest.raises(KeyboardInterrupt):
        since(progress=stopping)
    old = night.records()
    relisted = item(old[0]["url"], old[0]["title"], date=old[0]["published"])
    outlet.routes["/new.rss"] = rss(relisted, item(article(500), story(500)[0]))
    night.cli("run", "--feeds", night.feed_list(f"{outlet.url}/new.rss", max_age_days=5), "--model", base)
    assert len(night.records()) == len(old) + 1 < 100
    assert len(night.cli("export", "--run", "last").stdout.splitlines()) == 1
    assert all(one["model"] for one in night.records())
    for pattern in ("index.html", "*.xml"):
        shown = "".join(path.read_text("utf-8") for path in night.digest.rglob(pattern))
        assert [one["title"] for one in night.records() if one["title"] in shown] == [old[0]["title"], story(500)[0]]
    since()
    assert len({one["url"] for one in night.records()}) == len(night.records()) == 101


def test_news_stays_in_the_atom_feeds_when_a_corpus_has_its_original(night, serve, outlet, since, article, base):
    outlet.routes["/sitemap.xml"] = urlset(article(1, 2))
    since()
    other = serve()
    night.cli("run", "--feeds", night.feed_list(other.publish("/a.rss", [1])), "--model", base)
    assert sum(bool(one["copy_of"]) for one in night.records()) == 1
    assert other.url in "".join(path.read_text("utf-8") for path in night.digest.glob("*.xml"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--per-topic", 5], "Add --since"),
        (["--since", "2999-01-01"], "in the future"),
        (["--since", "9d", "--topic", "bong"], "No section has the topic 'bong'"),
        (["--delay", "-1"], "delay is -1"),
    ],
)
def test_a_bad_request_is_refused_before_any_fetching(night, outlet, words, message):
    result = night.cli("crawl", "--feeds", night.feed_list(f"{outlet.url}/a.rss"), *words)
    assert (result.exit_code, message in result.stderr, outlet.requests) == (2, True, [])
