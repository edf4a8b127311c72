"""Counting a definition's words: runs of tokens, however the segmenter groups them. Punctuation ends a run."""

from phanloai.features.filtering import Terms
from phanloai.text.hash_table import find
from phanloai.text.jit import Array, step
from phanloai.text.keys import NOTHING, extend
from phanloai.text.ties import ABSENT, BEGINNING


@step
def find_phrases(keys: Array, table: Array, terms: Terms, count: int) -> int:
    """Add the phrases in a text's tokens, with their columns, to its `count` terms. Gives the new count."""
    for start in range(len(keys)):
        key = NOTHING
        for place in range(start, len(keys)):
            key = extend(key, keys[place])
            column = find(table, key, ABSENT)
            if column == ABSENT:
                break
            if column != BEGINNING and count < len(terms.column):
                terms.start[count], terms.column[count] = start, column
                count += 1
    return count
