"""A text as tokens: syllables, numbers, addresses, punctuation and line breaks."""

from typing import NamedTuple

from phanloai.text.batch import longest
from phanloai.text.jit import Array, new_tuple, slicing_step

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
TIED = 1 << 9  # an underscore or the user's dictionary joins it to the token before
LOWERED = 1 << 10  # written with capitals for show, and read as lower case
JOINED = 1 << 11  # continues the word of the token before
NOUN = 1 << 12  # part of a noun
# Only `join_symbols` sets these.
COUNTED = 1 << 13  # a syllable or a symbol that may be a term
TELLING = 1 << 14  # not mere punctuation: texts that differ in it are not copies
COMMONPLACE = 1 << 15  # an emoji, a mark, a score or a very short word: never private
TAG_SHIFT = 16
"""After tagging, the bits from here on hold the tag of the token's word."""


class Tokens(NamedTuple):
    """One text. The first four arrays have an element per token, and may go on past its last."""

    start: Array
    end: Array
    key: Array
    flags: Array
    characters: Array
    """The cleaned text, which `start` and `end` index."""


class TextArrays(NamedTuple):
    """What the kernels that count terms read. Text i is the tokens starts[i]:stops[i] of `keys` and `flags`."""

    keys: Array
    flags: Array
    starts: Array
    stops: Array
    languages: Array


class TokenBatch(NamedTuple):
    """Text i has the tokens bounds[i]:bounds[i + 1], and the characters from character_bounds[i] on."""

    start: Array
    end: Array
    key: Array
    flags: Array
    characters: Array
    bounds: Array
    character_bounds: Array
    languages: Array
    """For each text, as `detect_language` gives it."""

    @property
    def arrays(self) -> TextArrays:
        return new_tuple(TextArrays, (self.key, self.flags, self.bounds[:-1], self.bounds[1:], self.languages))

    def room(self, keep_terms: bool) -> int:
        """How many tokens' terms are held at once: those of every text if they are kept, or else of the longest."""
        return self.bounds.item(-1) if keep_terms else longest(self.bounds)

    def spans(self, places: Array) -> tuple[Array, Array]:
        """Where these tokens start and end in `characters`."""
        offsets = self.character_bounds[self.bounds.searchsorted(places, "right") - 1]
        return offsets + self.start[places], offsets + self.end[places]


@slicing_step
def tokens_of(batch: TokenBatch, text: int) -> Tokens:
    first, characters = batch.bounds[text], batch.characters[batch.character_bounds[text] :]
    return Tokens(batch.start[first:], batch.end[first:], batch.key[first:], batch.flags[first:], characters)
