"""The words of pyvi's public word list, and their syllables, plain and negated. None of them is private."""

import functools

import numpy as np

from phanloai.features.filtering import GAP, NEGATED
from phanloai.text.hash_table import index_keys, look_up
from phanloai.text.jit import Array
from phanloai.text.keys import keys_of
from phanloai.text.lexicon import load_alphabet
from phanloai.text.pyvi_files import word_list
from phanloai.text.spelling import standard, strip_diacritics


def are_listed(keys: Array) -> Array:
    """For each key, whether it is that of a listed word, with its diacritics or without."""
    return _places(keys) >= 0


def spell_listed(keys: Array) -> list[str]:
    """Each key's term, or "" for one that is not listed."""
    words, terms = _listed()[0], []
    for place in _places(keys).tolist():
        word = "" if place < 0 else words[place] if place < len(words) else strip_diacritics(words[place - len(words)])
        terms.append((" " if GAP in word else "_").join(map(standard, word.split())))
    return terms


def _places(keys: Array) -> Array:
    return look_up(_listed()[1], keys.copy(), -1)  # read-only keys, as a worker has, would compile the kernel again


@functools.cache
def _listed() -> tuple[list[str], Array]:
    """The words, and a table from a key to its place among them, or among them again without diacritics."""
    entries = [entry.lower() for entry in word_list() if entry]
    syllables = dict.fromkeys(" ".join(entries).split())
    words = list(dict.fromkeys([*entries, *syllables, NEGATED, *(f"{NEGATED} {one}" for one in syllables)]))
    keys = np.concatenate([keys_of(words, load_alphabet(way)) for way in ("folded", "unaccented")])
    return words, index_keys(keys)
