"""Following an outlet's sitemaps to the addresses of its articles since a day."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from phanloai.crawl import politeness
from phanloai.crawl.address_dates import day_of_article, ends_of_sitemaps
from phanloai.crawl.client import Client
from phanloai.crawl.failure import Failure
from phanloai.crawl.sitemap import Location, Sitemap, read_sitemap
from phanloai.crawl.urls import clean_url, host_of, outlet_of
from phanloai.limits import SITEMAP_ARTICLES, SITEMAP_BYTES, SITEMAP_DEPTH, SITEMAPS
from phanloai.times import CLOCK_SLACK, VIETNAM, midnight

NO_SITEMAP = "no sitemap"

_USUAL_PATHS = ("/sitemap.xml", "/sitemap_index.xml")
_DAYS_IN_DRAFT = timedelta(14)
"""An article may be published this long after the day in its address."""

_OTHER_SITEMAP = re.compile(
    r"(?<![a-z])(?:tags?|authors?|users|keywords?|tu-khoa|tac-gia)(?![a-z])"
    r"|/(?:sitemap[-_])?(?:topics?|events?)(?:[-_]sitemap)?\.\w+$",
    re.IGNORECASE,
)
_OTHER_PAGE = re.compile(
    r"/(?:tags?|tu-khoa|chu-de|topic|author|tac-gia|tim-kiem|search)/|/(?:page|trang)[-/]\d{1,4}(?:\.\w+|/)?$"
    r"|\.(?:jpe?g|png|gif|webp|svg|pdf|docx?|xlsx?|zip|mp[34]|rss|css|js)$",
    re.IGNORECASE,
)
_SITEMAP_FILE = re.compile(r"sitemap.*\.xml(?:\.gz)?$", re.IGNORECASE)
_WORDS_OF_A_SECTION = 3


class Site(NamedTuple):
    """An outlet's home page. It may be on a private address only if it is `trusted`."""

    url: str
    trusted: bool

    def trusts(self, url: str) -> bool:
        """Whether an address in its sitemaps may be private."""
        return self.trusted and host_of(url) == host_of(self.url)


