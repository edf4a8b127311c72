"""Texts in batches that fit a core's cache, worked on by a thread per core."""

import ctypes
import gc
import os
import re
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from functools import cache
from itertools import chain, islice
from operator import length_hint
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from phanloai.text.spelling import strip_diacritics

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCH_CHARACTERS = 400_000
BATCH_TEXTS = 2_000
PADDING = 4
"""The tokeniser may read this many characters past the end of a text."""

_LATIN_END = 0x2028
_is_latin = re.compile("[\0-\u01b0\u1ea0-\u1ef9\u2002-\u2027]*").fullmatch
"""Whether a text has only characters that lose their diacritics one for one, whatever stands beside them."""


def code_points(texts: Sequence[str], *, unaccented: bool = False) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """The texts as one array, with a space after each and PADDING more at the end. Text i is bounds[i]:bounds[i + 1].

    With `unaccented`, they lose their diacritics: that is how a model of such text reads every text.
    """
    try:
        joined = " ".join([*texts, " " * PADDING])
    except TypeError:
        return code_points(list(map(as_string, texts)), unaccented=unaccented)
    if unaccented:
        characters, ends = code_points([text if _is_latin(text) else strip_diacritics(text) for text in texts])
        return _unaccented_points().take(characters), ends
    bounds = [0]
    for length in map(str.__len__, texts):  # not `len`, which a subclass may change
        bounds.append(bounds[-1] + length + 1)
    characters = np.frombuffer(np.array(joined), np.uint32)  # three times as fast as `str.encode`
    return characters, np.array(bounds, np.int64)


@cache
def _unaccented_points() -> NDArray[np.uint32]:
    """For each code point that `_is_latin`, its own without diacritics. The others stay."""
    points, latin = np.arange(sys.maxunicode + 1, dtype=np.uint32), list(filter(_is_latin, map(chr, range(_LATIN_END))))
    points[list(map(ord, latin))] = [ord(strip_diacritics(character)) for character in latin]
    return points


def is_null(value: Any) -> bool:
    """Whether it is how a column holds an empty cell: None, NaN, or pandas' NA or NaT."""
    differs = value != value
    return value is None or bool(differs if isinstance(differs, bool | np.bool_) else differs is value)


def as_string(text: Any) -> str:
    """A text as it is, and a null as an empty one."""
    if isinstance(text, str):
        return text
    if is_null(text):
        return ""
    raise TypeError(f"Each text must be a string, not {type(text).__name__}: {text!r:.60}") from None


def to_string(characters: NDArray[np.uint32]) -> str:
    """The string that an array of code points spells."""
    return str(characters.data, "utf-32-le", "surrogatepass")


def many(texts: Iterable[str]) -> Iterable[str]:
    """Refuse a lone string or a table, which would be read as a text per letter or per column name."""
    if isinstance(texts, str | bytes):
        raise TypeError("Expected a list of texts. For one text, write [text].")
    if isinstance(texts, Mapping) or getattr(texts, "ndim", 1) != 1:
        raise TypeError('Expected a list of texts, not a table. Give one column, as in frame["text"].')
    return texts


def batches(items: Iterable[Item], size: Callable[[Item], int] = length_hint) -> Iterator[list[Item]]:
    """The items in order, in lists of bounded length and total size. By default, a null's size is 0."""
    batch: list[Item] = []
    room = BATCH_CHARACTERS
    for item in items:
        batch.append(item)
        room -= size(item)
        if room <= 0 or len(batch) == BATCH_TEXTS:
            yield batch
            batch, room = [], BATCH_CHARACTERS
    if batch:
        yield batch


def map_batches(work: Callable[[list[str]], list[Result]], texts: Iterable[str]) -> list[Result]:
    """A result per text. A stream may make garbage of its own, so only for a list is the collector paused."""
    with collector_paused() if isinstance(texts, list) else nullcontext():
        return list(chain.from_iterable(in_parallel(work, batches(many(texts)))))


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
