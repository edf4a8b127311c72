"""Finding an outlet's feeds from any of its pages, each with the topic of its section."""

import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from phanloai.crawl import politeness
from phanloai.crawl.client import Client
from phanloai.crawl.config import Source
from phanloai.crawl.connection import Response
from phanloai.crawl.failure import Failure
from phanloai.crawl.feed import Feed, read_feed
from phanloai.crawl.fetch import get_listed
from phanloai.crawl.page_links import FEED_FILE, Link, PageLinks, read_links
from phanloai.crawl.sections import breadth, is_front_page, section_key, sections_of_feed, topic_of
from phanloai.crawl.sitemap_walk import Site, has_sitemap
from phanloai.crawl.urls import clean_url, home_of, host_of, outlet_of
from phanloai.limits import FEED_BYTES, FEEDS_TRIED
from phanloai.progress import Progress

_USUAL_PATHS = ("/rss", "/rss.htm", "/rss.html", "/rss/home.rss", "/home.rss", "/rss.xml", "/feed", "/atom.xml")
_SECTION_PATHS = ("/rss/{}.rss", "/{}.rss", "/rss/{}.xml", "/rss/{}", "/{}/feed", "/category/{}/feed")
_NO_SUCH_SECTION = "khong-co-muc-nay"
_SECTION_NUMBER = re.compile(r"(?<!rss)(?<!/v)\d", re.IGNORECASE)
_TITLE_PARTS = re.compile(r" [-–—|»] |: ")
_HTML = re.compile(rb"(?:(?!<rss|<feed|<rdf).){0,1000}<(?:!doctype html|html)", re.IGNORECASE | re.DOTALL)
_SHORT_PAGE = 20_000
"""In bytes. A page up to this size may be a script challenge, which `read_feed` detects."""

_ENOUGH_TOPICS = 3
"""With feeds for fewer topics, an outlet is searched for more."""


class FoundFeed(NamedTuple):
    url: str
    topic: str | None


class Discovery(NamedTuple):
    """`feeds` are in the order in which to list them. `skipped` maps the other links to feeds to the reason.

    `site` is the home page of an outlet that has sitemaps but no feed.
    """

    feeds: list[FoundFeed]
    skipped: dict[str, str]
    site: str | None = None


def discover(client: Client, source: Source, progress: Progress) -> Discovery:
    """The feed at an address that the user gave or, if it is a page, all of its outlet's. Raises Failure."""
    response = get_listed(client, source)
    try:
        return Discovery([FoundFeed(source.url, _topic(Link(source.name), _feed_in(response)))], {})
    except Failure as failure:
        path = urlsplit(source.url).path
        if failure.cause != "not a feed" or (FEED_FILE.search(path) and "sitemap" not in path.lower()):
            raise
    home = home_of(response.url)
    found = _Search(client, host_of(source.url), home, progress).starting_at(response)
    site = Site(home, host_of(home) == host_of(source.url))
    return found._replace(site=home) if not (found.feeds or source.known) and has_sitemap(client, site) else found


