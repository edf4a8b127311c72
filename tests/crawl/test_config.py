import pytest

from phanloai.crawl.config import CrawlSettings, FeedList, Source, read_feed_list
from phanloai.crawl.urls import outlet_of
from phanloai.errors import InputError
from phanloai.topics import BUNDLED_TOPICS

TOML = '[crawl]\ndelay = 2 # giây\n[[feed]]\nurl = "https://bao.test/a.rss"\ntopic = "Thể thao"\n'


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "feeds").write_bytes(text.encode(encoding))
    return read_feed_list(tmp_path / "feeds")


def test_the_default_list_has_sections_with_the_bundled_topics():
    feeds = read_feed_list().feeds
    assert len(feeds) > 50 and all(feed.url.startswith("https://") and "home" not in feed.url for feed in feeds)
    assert {feed.topic for feed in feeds} <= {None, *BUNDLED_TOPICS}


@pytest.mark.parametrize("topic", BUNDLED_TOPICS)
def test_the_default_list_has_each_topic_from_three_outlets(topic):
    assert len({outlet_of(feed.url) for feed in read_feed_list().feeds if feed.topic == topic}) >= 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_toml_as_people_type_and_save_it(tmp_path, encoding):
    typed = TOML.replace("\n", "\r\n").replace("[feed]", "[Feed]").replace('url = "https://', 'URL = " ')
    expected = FeedList((Source("https://bao.test/a.rss", "Thể thao"),), CrawlSettings(delay=2))
    assert read(tmp_path, TOML + TOML[TOML.index("[[") :], encoding) == read(tmp_path, typed, encoding) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_opml(tmp_path, encoding):
    opml = f"""<?xml version="1.0" encoding="{encoding}"?><opml><body><!-- tin -->
        <outline text="THỂ THAO"><outline text="Báo" xmlUrl="https://bao.test/a?x=1&y=2"/></outline>
        <outline text="Đọc sau"><outline text="Xe" xmlurl="https://bao.test/b"/>
        <outline xmlUrl="https://bao.test/c" category="/Tin/Du lịch"/><outline xmlUrl="bao.test/d" topic="riêng"/>
        </outline></body></opml>"""
    found = [(feed.url[17:], feed.topic) for feed in read(tmp_path, opml, encoding).feeds]
    assert found == [("a?x=1&y=2", "the-thao"), ("b", None), ("c", "du-lich"), ("d", "riêng")]


@pytest.mark.parametrize(
    "url",
    ["file:///tin.xml", "file:tin.xml", r"C:\tin.xml", "/home/tin.xml", "exec:tin", "ftp://a:matkhau@bao.test", ""],
)
def test_an_unusable_outline_is_named_and_a_commented_one_is_left_out(tmp_path, url):
    opml = f"""<opml><body><outline xmlUrl="FEED:https://bao.test/a"/>
        <outline type="rss" xmlUrl="{url}"/>
        <outline isComment="true" xmlUrl="{url}"/><outline isComment="false" xmlUrl="bao.test:8080/b"/>
        <outline isComment="TRUE" text="Cũ"><outline xmlUrl="https://bao.test/c"/></outline></body></opml>"""
    listed = read(tmp_path, opml)
    assert [feed.url for feed in listed.feeds] == ["https://bao.test/a", "https://bao.test:8080/b"]
    (message,) = listed.skipped
    assert str(tmp_path) in message and "line 2" in message and "matkhau" not in message and "\n" not in message


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "lists no feed"),
        (TOML.replace("delay", "dealy"), "Did you mean delay"),
        (TOML.replace("= 2", "= -1"), "delay is -1"),
        (TOML.replace("= 2", "= nan"), "delay is nan"),
        (TOML.replace("= 2", '= "2"'), "without quotes"),
        (TOML.replace("= 2", "= 1,5"), "line 2"),
        (TOML.replace("delay = 2", 'contact = "a\\nX: y"'), "contact"),
        (TOML.replace("https", "file"), "feed 1 is not an http"),
        ("[[feed]]\ntopic = 'xe'", "feed 1 has no url"),
        ("a = " + "[" * 5000, "not TOML"),
        ("<opml><body>", "not OPML"),
        ("<opml>" + "<outline>" * 5000, "not OPML"),
        ("<rss><channel/></rss>", "no outline"),
        ('<opml><outline xmlUrl="file:///tin.xml"/></opml>', "line 1 is not an http"),
    ],
    ids=range(14),
)
def test_a_mistake_is_named_in_one_line(tmp_path, text, said):
    with pytest.raises(InputError, match=said) as caught:
        read(tmp_path, text)
    assert str(tmp_path) in str(caught.value) and "\n" not in str(caught.value)
