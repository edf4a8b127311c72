import time
from email.utils import formatdate

import pytest
import time_machine

from benchmarks import crawl as benchmark
from benchmarks.outlet import (
    cut_short,
    in_turn,
    item,
    page,
    redirect,
    rss,
    status,
    story,
    story_page,
    story_path,
)
from phanloai.nightly.status import status as read_status
from tests.crawl.conftest import PUBLIC

TITLE, LEAD, PARAGRAPHS = story(1)
SECTION = "<h1>Thể thao</h1>" + "".join(f"<h3><a href=/x>{story(n)[0]}</a></h3><p>{story(n)[1]}</p>" for n in range(9))


def test_an_article_is_title_lead_and_body_and_a_second_run_adds_nothing(night, outlet):
    feed = outlet.publish("/a.rss", [1], date="Sat, 07 Nov 26 08:54:00 +0700")
    assert night.crawl((feed, "xe"), max_age_days=0).topics == {"xe": 1}
    (record,) = night.records()
    expected = {"title": TITLE, "lead": LEAD, "text": "\n".join(PARAGRAPHS), "published": "2026-11-07T01:54:00Z"}
    assert record == record | expected | {"feed_topic": "xe", "feeds": [feed], "source": "page", "topic": None}
    assert night.crawl((feed, "xe"), max_age_days=0).new_articles == 0
    assert "If-None-Match" in outlet.requests[-1].headers
    assert (night.records(), outlet.hits("/tin")) == ([record], 1)


def test_an_unrelated_page_without_a_body_gives_no_lead_though_it_claims_to_be_an_article(night, outlet):
    feed = outlet.publish("/a.rss", [1])
    head = '<meta property="article:published_time" content="2026"><meta name="description" content="Tin mới 24h">'
    outlet.routes[story_path(1)] = f"<meta charset=utf-8>{head}<h1>Trang chủ</h1>"
    assert night.crawl(feed).causes == {"gone": 1}
    assert night.records()[0]["lead"] == LEAD


def test_last_modified_is_sent_back(night, outlet):
    outlet.routes["/a.rss"] = status(200, {"Last-Modified": "Sat, 07 Nov 2026 01:00:00 GMT"}, rss().encode())
    night.crawl(outlet.url + "/a.rss")
    night.crawl(outlet.url + "/a.rss")
    assert outlet.requests[-1].headers["If-Modified-Since"] == "Sat, 07 Nov 2026 01:00:00 GMT"


def test_old_items_wait_until_the_age_limit_is_raised(night, outlet):
    feeds = (
        outlet.publish("/old.rss", [1], date=formatdate(time.time() - 9 * 86400)),
        outlet.publish("/no.rss", [2], date=""),
    )
    assert night.crawl(*feeds).new_articles == 1
    assert [feed["url"] for feed in read_status(night.db).stale_feeds] == [feeds[0]]
    assert night.crawl(*feeds, max_age_days=1e9).new_articles == 1


def test_one_article_under_many_addresses_is_fetched_once(night, outlet):
    outlet.routes.update({"/cu-5132127.html": story_page(1), "/khong-so": story_page(2)})
    outlet.routes["/a.rss"] = rss(
        item("/cu-5132127.html?utm_source=a", TITLE), item("/khong-so", story(2)[0], guid="g")
    )
    outlet.routes["/b.rss"] = rss(item("/cu-5132127.html#b", TITLE), item("/cu-5132127.html?fbclid=b", TITLE))
    feeds = [outlet.url + "/a.rss", (outlet.url + "/b.rss", "xe"), (outlet.url + "/c.rss", "du-lich")]
    night.crawl(*feeds)
    outlet.routes["/a.rss"] = rss(item("/khong-so-moi", "Tên mới", guid="g"))
    outlet.routes["/c.rss"] = rss(item("/moi-5132127.html", "Tên mới"))
    night.crawl(*feeds)
    assert [(each["feed_topic"], len(each["feeds"])) for each in night.records()] == [(None, 1), ("xe", 3)]
    assert (outlet.hits("/cu"), outlet.hits("/moi"), outlet.hits("/khong-so")) == (1, 0, 1)


def test_a_redirect_to_a_known_article_is_merged(night, outlet):
    first = outlet.publish("/a.rss", [1])
    outlet.routes.update({"/b.rss": rss(item("/r/1", TITLE)), "/r/1": redirect(story_path(1))})
    for feeds in ([first], [first, outlet.url + "/b.rss"]):
        night.crawl(*feeds)
    assert [len(record["feeds"]) for record in night.records()] == [2]


