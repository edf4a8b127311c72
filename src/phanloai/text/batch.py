"""Texts in batches that fit a core's cache, and as arrays of code points."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import cache
from itertools import chain
from operator import length_hint
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from phanloai.text.spelling import strip_diacritics
from phanloai.text.threads import collector_paused, in_parallel

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCH_CHARACTERS = 600_000
BATCH_TEXTS = 1_000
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


def longest(bounds: NDArray[np.int64]) -> int:
    """The greatest distance from one bound to the next. The first is 0."""
    return bounds.item(-1) if len(bounds) <= 2 else int((bounds[1:] - bounds[:-1]).max())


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
