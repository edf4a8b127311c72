"""Fetching a feed that the user listed, with its login and its secrets."""

from base64 import b64encode
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from phanloai.crawl.client import Client
from phanloai.crawl.config import Source
from phanloai.crawl.connection import Response
from phanloai.crawl.failure import MISSING_VARIABLE, Failure
from phanloai.crawl.feed import Entry, Feed, read_feed
from phanloai.crawl.urls import host_of, split_login
from phanloai.limits import FEED_BYTES
from phanloai.masking import Secrets, not_set


class FetchedFeed(NamedTuple):
    """`local_host` is the private host that served the feed, to which its links may lead.

    The entries are without the secrets of the feed's address. `links` maps each link that held one to the real link.
    """

    feed: Feed
    etag: str | None
    last_modified: str | None
    local_host: str | None
    links: dict[str, str]

    def trusts(self, url: str) -> bool:
        """Whether one of its links may lead to a private address."""
        return host_of(url) == self.local_host


def get_listed(client: Client, source: Source, etag: str | None = None, last_modified: str | None = None) -> Response:
    """What is at an address that the user gave. It may be private, and hold a login."""
    if source.missing:
        raise Failure(MISSING_VARIABLE, not_set(source.missing))
    url, login = split_login(source.url)
    basic = login and "Basic " + b64encode(unquote_to_bytes(login if ":" in login else f"{login}:")).decode()
    headers = {"If-None-Match": etag, "If-Modified-Since": last_modified, "Authorization": basic}
    return client.get(url, FEED_BYTES, trusted=True, headers={name: one for name, one in headers.items() if one})


def fetch_feed(client: Client, source: Source, etag: str | None, last_modified: str | None) -> FetchedFeed | None:
    """A feed that the user listed, or None if it is unchanged."""
    response, url = get_listed(client, source, etag, last_modified), split_login(source.url)[0]
    if response.status == 304:
        return None
    local_host = host_of(url) if client.is_local(url) and host_of(response.url) == host_of(url) else None
    feed = read_feed(response.body, response.url, response.charset)
    secrets = Secrets((url, response.url), source.known)
    links = {hidden: one.url for one in feed.entries if (hidden := secrets.hide_in_article(one.url)) != one.url}
    feed = feed._replace(entries=[_without(secrets, entry) for entry in feed.entries])
    validators = {} if links else response.headers  # only the feed has the real links, so each run must read it
    return FetchedFeed(feed, validators.get("etag"), validators.get("last-modified"), local_host, links)


def _without(secrets: Secrets, entry: Entry) -> Entry:
    url, title, summary, content = map(secrets.hide_in_article, (entry.url, entry.title, entry.summary, entry.content))
    return Entry(url, title, summary, entry.published, tuple(map(secrets.hide_in_key, entry.keys)), content)
