"""`feeds add`: an outlet's feeds into the feed list."""

import os
import re
from contextlib import closing
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from phanloai.crawl.client import Client
from phanloai.crawl.config import CrawlSettings, FeedList, Source, own_list_path, parse_source, read_feed_list
from phanloai.crawl.discovery import Discovery, FoundFeed, discover
from phanloai.crawl.failure import Failure
from phanloai.crawl.list_editing import append_feeds
from phanloai.crawl.outlets import default_outlets, find_outlet
from phanloai.crawl.urls import escape_variables, feed_key, outlet_of
from phanloai.errors import InputError, SettingsError
from phanloai.masking import Secrets, mask
from phanloai.progress import Progress, no_progress
from phanloai.strings import short, tidy
from phanloai.topics import checked_name

_ADDRESS = re.compile(r"://|\$\{|^\S+[.:]\S+$")


@dataclass(frozen=True)
class Addition:
    """The feeds that were `added` to the list at `path`, and those that it had already.

    `skipped` maps each link that proved to be no usable feed to the reason. No address holds a secret.
    `site` is the home page of an outlet that has no feed, and so is listed for its sitemaps.
    """

    path: Path
    added: list[FoundFeed]
    known: list[FoundFeed]
    skipped: dict[str, str]
    site: str | None = None


def add_feeds(
    address_or_outlet: str,
    feeds: str | os.PathLike[str] | None = None,
    topic: str | None = None,
    delay: float | None = None,
    progress: Progress = no_progress,
) -> Addition:
    """Add a feed, the feeds of a page's outlet, or those of an outlet in the default list. Raises InputError.

    A `topic` replaces the proposed ones. `delay` replaces the list's for this search alone.
    """
    path, typed = Path(feeds).expanduser() if feeds else own_list_path(), tidy(address_or_outlet)
    topic, settings = topic and checked_name(topic, "A topic"), _read(path).settings
    if outlet := find_outlet(typed):
        name, found = outlet[0], Discovery([FoundFeed(one.url, one.topic) for one in outlet[1]], {})
    else:
        source = _source(typed)
        name = outlet_of(source.name)
        found = _discover(source, settings if delay is None else replace(settings, delay=delay), progress)
    listed = {feed_key(one.name): one for one in _read(path).feeds}  # again, as the search may have taken minutes
    added, known, written = [], [], []
    for feed in found.feeds:
        is_typed = not outlet and feed.url == source.url
        shown = source.name if is_typed else mask(feed.url)
        if before := listed.get(feed_key(shown)):
            known.append(FoundFeed(before.name, before.topic))
            continue
        listed[feed_key(shown)] = Source(feed.url, topic or feed.topic)
        added.append(FoundFeed(shown, topic or feed.topic))
        # A variable that the user typed is written as the variable, not as its value.
        url = typed if is_typed and source.known else escape_variables(feed.url)
        written.append(FoundFeed(url, topic or feed.topic))
    if written:
        append_feeds(path, name, written)
    if found.site and feed_key(found.site) not in map(feed_key, _read(path).sites):
        append_feeds(path, name, [FoundFeed(found.site, None)], are_sites=True)
    return Addition(path, added, known, {mask(url): reason for url, reason in found.skipped.items()}, found.site)


def _read(path: Path) -> FeedList:
    return read_feed_list(path, needs_feeds=False) if path.exists() else FeedList(())


def _source(typed: str) -> Source:
    if not _ADDRESS.search(typed):
        names = list(default_outlets().values())
        close = get_close_matches(typed[:50].title(), names, 1)
        hint = f"Did you mean {close[0]}?" if close else f"It has: {', '.join(names)}."
        raise InputError(f"The default list has no outlet {short(typed)!r}. {hint} For another, give its home page.")
    try:
        return parse_source(typed, "", "the feed")
    except SettingsError as error:
        raise InputError(f"Cannot add that: {error}") from None


def _discover(source: Source, settings: CrawlSettings, progress: Progress) -> Discovery:
    hide = Secrets([source.url], source.known).hide
    with closing(Client(settings)) as client:
        try:
            found = discover(client, source, progress)
        except Failure as failure:
            raise InputError(f"Cannot read {source.name}: {hide(str(failure))}. Check it in a browser.") from None
    if not (found.feeds or found.site):
        tried = "".join(f" {mask(url)}: {hide(reason)}." for url, reason in list(found.skipped.items())[:3])
        raise InputError(f"Found no feed from {source.name}.{tried} If the outlet has one, give its address.")
    return found
