from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime
from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.outlet import item, rss
from phanloai.crawl.dates import parse_date
from phanloai.crawl.failure import Failure
from phanloai.crawl.feed import read_feed
from phanloai.crawl.urls import article_key, clean_url, outlet_of

URL = "https://bao.test/rss/a.rss"


@pytest.mark.parametrize(
    ("written", "utc"),
    [
        ("11/7/2026 8:06:00\u202fAM", "2026-11-07 01:06:00"),
        ("11/7/2026 12:06:00 AM", "2026-11-06 17:06:00"),
        ("11/7/2026 12:06:00 PM", "2026-11-07 05:06:00"),
        ("25/11/2026 8:06 PM", "2026-11-25 13:06:00"),
        ("07/11/2026 08:06", "2026-11-07 01:06:00"),
        ("7/11/2026 8:06 tối", "2026-11-07 13:06:00"),
        ("November 7th, 2026 8:06 p.m.", "2026-11-07 13:06:00"),
        ("Thứ Bảy, 07 Tháng Mười Một 2026 08:06:00 +0700", "2026-11-07 01:06:00"),
        ("ngày 7 tháng 11 năm 2026 8 giờ 06", "2026-11-07 01:06:00"),
        ("Sat, 07 Nov 2026 8:6:0 +0000", "2026-11-07 08:06:00"),
        ("1798852000", "2027-01-02 01:06:40"),
        ("7/11/2026 8:06:00 CH", "2026-11-07 13:06:00"),
        ("Thứ bảy, 7/11/2026, 08:06 (GMT+7)", "2026-11-07 01:06:00"),
        ("08:06 - 07/11/2026", "2026-11-07 01:06:00"),
        ("08:06 07-11-2026", "2026-11-07 01:06:00"),
        ("T7, 07 Thg11 2026 08:06:00 +0700", "2026-11-07 01:06:00"),
        ("Fri, 03 Apr 2026 22:32:47 GMT+7", "2026-04-03 15:32:47"),
        ("Mon, 14 Sep 2026 19:46:22 +07", "2026-09-14 12:46:22"),
        ("Mon, 14 Sep 2026 14:54:42 +07:00", "2026-09-14 07:54:42"),
        ("Sat, 07 Nov 26 08:54:00 +0700", "2026-11-07 01:54:00"),
        ("Sat, 07 Nov 2026 08:54:00", "2026-11-07 01:54:00"),
        ("Sat, 07 Nov 2026 08:54:00 GMT", "2026-11-07 08:54:00"),
        ("Sat, 07 Nov 2026 08:54:00 EST", "2026-11-07 13:54:00"),
        ("Sat Nov 07 2026 08:54:00 GMT+0700 (Indochina Time)", "2026-11-07 01:54:00"),
        ("Sat Nov 7 08:54:00 ICT 2026", "2026-11-07 01:54:00"),
        ("2026-11-07T08:54:00.123Z", "2026-11-07 08:54:00"),
        ("2026-11-07 08:54:00", "2026-11-07 01:54:00"),
        ("2026-11-07", "2026-11-06 17:00:00"),
        *((nonsense, None) for nonsense in ("", "hôm qua", "31/02/2026", "0001-01-01T00:00:00", "1/1/2026 8:00 +99")),
    ],
)
def test_dates(written, utc):
    assert parse_date(written) == (utc and datetime.fromisoformat(utc).replace(tzinfo=UTC))


@given(st.datetimes(datetime(1972, 1, 1), datetime(2068, 1, 1)), st.integers(-48, 56), st.text(max_size=40))
def test_standard_dates_round_trip_and_nothing_raises(naive, quarters, noise):
    moment = naive.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=15 * quarters)))
    assert parse_date(format_datetime(moment)) == parse_date(moment.isoformat()) == moment
    assert isinstance(parse_date(noise), datetime | None)


def test_the_habits_of_titles_and_summaries():
    summaries = [
        "<a href='/a'><img src='/a.jpg'/></a></br>(Dân trí) - Lúa được m&ugrave;a.",
        "<a href='/a'><img/></a><p>Lúa <a href='/l'>được</a>&nbsp;mùa.</p><ul><li><a href='/b'>Tin khác</a></li></ul>",
    ]
    title = "<title><![CDATA[ Ph&oacute; ban R&D: gi&#225; <b>x < y</b> &amp;quot;tốt&amp;quot; ]]></title>"
    items = (
        f"<item>{title}<link>/tin</link><description><![CDATA[{each}]]></description></item>" for each in summaries
    )
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        items = list(items)
        feed = read_feed(rss(*items).replace("UTF-8", encoding.removesuffix("-sig")).encode(encoding), URL)
        expected = ("https://bao.test/tin", 'Phó ban R&D: giá x < y "tốt"', "Lúa được mùa.", None)
        assert [entry[:4] for entry in feed.entries] == [expected] * 2 and feed.fault is None


