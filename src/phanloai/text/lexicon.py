"""The tables that the text kernels read, converted from pyvi once and then mapped from the cache."""

import functools
import sys
import threading
import unicodedata
from typing import Any, NamedTuple

import numpy as np

from phanloai.cache import announce_preparation, cache_folder, is_intact, storing
from phanloai.text.jit import Array
from phanloai.text.segmenter import Segmenter
from phanloai.text.tagger import Tagger

_converting = threading.Lock()


class Lexicon(NamedTuple):
    """All that is needed to split a text into tagged words."""

    normalize: bool
    alphabet: Array
    compositions: Array
    segmenter: Segmenter
    unaccented_segmenter: Segmenter
    """For text typed without diacritics."""
    tagger: Tagger
    unaccented_tagger: Tagger


@functools.cache
def load_lexicon(normalize: bool = True) -> Lexicon:
    """The normalising lexicon, or the one that gives exactly pyvi's results."""
    way = "folded" if normalize else "exact"
    segmenters = [_part(Segmenter, name) for name in (way, "unaccented")]
    taggers = [_part(Tagger, name) for name in (way, "unaccented")]
    alphabet = load_alphabet(way)
    return Lexicon(normalize, alphabet, _table("compositions"), segmenters[0], segmenters[1], taggers[0], taggers[1])


@functools.cache
def load_alphabet(way: str) -> Array:
    """The "exact", "folded" or "unaccented" alphabet."""
    return _table(f"{way}-alphabet")


def _part(kind: Any, way: str) -> Any:
    values = []
    for name, annotation in kind.__annotations__.items():
        table = _table(f"{way}-{kind.__name__}-{name}")
        values.append(table if annotation is Array else tuple(table.tolist()) if table.ndim else table.item())
    return kind(*values)


def _table(name: str) -> Array:
    folder = cache_folder() / f"tables-{sys.byteorder}-unicode-{unicodedata.unidata_version}"
    with _converting:
        if not is_intact(folder / f"{name}.npy"):
            from phanloai.text.conversion import convert

            announce_preparation()
            for other, table in convert().items():
                with storing(folder / f"{other}.npy") as file:
                    np.save(file, np.array(table, order="C"))
        return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))