@pytest.mark.parametrize(
    ("route", "cause"),
    [
        (status(404), "HTTP 404"),
        (redirect("/"), "gone"),
        (redirect("/404.html"), "gone"),
        (redirect("/dang-nhap"), "gone"),
        (redirect("/the-thao"), "section page"),
        (SECTION, "section page"),
        ("<title>Không tìm thấy trang</title><p>Mời bạn quay về trang chủ để đọc tin khác.</p>", "gone"),
        ("<h1>Ối!</h1><p>Có gì đó sai sai ở đây rồi, mời quý vị quay về đầu nguồn nhé.</p>", "gone"),
        (status(200, {"Content-Type": "application/pdf"}, b"%PDF"), "not a web page"),
        ("<div>" * 5000, "not a web page"),
    ],
    ids=range(10),
)
def test_a_lasting_failure_leaves_the_summary_and_is_given_up_in_the_end(night, outlet, route, cause):
    landing = page("Mời đăng nhập để đọc tiếp", "Quyền lợi thành viên", story(5)[2])
    outlet.routes.update({"/": landing, "/404.html": landing, "/dang-nhap": landing, "/the-thao": SECTION})
    outlet.routes.update({"/a.rss": rss(item("/bai", TITLE, LEAD)), "/bai": route})
    assert night.crawl(outlet.url + "/a.rss").causes == {cause: 1}
    for days in range(1, 13):
        with time_machine.travel(time.time() + days * 86400):
            assert night.crawl(outlet.url + "/a.rss").causes == {}
    (record,) = night.records()
    assert record == record | {"title": TITLE, "lead": LEAD, "text": "", "source": "feed", "url": outlet.url + "/bai"}
    assert record["note"].startswith(cause) and outlet.hits("/bai") == (1 if cause == "not a web page" else 10)


def test_no_character_in_a_feed_stops_the_run(night, outlet):
    odd = "&#xD800;&#0;&#x110000;&#27;"
    outlet.routes["/a.rss"] = rss(item("/a", "A@", "B@", guid="@"), item("x:@", "C"), item("/@", "D")).replace("@", odd)
    assert night.run(outlet.url + "/a.rss").failures
    assert [record["title"][0] for record in night.records()][-1:] == ["A"]


def test_a_video_is_no_failure(night, outlet):
    feed = outlet.publish("/a.rss", [1])
    outlet.routes[story_path(1)] = page(TITLE, LEAD, [])
    assert night.crawl(feed).causes == {}
    assert [(each["lead"], each["text"], each["note"]) for each in night.records()] == [(LEAD, "", "no body")]


@pytest.mark.parametrize("fault", [status(503), cut_short(story_page(1)), cut_short(story_page(1), announced=False)])
def test_a_passing_failure_is_mended_next_night_though_the_feed_is_unchanged(night, outlet, fault):
    feed = outlet.publish("/a.rss", [1])
    outlet.routes[story_path(1)] = in_turn(fault, story_page(1))
    assert night.run(feed, retries=0).without_body == 1
    (before,) = night.records()
    assert night.run(feed, retries=0).new_articles == 0
    (after,) = night.records()
    assert before["topic"] and (before["text"], after["note"], after["text"]) == ("", None, "\n".join(PARAGRAPHS))
    assert after["confidence"] != before["confidence"]


def test_retry_after_is_remembered(night, outlet):
    outlet.routes["/a.rss"] = status(429, {"Retry-After": 3600})
    assert [night.crawl(outlet.url + "/a.rss").causes for _ in range(2)] == [{"HTTP 429": 1}, {"postponed": 1}]
    assert outlet.hits("/a.rss") == 1


def test_a_public_feed_cannot_link_inside_and_a_local_one_only_to_itself(night, serve):
    public, local, other = serve(PUBLIC), serve(), serve("127.0.0.2")
    own = local.publish("/own.rss", [1])
    public.routes["/a.rss"] = rss(item(local.url + "/secret", "A"), item(local.url + "/x-5100002.html", TITLE))
    local.routes["/b.rss"] = rss(item(other.url + "/secret", "B"), item("file:///no/such/file", "C"))
    assert night.crawl(public.url + "/a.rss", own, local.url + "/b.rss").causes == {"private address": 2, "bad link": 1}
    assert (other.connections, local.hits("/secret"), local.hits("/x"), local.hits("/tin")) == (0, 0, 0, 1)


def test_a_reprint_is_marked_and_shown_once(night, serve):
    first, second = serve(), serve()
    feeds = [first.publish("/a.rss", [1, 2]), second.publish("/a.rss", [3, 4])]
    second.routes[story_path(3)] = page(*story(3)[:2], [*PARAGRAPHS[:4], PARAGRAPHS[4][:150], "Theo Báo Thử"])
    second.routes[story_path(4)] = page(*story(4)[:2], PARAGRAPHS[:2] + story(4)[2][:3])
    assert night.run(*feeds).copies == 1
    records = {record["title"]: record for record in night.records()}
    assert records[story(3)[0]]["copy_of"] == records[TITLE]["id"]
    digest = (night.digest / "index.html").read_text(encoding="utf-8")
    assert TITLE in digest and story(3)[0] not in digest and second.url + story_path(3) in digest


def test_faulty_feeds_among_good_ones(serve, tmp_path):
    assert benchmark.faults(serve, tmp_path, timeout=0.3).met


def test_the_real_feeds_and_pages(serve, tmp_path, shared):
    outcome = benchmark.real(serve, tmp_path)
    assert outcome.met, outcome.figures


def test_a_few_kills(serve, tmp_path):
    outcome = benchmark.kills(serve, tmp_path, count=3, pages=60)
    assert outcome.met, outcome.figures


def test_a_feed_is_read_in_the_charset_that_its_server_names(night, outlet):
    feed = rss(item("/1", "Xã ký vì dân")).encode("cp1252", "xmlcharrefreplace")
    outlet.routes["/a.rss"] = status(200, {"Content-Type": "text/xml; charset=ISO-8859-1"}, feed)
    night.crawl(outlet.url + "/a.rss")
    assert night.records()[0]["title"] == "Xã ký vì dân"
