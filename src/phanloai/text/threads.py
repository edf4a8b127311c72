"""Using every core through threads, and pausing the garbage collector."""

import ctypes
import gc
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes many lasting objects, which the garbage collector would search over and over."""
    was_enabled = gc.isenabled()
    if was_enabled:  # otherwise another thread, which paused it, may be just about to enable it
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def thread_count() -> int:
    """PHANLOAI_THREADS, or the cores that this process may use."""
    chosen = os.environ.get("PHANLOAI_THREADS", "")
    if chosen.isdecimal() and int(chosen):
        return int(chosen)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(work: Callable[[Item], Result], jobs: Iterable[Item]) -> Iterator[Result]:
    """`map` on every core, in order, reading only a few jobs ahead. A lone job is done without a thread."""
    jobs = iter(jobs)
    head = list(islice(jobs, 2))
    if len(head) < 2 or (threads := thread_count()) == 1:
        yield from map(work, chain(head, jobs))
        return
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(threads, "phanloai")
    try:
        for job in chain(head, jobs):
            pending.append(pool.submit(work, job))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def side_by_side(one: Callable[[], Item], other: Callable[[], Result]) -> tuple[Item, Result]:
    """The results of two long jobs, the second done in a thread. Ctrl-C, or an error in the first, stops both."""
    with ThreadPoolExecutor(1, "phanloai") as pool:
        thread, future = pool.submit(threading.get_ident).result(), pool.submit(other)
        try:
            return one(), future.result()
        finally:
            if not future.cancel() and not future.done():  # Python itself interrupts only the main thread
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(KeyboardInterrupt))