def test_atom():
    atom = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>tag:bao.test,2026:1</id><title>Tin</title>
        <link rel="enclosure" href="/a.jpg"/><link href="/a?utm_source=rss&amp;id=4#top"/>
        <updated>2026-11-07T08:00:00+07:00</updated><content type="html">&lt;p&gt;Lời dẫn&lt;/p&gt;</content>
        </entry></feed>"""
    (entry,) = read_feed(atom.encode(), URL).entries
    assert entry[:4] == ("https://bao.test/a?id=4", "Tin", "Lời dẫn", datetime(2026, 11, 7, 1, tzinfo=UTC))


def test_a_broken_feed_gives_what_it_can():
    whole = rss(item("/a", "A"), item("javascript:void(0)", "B"), item("", "C", guid="c"), item("/d", "D & E"))
    feed = read_feed(b"\n " + whole.replace("&amp;", "&").encode(), URL)
    assert ([entry.title for entry in feed.entries], len(feed.bad_links), feed.fault) == (["A", "D & E"], 2, None)
    feed = read_feed(whole[: whole.index("/d<")].encode(), URL)
    assert ([entry.title for entry in feed.entries], feed.fault.cause) == (["A"], "cut short")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a feed"),
        (bytes(range(256)), "not a feed"),
        (b"<html><body><h1>Trang chu</h1></body></html>", "not a feed"),
        (b"<html><body><script>document.cookie='a=1';location.reload()</script></body></html>", "script challenge"),
        (b'<!DOCTYPE rss [\n<!ENTITY a "' + b"x" * 9999 + b'">]><rss><channel>' + b"&a;" * 9999, "too large"),
        (b"<rss><item>" + b"<category>a</category>" * 20_000, "too large"),
    ],
    ids=range(6),
)
def test_what_is_no_feed(data, cause):
    with pytest.raises(Failure) as caught:
        read_feed(data, URL)
    assert caught.value.cause == cause


@pytest.mark.parametrize("order", ["%d/%m/%Y", "%m/%d/%Y"])
def test_a_padded_date_with_am_or_pm_is_the_nearer_day(order, monkeypatch):
    class Clock(datetime):
        @classmethod
        def now(cls, zone):
            return datetime(2026, 11, 6, tzinfo=zone)

    monkeypatch.setattr("phanloai.crawl.dates.datetime", Clock)
    meant = datetime(2026, 11, 5, 1, 6, tzinfo=UTC)
    assert parse_date(f"{meant:{order}} 08:06 AM") == meant


@pytest.mark.parametrize(
    "spoil",
    [
        lambda feed: feed.replace("Báo Thử".encode(), b"Th\xe1\xbb"),
        lambda feed: feed.replace(b"UTF-8", b"utf-16"),
        lambda feed: feed.decode().replace("UTF-8", "utf-16").encode("utf-16"),
        lambda feed: feed.replace(b"&amp;", b"&"),
        lambda feed: feed.replace(b"https://", b""),
        lambda feed: feed.replace(b"R&amp;D", b"&lt;a href='/x'&gt;R&amp;D&lt;/a&gt;"),
    ],
    ids=["half a letter", "a false encoding", "UTF-16", "a bare ampersand", "no scheme", "a link in the title"],
)
def test_a_flawed_feed_reads_like_a_sound_one(spoil):
    feed = rss(item("https://bao.test/a", "Đầu tư R&D tăng", "Tóm tắt")).encode()
    assert read_feed(spoil(feed), URL)._replace(title="") == read_feed(feed, URL)._replace(title="")


@pytest.mark.parametrize(
    ("written", "summary"),
    [
        ("<p>Giá tăng [&#8230;]</p><p>The post <a>Giá</a> appeared first on <a>Báo</a>.</p>", "Giá tăng…"),
        ("<p>Giá tăng.</p><p>Bài viết <a>Giá</a> đã xuất hiện đầu tiên vào ngày <a>Báo</a>.</p>", "Giá tăng."),
        ("Giá tăng của vàng… <a href=/a>Đọc tiếp</a>", "Giá tăng của vàng…"),
        ("Khi x<y thì giá tăng", "Khi x<y thì giá tăng"),
    ],
)
def test_a_summary_is_the_outlets_words_alone(written, summary):
    assert read_feed(rss(item("/a", "A", written)).encode(), URL).entries[0].summary == summary


@pytest.mark.parametrize("guid", ["https://bao.test/#post-{}", "https://bao.test/tin?ref={}"])
def test_guids_that_differ_only_in_what_an_address_drops_stay_apart(guid):
    feed = rss(item("/a", "A", guid=guid.format(1)), item("/b", "B", guid=guid.format(2)))
    first, second = read_feed(feed.encode(), URL).entries
    assert not set(first.keys) & set(second.keys)


def test_a_guid_that_several_items_share_identifies_none():
    first, second = read_feed(rss(item("/a", "A", guid="same"), item("/b", "B", guid="same")).encode(), URL).entries
    assert not set(first.keys) & set(second.keys)


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("/a.html", "http://WWW.bao.test:80/a.html?utm_source=x&fbclid=y&zarsrc=30#z", True),
        ("/tin?id=1&p=2", "/tin/?p=2&id=1", True),
        ("/cu-5132127.html", "/moi-hon-5132127.html", True),
        ("/xa-hoi/cu-20261105140223225.htm", "/phap-luat/moi-20261105140223225.htm", True),
        ("/cu-post988512.html", "/moi-post988512.html", True),
        ("/tin?id=1&PHPSESSID=a", "/tin;jsessionid=b?id=1", True),
        ("/tin?id=1", "/tin?id=2", False),
        ("/#/tin/1", "/#/tin/2", False),
        ("/usd-len-25450/", "/ty-gia-cham-25450/", False),
        ("/dat-iso-14001.html", "/hoc-iso-14001.html", False),
        ("/goi-18001091", "/tong-dai-18001091", False),
        ("/cu-5132127.html", "https://khac.test/cu-5132127.html", False),
        ("/gia-vang-20261107.html", "/gia-xang-20261107.html", False),
        ("/gia-vang-7112026.html", "/gia-xang-7112026.html", False),
        ("/gia-vang-07112026", "/gia-xang-07112026", False),
        ("/gia-vang-071126", "/gia-xang-071126", False),
        ("/lich-thi-2026.html", "/diem-thi-2026.html", False),
        ("/thuong-500000.html", "/phat-500000.html", False),
        ("/video/a-12345.html", "/tin/b-12345.html", False),
    ],
)
def test_which_addresses_are_one_article(first, second, same):
    assert (article_key(clean_url(first, URL)) == article_key(clean_url(second, URL))) is same


def test_outlets():
    hosts = ["video.bao.net", "www.bao.com.vn", "bao.vn", "127.0.0.1:81", "localhost:81"]
    assert [outlet_of(f"http://{host}/") for host in hosts] == ["bao.net", "bao.com.vn", *hosts[2:]]


MEDIA = "<media:content url='/a.jpg'><media:title>Ảnh</media:title><media:description>Chú thích</media:description>"
MEDIA += "</media:content>"
FIELDS = "<title>Lúa được mùa</title><link>https://bao.test/a</link><description>Năng suất tăng.</description>"
ENTITIES = f'<!DOCTYPE rss [\n<!ENTITY % lat1 PUBLIC "-//W3C//{"x" * 60}" "https://bao.test/{"x" * 60}.ent">\n]>\n'


@pytest.mark.parametrize(
    "feed",
    [
        f"<rss xmlns:media='http://search.yahoo.com/mrss/'><channel><item>{MEDIA}{FIELDS}</item></channel></rss>",
        f"<rss><channel><item>{FIELDS}{MEDIA}</item></channel></rss>",
        f"{ENTITIES}<rss><channel><item>{FIELDS}</item></channel></rss>",
        f"<rss><channel><item>{FIELDS}</item></channel>\n",
        f"<rss><channel><item>{FIELDS}<atom:link rel='enclosure'>https://bao.test/a.jpg</atom:link></item></channel></rss>",
        """<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="https://bao.test/a"/>
        <link rel="enclosure" type="image/jpeg">https://bao.test/a.jpg</link>
        <title>Lúa được mùa</title><summary>Năng suất tăng.</summary></entry></feed>""",
    ],
    ids=["caption first", "caption last", "outside entities", "no closing tag", "enclosure in RSS", "in Atom"],
)
def test_pictures_and_declarations_change_no_entry(feed):
    read = read_feed(feed.encode(), URL)
    assert [(*entry[:3], entry.content) for entry in read.entries] == [
        ("https://bao.test/a", "Lúa được mùa", "Năng suất tăng.", "")
    ]
    assert read.fault is None


def test_a_feed_cut_between_items_keeps_them_all():
    feed = read_feed(rss(item("/a", "A"), item("/b", "B")).removesuffix("</channel></rss>").encode(), URL)
    assert ([entry.title for entry in feed.entries], feed.fault.cause) == (["A", "B"], "cut short")


@pytest.mark.parametrize("title", ["Khi a<b và c>d thì sao", "Nếu x<i thì y>u", "Chỉ số <p value thấp> là gì"])
@pytest.mark.parametrize("write", [escape, "<![CDATA[{}]]>".format, str], ids=["escaped", "CDATA", "bare"])
def test_a_title_keeps_what_only_looks_like_a_tag(title, write):
    feed = rss(f"<item><title>{write(title)}</title><link>/a</link></item>")
    assert read_feed(feed.encode(), URL).entries[0].title == title


def test_the_shared_cases_of_feeds(shared):
    feeds = {path.stem: read_feed(path.read_bytes(), URL).entries for path in shared.glob("cases/feeds/*")}
    assert [entry.url for entry in feeds["enclosure-link"]] == ["https://bao.example/bai-a.html"]
    assert [entry.summary[:14] for entry in feeds["media-description"]] == ["Năng suất tăng"] * 2
    assert (len(feeds["doctype-entity"]), len(feeds["no-closing-rss"])) == (1, 2)
