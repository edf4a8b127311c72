"""Counting a definition's words: runs of tokens, however the segmenter groups them. Punctuation ends a run."""

from collections.abc import Sequence

import numpy as np

from phanloai.features.corpus import find_tokens
from phanloai.features.filtering import Terms
from phanloai.text.batch import code_points
from phanloai.text.hash_table import find, number_keys
from phanloai.text.jit import Array, kernel, step
from phanloai.text.keys import NOTHING, extend
from phanloai.text.lexicon import load_lexicon

_BEGINNING, _ABSENT = -1, -2


def phrase_table(phrases: Sequence[str]) -> tuple[Array, Array]:
    """A table from each phrase's key to its column, and the columns. Spellings of one phrase share a column."""
    if not phrases:
        return number_keys(np.zeros(0, np.uint64))[2], np.zeros(0, np.int64)
    keys, _, _, lengths, _, _ = find_tokens(*code_points(phrases), load_lexicon(), False, False)
    ends = np.cumsum(lengths)
    numbers, _, table = number_keys(_beginnings(keys, ends))
    columns = np.full(len(numbers) + 1, _BEGINNING, np.int32)
    columns[numbers[ends - 1]] = np.arange(len(phrases))
    table["value"] = columns[table["value"]]
    return table, columns[numbers[ends - 1]].astype(np.int64)


@step
def find_phrases(keys: Array, table: Array, terms: Terms, count: int) -> int:
    """Add the phrases in a text's tokens, with their columns, to its `count` terms. Gives the new count."""
    for start in range(len(keys)):
        key = NOTHING
        for place in range(start, len(keys)):
            key = extend(key, keys[place])
            column = find(table, key, _ABSENT)
            if column == _ABSENT:
                break
            if column != _BEGINNING and count < len(terms.column):
                terms.start[count], terms.column[count] = start, column
                count += 1
    return count


@kernel
def _beginnings(keys: Array, ends: Array) -> Array:
    """For each token of the phrases, the key of its phrase up to there."""
    runs, start = np.empty_like(keys), 0
    for end in ends:
        key = NOTHING
        for place in range(start, end):
            key = runs[place] = extend(key, keys[place])
        start = end
    return runs
