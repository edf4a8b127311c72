"""The tables that the text kernels read, converted from pyvi on first use and then mapped from the cache."""

import functools
import io
import sys
import threading
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from phanloai.cache import announce_preparation, store, stored
from phanloai.text import conversion
from phanloai.text.hash_table import SLOT
from phanloai.text.jit import Array
from phanloai.text.segmenter import Segmenter
from phanloai.text.tagger import Tagger

_MOST_HEADER_BYTES = 1024
_converting = threading.RLock()
_made: dict[tuple[str, str], memoryview] = {}


class Lexicon(NamedTuple):
    """All that is needed to split a text into words. Each pair is for text with diacritics, and without."""

    normalize: bool
    alphabet: Array
    compositions: Array
    segmenters: tuple[Segmenter, Segmenter]
    obeys_ties: bool
    """Whether syllables that are TIED make one word."""
    dictionaries: tuple[Array, Array]
    """The user's compound words, as `phrase_table` lays them out. A table of one slot is empty.

    The second has both spellings. It serves every text that is not plainly Vietnamese with diacritics.
    """


@functools.cache
def load_lexicon(normalize: bool = True) -> Lexicon:
    """The normalising lexicon, or the one that gives exactly pyvi's results."""
    way, empty = _way(normalize), np.zeros(1, SLOT)
    segmenters = _pair(Segmenter, conversion.convert_segmenter, way)
    return Lexicon(normalize, load_alphabet(way), load_alphabet("compositions"), segmenters, normalize, (empty, empty))


@functools.cache
def load_taggers(normalize: bool = True) -> tuple[Tagger, Tagger]:
    """For text with diacritics, and without."""
    return _pair(Tagger, conversion.convert_tagger, _way(normalize))


@functools.cache
def load_alphabet(way: str) -> Array:
    """The "exact", "folded" or "unaccented" alphabet."""
    return _table("alphabet", way, conversion.alphabets)


def _way(normalize: bool) -> str:
    return "folded" if normalize else "exact"


def _pair(kind: Any, convert: Callable[[Array], Any], way: str) -> tuple[Any, Any]:
    return _part(kind, convert, way), _part(kind, convert, "unaccented")


def _part(kind: Any, convert: Callable[[Array], Any], way: str) -> Any:
    values = []
    for name, annotation in kind.__annotations__.items():
        table = _table(f"{way}-{kind.__name__}", name, lambda: convert(load_alphabet(way))._asdict())
        values.append(table if annotation is Array else tuple(table.tolist()) if table.ndim else table.item())
    return kind(*values)


def _table(group: str, name: str, make_group: Callable[[], Mapping[str, Any]]) -> Array:
    """A table from the cache, made if it is missing. It is always read-only, as kernels are compiled for that type."""
    platform = f"{sys.byteorder}-unicode-{unicodedata.unidata_version}"
    with _converting:
        contents = _made.get((group, name)) or stored(f"{group}-{name}-{platform}.npy")
        if contents is None:
            announce_preparation()
            for other, table in make_group().items():
                np.save(file := io.BytesIO(), np.array(table, order="C"))
                _made[group, other] = memoryview(file.getvalue())
                store(f"{group}-{other}-{platform}.npy", _made[group, other])
            contents = _made[group, name]
    np.lib.format.read_magic(header := io.BytesIO(contents[:_MOST_HEADER_BYTES]))
    shape, _, kind = np.lib.format.read_array_header_1_0(header)
    return np.frombuffer(contents, kind, offset=header.tell()).reshape(shape)
