"""A text as tokens: syllables, numbers, addresses, punctuation and line breaks."""

from typing import NamedTuple

import numpy as np

from phanloai.text.jit import Array, kernel

# The first three flags are a token's shape, which indexes the segmenter's weights.
TITLE = 1 << 0  # str.istitle
CAPITALS = 1 << 1  # str.isupper
NUMBER = 1 << 2  # str.isdigit
SHAPE = TITLE | CAPITALS | NUMBER
CAPITAL = 1 << 3  # its first letter is a capital
ALONE = 1 << 4  # never part of a longer word
LEXICAL = 1 << 5  # begins with a letter, and is no address: may be a feature
ACCENTED = 1 << 6
GARBLED = 1 << 7  # looks like TCVN3, VNI or wrongly decoded bytes
LINE_BREAK = 1 << 8
TIED = 1 << 9  # the writer joined it to the token before with an underscore
LOWERED = 1 << 10  # written with capitals for show, and read as lower case
JOINED = 1 << 11  # continues the word of the token before
NOUN = 1 << 12  # part of a noun
# Only `join_symbols` sets these.
COUNTED = 1 << 13  # a syllable or a symbol that may be a term
TELLING = 1 << 14  # not mere punctuation: texts that differ in it are not copies
COMMONPLACE = 1 << 15  # an emoji, a mark, a score or a very short word: nobody's secret


class Tokens(NamedTuple):
    """Room for one text. The first five arrays have an element per token."""

    start: Array
    end: Array
    key: Array
    flags: Array
    row: Array
    """Its row in the lexicon; after tagging, the tag of the word that it begins."""
    scores: Array
    """The segmenter's working."""
    characters: Array
    """The cleaned text, which `start` and `end` index."""


@kernel
def make_tokens(bounds: Array) -> Tokens:
    """Room for the longest text of a batch."""
    room = 1
    for index in range(len(bounds) - 1):
        room = max(room, bounds[index + 1] - bounds[index] + 1)
    start, end, row = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.int32)
    key, flags = np.empty(room, np.uint64), np.empty(room, np.int32)
    return Tokens(start, end, key, flags, row, np.empty(room), np.empty(room, np.uint32))
