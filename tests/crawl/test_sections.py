import json
from datetime import date

import pytest

from phanloai.crawl.address_dates import day_of_article, ends_of_sitemaps
from phanloai.crawl.config import read_feed_list
from phanloai.crawl.metadata import read_metadata
from phanloai.crawl.sections import SectionTopics, sections_of_feed, topic_of
from phanloai.sources.decoding import decode
from phanloai.sources.html_blocks import parse
from phanloai.topics import BUNDLED_TOPICS

LABELS = {label: label for label in BUNDLED_TOPICS}


@pytest.mark.parametrize(
    ("sections", "topic"),
    [
        ("KINH TẾ", "kinh-doanh"),
        ("kinhte-311.rss", "kinh-doanh"),
        ("Sức khoẻ", "suc-khoe"),
        ("Ô tô & Xe máy", "xe"),
        ("Thế giới số", "khoa-hoc-cong-nghe"),
        ("Kinh doanh>Quốc tế", "kinh-doanh"),
        ("Thời sự>Pháp luật", "phap-luat"),
        ("Thể thao>Xe", "the-thao"),
        ("Video>Tin thể thao", "the-thao"),
        ("Giáo dục - Khoa học", None),
        ("Xem nhiều", None),
        ("Kinh tế tăng trưởng mạnh", None),
    ],
)
def test_a_section_has_one_topic_or_none(sections, topic):
    assert topic_of(sections.split(">")) == topic


def test_the_rule_gives_the_default_lists_topics():
    assert all(topic_of(sections_of_feed(feed.url)) == feed.topic for feed in read_feed_list().feeds if feed.topic)


def test_the_feed_lists_topic_for_a_section_holds_for_that_outlets_articles():
    feeds = {"nong-nghiep": "Nông nghiệp", "xe": "doi-song", "tin-tuc": "thoi-su"}
    find = SectionTopics(((f"https://a.test/rss/{slug}.rss", label) for slug, label in feeds.items()), LABELS).find
    assert find("https://a.test/1.html", ["Kinh doanh", "Nông nghiệp"]) == "Nông nghiệp"
    assert find("https://a.test/1.html", ["Sức khỏe", "Tin tức"]) == "suc-khoe"
    assert (find("https://a.test/xe/1.html"), find("https://b.test/xe/1.html")) == ("doi-song", "xe")


def test_a_breadcrumb_leaves_out_the_home_page_of_an_outlet_named_like_a_section():
    steps = [{"name": "Pháp luật", "item": "https://a.test/"}, {"item": {"@id": "/the-thao", "name": "Thể thao"}}]
    graph = {"@graph": [{"name": "Xe"}, {"itemListElement": steps, "@type": "BreadcrumbList"}]}
    page = f'<script type="application/ld+json">{json.dumps(graph)}</script><p class="time">1/1/2020</p><h1>Tin</h1>'
    metadata = read_metadata(parse(f'{page}<span class="date">Thứ bảy, 7/3/2026, 10:05 (GMT+7)</span>'))
    assert (metadata.sections, str(metadata.published)) == (("Thể thao", "the-thao"), "2026-03-07 03:05:00+00:00")


@pytest.mark.parametrize(
    ("name", "topic", "day"),
    [
        ("vnexpress-1", "kinh-doanh", "2026-03-06"),
        ("vnexpress-8", "the-thao", "2022-03-30"),
        ("dantri-1", "kinh-doanh", "2026-03-07"),
        ("cafef-2", "bat-dong-san", "2026-03-07"),
        ("vietnamnet-2", "khoa-hoc-cong-nghe", "2019-03-24"),
        ("baodautu-1", None, "2026-03-07"),
    ],
)
def test_real_pages(shared, name, topic, day):
    metadata = read_metadata(parse(decode((shared / f"web/pages/{name}.html").read_bytes())))
    assert (topic_of(metadata.sections), str(metadata.published.date())) == (topic, day)


@pytest.mark.parametrize(
    ("name", "end"),
    [
        ("news-2024-02-07.xml", date(2024, 2, 7)),
        ("20240207.xml.gz", date(2024, 2, 13)),
        ("Article-2024-02-01.xml", date(2024, 2, 29)),
        ("part-2024-02-01.xml", date(2024, 2, 29)),
        ("Article-2024-05-01.xml", date(2024, 5, 31)),
        ("sitemap-article-11-2024-01.xml", date(2024, 11, 30)),
        ("news-2024-2.xml", date(2024, 2, 29)),
        ("sitemaps-2024-2-1-5.xml", date(2024, 2, 29)),
        ("articles-2024-sitemap.xml?m=2&d=7", date(2024, 2, 29)),
        ("post-2024.xml", date(2024, 12, 31)),
        ("post-sitemap12.xml", None),
    ],
)
def test_a_sitemaps_name_tells_its_last_day(name, end):
    index = [name, "news-2024-02-08.xml", "news-2024-02-29.xml", "20240214.xml.gz", "20240221.xml.gz"]
    index += ["Article-2024-03-01.xml", "part-2024-02-02.xml"]
    assert ends_of_sitemaps([f"https://a.test/{one}" for one in index])[f"https://a.test/{name}"] == end


def test_only_a_whole_time_stamp_in_an_address_is_a_date():
    stamped = ("/a-20240207080054340.htm", "/a-185240207080054340.htm", "/2024/02/07/a/")
    assert {day_of_article(path) for path in stamped} == {date(2024, 2, 7)}
    assert not any(map(day_of_article, ("/a-20240207.html", "/ngay-2024-02-07-a-5100001.html")))
