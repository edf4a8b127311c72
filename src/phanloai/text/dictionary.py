"""A user's dictionary of compound words, and tables of phrases like it."""

import functools
import re
from collections.abc import Sequence

import numpy as np

from phanloai.text.analysis import analyse
from phanloai.text.batch import code_points
from phanloai.text.hash_table import number_keys
from phanloai.text.jit import Array, kernel
from phanloai.text.keys import NOTHING, extend
from phanloai.text.lexicon import Lexicon, load_lexicon
from phanloai.text.spelling import strip_diacritics
from phanloai.text.ties import BEGINNING

_ABBREVIATION_STOP = re.compile(r"(?<=[^\W\d])\.")
"""In "TP. HCM" the full stop is in the token "TP.", but not in its key. In "tp. hcm" it is a token of its own."""


@functools.lru_cache(maxsize=8)
def lexicon_with(dictionary: tuple[str, ...], obeys_ties: bool = True) -> Lexicon:
    """The normalising lexicon, with the words that `standard_compounds` gave."""
    lexicon = load_lexicon()._replace(obeys_ties=obeys_ties)
    if not dictionary:
        return lexicon
    words = [*dictionary, *(_ABBREVIATION_STOP.sub(" ", word) for word in dictionary if "." in word)]
    unaccented = strip_diacritics("\n".join(words)).split("\n")
    return lexicon._replace(dictionaries=(phrase_table(words)[0], phrase_table(words + unaccented)[0]))


def phrase_table(phrases: Sequence[str]) -> tuple[Array, Array]:
    """A table from each phrase's key to its column, and the columns. Spellings of one phrase share a column.

    A phrase is a run of one or more tokens, however the segmenter groups them.
    """
    tokens = analyse(*code_points(phrases), load_lexicon())
    numbers, _, table = number_keys(_beginnings(tokens.key, tokens.bounds))
    columns, wholes = np.full(len(numbers) + 1, BEGINNING, np.int32), numbers[tokens.bounds[1:] - 1]
    columns[wholes] = np.arange(len(phrases))
    table["value"] = columns[table["value"]]
    return table, columns[wholes].astype(np.int64)


@kernel
def _beginnings(keys: Array, bounds: Array) -> Array:
    """For each token of the phrases, the key of its phrase up to there."""
    runs = np.empty(bounds[-1], np.uint64)
    for phrase in range(len(bounds) - 1):
        key = NOTHING
        for place in range(bounds[phrase], bounds[phrase + 1]):
            key = runs[place] = extend(key, keys[place])
    return runs
