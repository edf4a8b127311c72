"""Fetching many feeds or pages: hosts in parallel, and a result or a Failure for each."""

import queue
import threading
from base64 import b64encode
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple, Protocol, TypeVar
from urllib.parse import unquote_to_bytes, urlsplit

from phanloai.crawl import politeness
from phanloai.crawl.client import Client
from phanloai.crawl.config import Source
from phanloai.crawl.connection import Response
from phanloai.crawl.failure import MISSING_VARIABLE, Failure, Postponed
from phanloai.crawl.feed import Entry, Feed, read_feed
from phanloai.crawl.urls import host_of, split_login
from phanloai.limits import FEED_BYTES
from phanloai.masking import Secrets, not_set

_BACKLOG = 64


class Addressed(Protocol):
    @property
    def url(self) -> str: ...


Job = TypeVar("Job", bound=Addressed)
Result = TypeVar("Result")


class FetchedFeed(NamedTuple):
    """`local_host` is the private host that served the feed, to which its links may lead.

    The entries are without the secrets of the feed's address. `links` maps each link that held one to the real link.
    """

    feed: Feed
    etag: str | None
    last_modified: str | None
    local_host: str | None
    links: dict[str, str]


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


def by_host(
    client: Client, jobs: Iterable[Job], work: Callable[[Job], Result], back_off: bool = False
) -> Iterator[list[tuple[Job, Result | Failure]]]:
    """Do each host's jobs in order, on a thread of its own, and yield what is ready, in batches.

    With `back_off`, the other jobs of a host that keeps failing are postponed.
    """
    groups: dict[str, list[Job]] = defaultdict(list)
    for job in jobs:
        groups[_host_and_port(job.url)].append(job)
    waiting = sorted(groups.values(), key=len)
    remaining = sum(map(len, waiting))
    done: queue.Queue[tuple[Job, Result | Failure] | BaseException] = queue.Queue(_BACKLOG)
    abandoned = threading.Event()

    def serve() -> None:
        try:
            while group := _take(waiting):
                for outcome in _work_through(client, group, work, back_off):
                    if abandoned.is_set():
                        return
                    done.put(outcome)
        except BaseException as error:
            done.put(error)

    for _ in range(min(len(waiting), politeness.HOSTS_AT_ONCE)):
        threading.Thread(target=serve, daemon=True).start()  # a daemon, so that Ctrl-C need not wait for a slow host
    try:
        while remaining:
            batch = [_unless_raised(done.get()) for _ in range(max(1, done.qsize()))]
            remaining -= len(batch)
            yield batch
    finally:
        abandoned.set()
        for _ in range(done.qsize()):
            done.get()


def _host_and_port(url: str) -> str:
    """Empty for an address with a missing variable, which may be no address at all."""
    return "" if "${" in url else urlsplit(url).netloc.rpartition("@")[2]


def _take(waiting: list[list[Job]]) -> list[Job]:
    with suppress(IndexError):
        return waiting.pop()
    return []


def _unless_raised(outcome: Result | BaseException) -> Result:
    if isinstance(outcome, BaseException):
        raise outcome
    return outcome


def _work_through(
    client: Client, jobs: list[Job], work: Callable[[Job], Result], back_off: bool
) -> Iterator[tuple[Job, Result | Failure]]:
    backoff = politeness.Backoff()
    try:
        for job in jobs:
            outcome = Postponed("the host keeps failing") if back_off and backoff.is_due else _attempt(work, job)
            backoff.note(outcome)
            yield job, outcome
    finally:
        client.hang_up(f"//{_host_and_port(jobs[0].url)}")


def _attempt(work: Callable[[Job], Result], job: Job) -> Result | Failure:
    try:
        return work(job)
    except Failure as failure:
        failure.__cause__ = failure.__context__ = None  # their frames would keep each response in memory
        return failure.with_traceback(None)
    except Exception as error:  # else one odd page would stop this run and every later one
        return Failure("unexpected error", repr(error), transient=True)
