"""The forms of the briefing. Chats are played by a server on loopback, which gets what Apprise would send them."""

import re
from dataclasses import replace
from datetime import date
from email.policy import SMTP

import lxml.html
import pytest

from phanloai.briefing.content import Briefing, Link, Mention, Rising, Story, SubjectNews, TopicNews
from phanloai.briefing.mail import mail_html
from phanloai.briefing.sending import Parcel, read_addresses, send_all
from tests.crawl.conftest import dns, outlet, serve  # noqa: F401
from tests.nightly.test_delivery import hook, smtp  # noqa: F401

HOSTILE = "<!channel> @everyone &lt;@U1&gt; *a* _b_ `c` [d](https://x.test) <b>e</b> R&D\r\nBcc: x@x.test"
TELEGRAM, SLACK = "tgram://123456789:abcdefg_hijklmnop/-1001", "slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ"
DISCORD = f"discord://{'1' * 18}/{'a' * 64}"


def story(number, title="Đội tuyển thắng đậm ở vòng loại nhờ những cầu thủ trẻ " * 2):
    url = "https://bao{}.test/@a_(b)|{}-{}.html?x=1&y=2"
    links = tuple(Link(number, f"bao{n}.test", title, url.format(n, "tin-" * 20, number)) for n in range(12))
    return Story(number, title, "Những điều đáng chú ý. " * 30, links, len(links))


def briefing(subjects=3, topics=12):
    mentions = tuple(Mention(story(n), "Một câu rất dài. " * 30) for n in range(20, 29))
    return Briefing(
        day=date(2026, 11, 7),
        language="vi",
        articles=2363,
        warnings=("Không đọc được 1 trong 82 nguồn tin.",),
        main_stories=(story(0, HOSTILE), *map(story, range(1, 10))),
        subjects=tuple(SubjectNews("s", f"Theo dõi {n}", mentions) for n in range(subjects)),
        topics=tuple(TopicNews("t", f"Mục {n}", tuple(map(story, range(30, 60)))) for n in range(topics)),
        rising=(Rising(HOSTILE, 9, 0.2),),
    )


def posted(address, attribute, hook):  # noqa: F811
    ((destination,),) = read_addresses([address], 5)
    setattr(destination.service, attribute, hook.server.url + "/hook?")
    assert [error for _, error in send_all([[Parcel(destination, briefing())]], 5)] == [None]
    (payload,) = hook.received
    return payload


def assert_is_short_and_whole(text, links, limit):
    assert len(text.encode("utf-16-le")) // 2 <= limit and "@" not in text
    assert "Không đọc được 1" in text and "Theo dõi 0" in text
    assert len(links) == text.count("•") >= 4 and all(re.search(r"\.html\?x=1&(amp;)?y=2$", link) for link in links)


def test_telegram_gets_one_message_in_its_html(hook):  # noqa: F811
    payload = posted(TELEGRAM, "notify_url", hook)
    page = lxml.html.fragment_fromstring(payload["text"], create_parent="b")
    assert payload["parse_mode"] == "HTML" and {element.tag for element in page.iter()} == {"a", "b"}
    assert "<b>e</b> R&D Bcc" in page.text_content() and payload["text"].count("\n•") == payload["text"].count("•")
    assert_is_short_and_whole(payload["text"], page.xpath("//a/@href"), 4096)


@pytest.mark.parametrize("options", ["", "?blocks=yes&overflow=split"])
def test_slack_gets_one_message_in_which_only_the_links_are_markup(hook, options):  # noqa: F811
    (attachment,) = posted(SLACK + options, "webhook_url", hook)["attachments"]
    text = attachment["blocks"][1]["text"]["text"] if options else attachment["text"]
    links = re.findall(r"<(https://bao0[^|<>]+)\|[^|<>*_`\\]+>", text)
    assert text.count("<") == text.count(">") == len(links) and "R&amp;D" in text
    assert_is_short_and_whole(text, links, 3000 if options else 4000)


def test_discord_gets_markdown_that_pings_nobody(hook):  # noqa: F811
    payload = posted(DISCORD, "notify_url", hook)
    text = payload["content"]
    assert_is_short_and_whole(text, re.findall(r"\[[^][]+\]\(([^()]+)\)", text), 2000)


@pytest.mark.parametrize(("subjects", "topics"), [(0, 0), (3, 12), (15, 27), (200, 200)])
def test_the_mail_stays_under_gmails_limit_and_headlines_are_text(smtp, subjects, topics):  # noqa: F811
    ((destination,),) = read_addresses([smtp.url("lan@bao.test")], 5)
    assert [error for _, error in send_all([[Parcel(destination, briefing(subjects, topics))]], 5)] == [None]
    ((_, mail),) = smtp.received
    html = mail.get_body(["html"]).get_content()
    page = lxml.html.fromstring(html)
    assert len(mail.as_bytes(policy=SMTP)) < 102_000 and "Bcc" not in mail and len(page.xpath("//h3")) == 10
    assert not page.xpath("//details|//style|//script|//img|//*[@class]") and "<b>e</b> R&D" in page.text_content()
    assert ("Theo dõi 2" in html) == (subjects > 0)


def test_the_mail_is_in_the_briefings_language():
    html = mail_html(replace(briefing(), language="en", warnings=()))
    assert "Briefing 07/11/2026: 2,363 articles" in html and "Main stories" in html and "Tin chính" not in html
