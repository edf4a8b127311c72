"""pyvi's word segmenter: a CRF that labels each token as beginning a word or inside one.

With two labels only the difference of their scores matters, so every weight here is inside minus begin.
"""

from typing import NamedTuple

from phanloai.text.hash_table import find
from phanloai.text.jit import Array, larger, step, unsigned
from phanloai.text.keys import extend
from phanloai.text.tokens import ALONE, CAPITAL, JOINED, SHAPE, Tokens

BEFORE, HERE, AFTER = 0, 1, 2
"""Where a token is, seen from the one being labelled."""
IS_WORD, BEGINS_WORD = 1, 2


class Segmenter(NamedTuple):
    """The segmenter's weights for one way of spelling."""

    syllables: Array
    """Table: a token's key → its row in `by_syllable`. The last row is for unknown tokens."""
    by_syllable: Array
    """[row, BEFORE | HERE | AFTER]"""
    native: int
    """The rows before this one are the syllables of pyvi's word list."""
    by_shape: Array
    """[shape, BEFORE | HERE | AFTER], with the bias."""
    phrases: Array
    """Table: the key of two or three syllables → IS_WORD, in pyvi's list; BEGINS_WORD, of three syllables."""
    by_phrase: tuple[float, float, float, float]
    """For the first and last syllable of a listed pair, then of a listed triple."""
    transitions: tuple[float, float, float, float]
    """Begin → begin, begin → inside, inside → begin, inside → inside."""


@step
def find_syllables(segmenter: Segmenter, tokens: Tokens, count: int) -> None:
    """Fill in each token's row."""
    for place in range(count):
        tokens.row[place] = find(segmenter.syllables, tokens.key[place], len(segmenter.by_syllable) - 1)


@step
def join_words(segmenter: Segmenter, tokens: Tokens, count: int) -> None:
    """Set JOINED on each token that continues a word."""
    if count:
        _score(segmenter, tokens, count, tokens.scores)
        _decode(segmenter.transitions, tokens.scores[1 : count + 1], tokens.flags[:count])


@step
def _score(segmenter: Segmenter, tokens: Tokens, count: int, scores: Array) -> None:
    """scores[i + 1] is token i's."""
    pair_first, pair_last, triple_first, triple_last = segmenter.by_phrase
    previous, current = 0.0, 0.0
    for place in range(count):
        row, shape = unsigned(tokens.row[place]), unsigned(tokens.flags[place] & SHAPE)
        scores[place] = previous + segmenter.by_syllable[row, AFTER] + segmenter.by_shape[shape, AFTER]
        previous = current + segmenter.by_syllable[row, HERE] + segmenter.by_shape[shape, HERE]
        current = segmenter.by_syllable[row, BEFORE] + segmenter.by_shape[shape, BEFORE]
    scores[count] = previous
    for place in range(count - 1):
        tokens.row[place] = find(segmenter.phrases, extend(tokens.key[place], tokens.key[place + 1]), 0)
    for place in range(count - 1):
        listed = tokens.row[place]
        scores[place + 1] += pair_first * (listed & IS_WORD)
        scores[place + 2] += pair_last * (listed & IS_WORD)
        if listed & BEGINS_WORD and place + 2 < count:
            triple = extend(extend(tokens.key[place], tokens.key[place + 1]), tokens.key[place + 2])
            listed = find(segmenter.phrases, triple, 0)
            scores[place + 1] += triple_first * (listed & IS_WORD)
            scores[place + 3] += triple_last * (listed & IS_WORD)


@step
def _decode(transitions: tuple[float, float, float, float], scores: Array, flags: Array) -> None:
    """Viterbi; `scores` becomes the lead of the best path that ends inside. Then pyvi's rules refuse some joins."""
    begin_begin, begin_inside, inside_begin, inside_inside = transitions
    lead = scores[0]
    for place in range(1, len(scores)):
        to_inside, to_begin = lead + inside_inside, lead + inside_begin
        lead = scores[place] + larger(to_inside, begin_inside) - larger(to_begin, begin_begin)
        scores[place] = lead
    inside = int(lead > 0)
    for back in range(1, len(scores)):
        place, before = unsigned(len(scores) - back), unsigned(len(scores) - back - 1)
        refused = (flags[place] | flags[before]) & ALONE | flags[place] & ~flags[before] & CAPITAL
        flags[place] |= JOINED * (inside & (refused == 0))
        stays_inside = scores[before] + inside_inside > begin_inside
        leaves_inside = scores[before] + inside_begin > begin_begin
        inside = (2 * stays_inside + leaves_inside) >> inside & 1
