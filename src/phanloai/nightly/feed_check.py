"""`feeds check`: trying each feed and one of its pages, without an archive."""

from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import chain
from typing import NamedTuple

from phanloai.crawl.client import Client
from phanloai.crawl.config import FeedList, Source
from phanloai.crawl.failure import Failure
from phanloai.crawl.fetch import FetchedFeed, fetch_feed
from phanloai.crawl.page import fetch_page
from phanloai.crawl.parallel import by_host
from phanloai.crawl.sitemap_walk import NO_SITEMAP, Site, has_sitemap
from phanloai.masking import Secrets
from phanloai.progress import Progress, no_progress
from phanloai.store.status import STALE_DAYS
from phanloai.times import CLOCK_SLACK, local_time, stamp

_PAGES_TRIED = 3
"""One page may be a video, or deleted."""


class FeedCheck(NamedTuple):
    """`newest` is the time of the latest item. `problem` is None for a feed that works."""

    url: str
    topic: str | None
    items: int
    newest: str | None
    problem: str | None


def check_feeds(listed: FeedList, progress: Progress = no_progress) -> list[FeedCheck]:
    """In the order of the list, and then its sites."""
    with closing(Client(listed.settings)) as client:
        batches = by_host(client, listed.feeds, lambda source: _check(client, source))
        outcomes = dict(progress(chain.from_iterable(batches), "Feeds", len(listed.feeds)))
        sites = {url: None if has_sitemap(client, Site(url, True)) else NO_SITEMAP for url in listed.sites}
    checks = []
    first_with: dict[frozenset[str] | None, Source] = {}
    for source in listed.feeds:
        outcome = outcomes[source]
        is_read = not isinstance(outcome, Failure)
        check, items = outcome if is_read else (FeedCheck(source.name, source.topic, 0, None, str(outcome)), None)
        first = first_with.setdefault(items, source)
        twin = items and first.topic != source.topic and f"it has the same items as {first.name}, so one may not exist"
        problem = check.problem or twin
        checks.append(check._replace(problem=Secrets([source.url], source.known).hide(problem) if problem else None))
    return checks + [FeedCheck(url, None, 0, None, problem) for url, problem in sites.items()]


def _check(client: Client, source: Source) -> tuple[FeedCheck, frozenset[str]]:
    fetched = fetch_feed(client, source, None, None)
    if fetched is None:
        raise Failure("HTTP 304")
    feed, now = fetched.feed, datetime.now(UTC)
    dates = [entry.published for entry in feed.entries if entry.published]
    newest = max((moment for moment in dates if moment < now + CLOCK_SLACK), default=None)
    problems = [feed.fault] if feed.fault else []
    if not feed.entries:
        problems.append(next(iter(feed.bad_links), Failure("it has no items")))
    elif newest and now - newest > timedelta(STALE_DAYS):
        problems.append(Failure("stale", f"its newest item is from {local_time(stamp(newest), '%Y-%m-%d')}"))
    elif dates and not newest:
        problems.append(Failure("its dates are in the future", "check this machine's clock"))
    problem = "; ".join(map(str, filter(None, [*problems, _page_problem(client, fetched)]))) or None
    check = FeedCheck(source.name, source.topic, len(feed.entries), stamp(newest) if newest else None, problem)
    return check, feed.article_keys


def _page_problem(client: Client, fetched: FetchedFeed) -> str | None:
    problems = []
    for entry in fetched.feed.entries[:_PAGES_TRIED]:
        url = fetched.links.get(entry.url, entry.url)
        try:
            if fetch_page(client, url, fetched.trusts(url), entry.title, entry.summary).page.body:
                return None
            problems.append(f"its pages have no text, as at {entry.url}")
        except Failure as failure:
            problems.append(f"its pages cannot be read: {failure}, as at {entry.url}")
    return next(iter(problems), None)
