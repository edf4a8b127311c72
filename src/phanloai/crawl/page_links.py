"""The links of a page that may lead to its outlet's feeds."""

import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from phanloai.crawl.connection import Response
from phanloai.crawl.failure import Failure
from phanloai.crawl.page import parse_page
from phanloai.crawl.sections import sections_of_feed, topic_of
from phanloai.crawl.urls import clean_url, outlet_of
from phanloai.errors import InputError
from phanloai.strings import tidy

FEED_FILE = re.compile(r"\.(?:rss|atom|xml)$", re.IGNORECASE)

_FEED_TYPE = re.compile(r"rss|atom|rdf", re.IGNORECASE)
_FEED_WORD = re.compile(r"(?<![a-z])rss|(?<![a-z])(?:feeds?|atom)(?![a-z])", re.IGNORECASE)
_NOT_NEWS = re.compile(r"\bcomments?\b|sitemap|podcast", re.IGNORECASE)
_WRITTEN_OUT = re.compile(r"https?://[^\s<>\"']{1,300}\.(?:rss|atom)\b")
_HEADLINE = re.compile(r"(?:-[^-/]+){6}")


class Link(NamedTuple):
    url: str
    text: str = ""


class PageLinks(NamedTuple):
    """`feeds` lead to a feed or to a page that lists feeds. `sections` lead to the sections that have a topic."""

    feeds: list[Link]
    sections: list[Link]


def read_links(response: Response) -> PageLinks:
    """Only a feed that the page announces in its head may be on another site."""
    try:
        root = parse_page(response)
    except InputError:
        return PageLinks([], [])
    base = next(
        (one.url for tag in root.iter("base") for one in _link(tag.get("href", ""), "", response.url)), response.url
    )
    announced = [
        link
        for tag in root.iter("link")
        if "alternate" in tag.get("rel", "").lower() and _FEED_TYPE.search(tag.get("type", ""))
        for link in _link(tag.get("href", ""), tag.get("title", ""), base)
    ]
    anchors = [link for tag in root.iter("a") for link in _link(tag.get("href", ""), "".join(tag.itertext()), base)]
    written = _WRITTEN_OUT.findall(" ".join([*root.xpath("//body//text()[not(parent::script)] | //input/@value")]))
    anchors += [link for url in written for link in _link(url, "", base)]
    own = [link for link in anchors if outlet_of(link.url) == outlet_of(response.url)]
    feeds = [link for link in (*announced, *filter(_may_lead_to_feeds, own)) if not _NOT_NEWS.search(link.url)]
    return PageLinks(feeds, [link for link in own if not _may_lead_to_feeds(link) and _is_section(link)])


def _link(href: str, text: str, base: str) -> list[Link]:
    with suppress(Failure):
        return [Link(clean_url(href, base), tidy(text[:500]))] if href.strip()[:1] not in ("", "#") else []
    return []


def _may_lead_to_feeds(link: Link) -> bool:
    address = urlsplit(link.url)
    named = _FEED_WORD.search(f"{address.netloc}{address.path}?{address.query}") and not _HEADLINE.search(address.path)
    return bool(named or FEED_FILE.search(address.path) or _FEED_WORD.search(link.text if len(link.text) < 20 else ""))


def _is_section(link: Link) -> bool:
    sections = sections_of_feed(link.url)
    return len(sections) == 1 and bool(topic_of([*sections, link.text]))