class _Search:
    """Only the `named_host`, which the user gave, may be private."""

    def __init__(self, client: Client, named_host: str, home: str, progress: Progress) -> None:
        self.client, self.named_host, self.home, self.progress = client, named_host, home, progress
        self.feeds: dict[Link, Feed] = {}
        self.skipped: dict[str, str] = {}
        self.tried: set[str] = set()
        self.fallbacks: dict[str, frozenset[str]] = {}
        self.backoff = politeness.Backoff()

    def starting_at(self, page: Response) -> Discovery:
        """Follow the links of that page and of the home page. For missing topics, try usual addresses and sections."""
        self.tried.add(page.url)
        pages = [read_links(page), *filter(None, [self._try(Link(self.home), is_guess=True)])]
        self._follow([link for one in pages for link in one.feeds])
        for path in _USUAL_PATHS:
            if len(self._topics()) < _ENOUGH_TOPICS and (listed := self._try(Link(self._at(path)), is_guess=True)):
                self._follow(listed.feeds)
        sections = {section_key(sections_of_feed(link.url)[0]): link for one in pages for link in one.sections}
        for link in self.progress(sections.values(), "Sections", len(sections)):
            if topic_of([*sections_of_feed(link.url), link.text]) not in self._topics():
                self._try_section(link)
        return Discovery(self._distinct(), self.skipped)

    def _follow(self, links: list[Link], depth: int = 0) -> None:
        """A subsection's feed adds nothing if its section has a feed with the same topic."""
        ordered = sorted(links, key=lambda link: (len(sections_of_feed(link.url)), not topic_of([link.text])))
        for link in self.progress(ordered, "Feeds", len(ordered)):
            if not self._is_covered(link) and (page := self._try(link)) and not depth:
                self._follow(page.feeds, depth + 1)

    def _try_section(self, section: Link) -> None:
        before = len(self.feeds)
        if page := self._try(section, is_guess=True):
            self._follow(page.feeds)
        slug = sections_of_feed(section.url)[0].partition(".")[0]
        for pattern in _SECTION_PATHS:
            if len(self.feeds) == before:
                self._try(Link(self._at(pattern.format(slug)), section.text), is_guess=True)

    def _is_fallback(self, url: str, feed: Feed) -> bool:
        """Whether the outlet gives the same items, mostly its latest news, for a section that does not exist.

        Where a number beside the name chooses the section, as in `/830/chung-khoan.rss`, this cannot be tested.
        """
        sections, address = sections_of_feed(url), urlsplit(url)
        if not topic_of(sections) or sections[-1] not in address.path:
            return False
        path = address.path.replace(sections[-1].partition(".")[0], _NO_SUCH_SECTION)
        if _SECTION_NUMBER.search(f"{path}?{address.query}"):
            return False
        if (probe := address._replace(path=path).geturl()) not in self.fallbacks:
            self.fallbacks[probe] = frozenset()
            with suppress(Failure):
                self.fallbacks[probe] = _feed_in(self._get(probe)).article_keys
        return self.fallbacks[probe] == feed.article_keys

    def _try(self, link: Link, is_guess: bool = False) -> PageLinks | None:
        """Note the feed at a link, or give the links of the page that is there."""
        if link.url in self.tried:
            return None
        self.tried.add(link.url)
        response = None
        try:
            response = self._get(link.url)
            feed = _feed_in(response)
            if self._is_fallback(link.url, feed):
                raise Failure("it does not exist", "the outlet gives the same items for any name")
            self.feeds[link] = feed
        except Failure as failure:
            if response and failure.cause == "not a feed" and not link.url.endswith((".rss", ".xml")):
                return read_links(response)
            if not is_guess:
                self.skipped[link.url] = str(failure)
        return None

    def _get(self, url: str) -> Response:
        if len(self.tried) > FEEDS_TRIED:
            raise Failure(f"not tried, after {FEEDS_TRIED} other addresses")
        if self.backoff.is_due:
            raise Failure("not tried, as the host keeps failing")
        try:
            response = self.client.get(url, FEED_BYTES, trusted=host_of(url) == self.named_host)
        except Failure as failure:
            if failure.transient and outlet_of(url) == outlet_of(self.home):
                self.backoff.note(failure)
            raise
        self.backoff.note(response)
        return response

    def _is_covered(self, link: Link) -> bool:
        sections = [*map(section_key, sections_of_feed(link.url))]
        parents = (one for one in self.feeds if [*map(section_key, sections_of_feed(one.url))] == sections[:1])
        return len(sections) > 1 and any(topic_of(sections) == _topic(one, self.feeds[one]) for one in parents)

    def _distinct(self) -> list[FoundFeed]:
        """Feeds with the same items are one. If they claim different topics, it is the home feed under other names."""
        alike: dict[frozenset[str], list[FoundFeed]] = {}
        for link, feed in self.feeds.items():
            alike.setdefault(feed.article_keys, []).append(FoundFeed(link.url, _topic(link, feed)))
        found = []
        for group in alike.values():
            is_home = any(is_front_page(one.url) for one in group) or len({one.topic for one in group} - {None}) > 1
            first, *others = sorted(group, key=lambda one: (one.topic is None) != is_home)
            found.append(first._replace(topic=None) if is_home else first)
            self.skipped |= {one.url: f"it has the same items as {first.url}" for one in others}
        return sorted(found, key=lambda one: breadth(one.topic))

    def _topics(self) -> set[str]:
        return {topic for link, feed in self.feeds.items() if (topic := _topic(link, feed))}

    def _at(self, path: str) -> str:
        return clean_url(path, self.home)


def _feed_in(response: Response) -> Feed:
    """Raises Failure if it is not a feed, and for an empty feed, which some outlets give in place of a 404."""
    if len(response.body) > _SHORT_PAGE and _HTML.match(response.body):
        raise Failure("not a feed", "a web page")
    feed = read_feed(response.body, response.url, response.charset)
    if not feed.entries:
        raise Failure("it has no items")
    return feed


def _topic(link: Link, feed: Feed) -> str | None:
    """By the address, the words of the link, or the feed's title. A home feed's title may name many sections."""
    if is_front_page(link.url):
        return None
    return topic_of(sections_of_feed(link.url)) or _only_topic(link.text) or _only_topic(feed.title)


def _only_topic(title: str) -> str | None:
    topics = {topic_of([name]) for name in _TITLE_PARTS.split(title)} - {None}
    return topics.pop() if len(topics) == 1 else None
