"""Fetching many feeds or pages: hosts in parallel, and a result or a Failure for each."""

import queue
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Protocol, TypeVar
from urllib.parse import urlsplit

from phanloai.crawl import politeness
from phanloai.crawl.client import Client
from phanloai.crawl.failure import Failure, Postponed
from phanloai.crawl.urls import has_variable

_BACKLOG = 64


class Addressed(Protocol):
    @property
    def url(self) -> str: ...


Job = TypeVar("Job", bound=Addressed)
Result = TypeVar("Result")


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
    return "" if has_variable(url) else urlsplit(url).netloc.rpartition("@")[2]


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
        client.disconnect(f"//{_host_and_port(jobs[0].url)}")


def _attempt(work: Callable[[Job], Result], job: Job) -> Result | Failure:
    try:
        return work(job)
    except Failure as failure:
        failure.__cause__ = failure.__context__ = None  # their frames would keep each response in memory
        return failure.with_traceback(None)
    except Exception as error:  # else one odd page would stop this run and every later one
        return Failure("unexpected error", repr(error), transient=True)