class SitemapWalk:
    """After `walk`, `articles` has the pages that may be articles from `since` on. `read` counts the sitemaps."""

    def __init__(self, client: Client, site: Site, since: date) -> None:
        self.client, self.site, self.since = client, site, since
        self.articles: dict[str, Location] = {}
        self.failures: list[tuple[str, Failure]] = []
        self.read = 0
        self._seen: set[str] = set()
        self._backoff = politeness.Backoff()

    def walk(self) -> "SitemapWalk":
        """From the sitemaps that robots.txt names or, if none of them can be read, from the usual addresses."""
        try:
            self._follow_all([Location(url) for url in self.client.sitemaps(self.site.url, self.site.trusted)], 0)
            for path in _USUAL_PATHS:
                if not self.read:
                    self._follow(clean_url(path, self.site.url), None, 0, is_guess=True)
            if not (self.read or self.failures):
                raise Failure(NO_SITEMAP, "robots.txt names none, and there is none at /sitemap.xml")
        except Failure as failure:
            self.failures.append((self.site.url, failure))
        return self

    def _follow_all(self, sitemaps: list[Location], depth: int) -> None:
        """The latest first. A date in the name counts before `lastmod`, which many outlets set to now, or never."""
        named = ends_of_sitemaps([one.url for one in sitemaps])
        ends = {one: named[one.url] or _day(one.modified) or date.max for one in sitemaps}
        for one in sorted(sitemaps, key=ends.__getitem__, reverse=True):
            if ends[one] >= self.since - CLOCK_SLACK and not _OTHER_SITEMAP.search(urlsplit(one.url).path):
                self._follow(one.url, named[one.url], depth)
            else:
                self.read += not depth  # the outlet has sitemaps, though not for these days

    def _follow(self, url: str, end: date | None, depth: int, is_guess: bool = False) -> None:
        if url in self._seen:
            return
        self._seen.add(url)
        if len(self._seen) > SITEMAPS:
            raise Failure("too large", f"more than {SITEMAPS:,} sitemaps. Give a later day")
        if self._backoff.is_due:
            raise Failure("postponed", "its sitemaps keep failing")
        try:
            sitemap, home = self._fetch(url, depth)
        except Failure as failure:
            self._backoff.note(failure)
            if failure.transient or not is_guess or failure.cause in ("too large", "private address"):
                self.failures.append((url, failure))
            return
        self._backoff.note(sitemap)
        self.read += 1
        self.failures += [(url, sitemap.fault)] if sitemap.fault else []
        children, outlet = [], outlet_of(self.site.url)
        for one in sitemap.locations:
            if sitemap.is_index or _SITEMAP_FILE.search(one.url[-200:]):
                children += [one] if outlet_of(one.url) in (outlet, outlet_of(home)) else []
            elif outlet_of(one.url) == outlet and self._is_recent(one) and (one.published or _may_be_article(one.url)):
                self._add(one, end)
        self._follow_all(children, depth + 1)

    def _fetch(self, url: str, depth: int) -> tuple[Sitemap, str]:
        if depth >= SITEMAP_DEPTH:
            raise Failure("too large", f"indexes are nested more than {SITEMAP_DEPTH} deep")
        return _fetch_sitemap(self.client, self.site, url)

    def _is_recent(self, page: Location) -> bool:
        """Whether it may be from `since` or later. Only its page gives the exact date."""
        begun = day_of_article(page.url)
        if page.published or not begun:
            return (_day(page.published or page.modified) or date.max) >= self.since
        return begun >= self.since or (
            begun + _DAYS_IN_DRAFT >= self.since and self.since <= (_day(page.modified) or date.max)
        )

    def _add(self, page: Location, end: date | None) -> None:
        """`modified` becomes the best guess at its date, for when the page gives none."""
        if len(self.articles) >= SITEMAP_ARTICLES:
            raise Failure("too large", f"more than {SITEMAP_ARTICLES:,} articles. Give a later day")
        days = (midnight(day) for day in (day_of_article(page.url), end) if day and day != _day(page.modified))
        guesses = [moment for moment in (page.modified, *days) if moment and moment <= datetime.now(VIETNAM)]
        if page.published or page.url not in self.articles:
            self.articles[page.url] = page._replace(modified=min(guesses, default=None))


def has_sitemap(client: Client, site: Site) -> bool:
    """Whether one of the first sitemaps that a walk would try can be read."""
    named = []
    with suppress(Failure):
        named = client.sitemaps(site.url, site.trusted)[: politeness.MAX_CONSECUTIVE_FAILURES]
    for url in (*named, *(clean_url(path, site.url) for path in _USUAL_PATHS)):
        with suppress(Failure):
            if _fetch_sitemap(client, site, url)[0].locations:
                return True
    return False


def _fetch_sitemap(client: Client, site: Site, url: str) -> tuple[Sitemap, str]:
    """The sitemap, and its address after redirects."""
    response = client.get(url, SITEMAP_BYTES, trusted=site.trusts(url))
    return read_sitemap(response.body, response.url, response.charset), response.url


def has_number(url: str) -> bool:
    """Most articles' addresses have one, and those of sections and of pages such as `/lien-he` have none."""
    address = urlsplit(url)
    return bool(re.search(r"\d", unquote(address.path + address.query)))


def _may_be_article(url: str) -> bool:
    path = urlsplit(url).path
    words = path.rstrip("/").rpartition("/")[2].split("-")
    return not _OTHER_PAGE.search(path) and (has_number(url) or len(words) > _WORDS_OF_A_SECTION)


def _day(moment: datetime | None) -> date | None:
    return moment.astimezone(VIETNAM).date() if moment and moment.year < date.max.year else None
