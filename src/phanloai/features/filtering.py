"""The stop-word and noun filter. Training and prediction both get a text's terms from here.

A term is a word that the filter keeps, or two such words side by side. Its key is that of its run of syllables, so a
compound is the same term whether the segmenter joined it or not.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phanloai.settings import Settings
from phanloai.text.hash_table import find, number_keys
from phanloai.text.jit import Array, kernel, step, unsigned
from phanloai.text.keys import NOTHING, concatenate, extend, keys_of
from phanloai.text.language import UNACCENTED
from phanloai.text.lexicon import load_alphabet
from phanloai.text.tokens import JOINED, LEXICAL, NOUN

LEAD_COUNTS = (5, *[4] * 5, *[3] * 10, *[2] * 30, 1)
"""The `position_counts` of a new model with `lead`."""


class TermRule(NamedTuple):
    """The settings that decide a text's terms, as kernels read them."""

    stopwords: Array
    unaccented_stopwords: Array
    required: int
    """The flags that a kept word's first token has."""
    joined: int
    """JOINED for words, 0 for single syllables."""
    bigrams: bool
    position_counts: Array
    """How many times a term counts, by the place of its first token. The last is for all later places."""


class Terms(NamedTuple):
    """Room for one text's terms. Term i covers the tokens start[i]:stop[i]."""

    key: Array
    start: Array
    stop: Array
    column: Array
    """Its column in a matrix, once that has been looked up."""


def term_rule(settings: Settings, lead_counts: Sequence[int] = LEAD_COUNTS) -> TermRule:
    """The rule for resolved settings."""
    required = LEXICAL | (NOUN if settings.keep == "nouns" else 0)
    joined = JOINED if settings.unit == "words" else 0
    position_counts = np.array(lead_counts if settings.lead else [1], np.int32)
    return TermRule(*_tables(settings.stopwords), required, joined, bool(settings.bigrams), position_counts)


@functools.lru_cache(maxsize=8)
def _tables(stopwords: tuple[str, ...]) -> tuple[Array, Array]:
    accented, unaccented = (
        number_keys(keys_of(stopwords, load_alphabet(way), "_"))[2] for way in ("folded", "unaccented")
    )
    return accented, unaccented


@kernel
def make_terms(tokens: int) -> Terms:
    """Room for the terms of a text of this many tokens."""
    room = 2 * tokens + 2
    return Terms(
        np.empty(room, np.uint64), np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.int32)
    )


@step
def find_terms(keys: Array, flags: Array, language: int, rule: TermRule, terms: Terms) -> int:
    """Fill in the terms of a text's tokens, words first and then pairs, and give their count.

    Each loop writes its candidate and then counts it or not, since a branch there would be a coin toss.
    """
    stopwords = rule.unaccented_stopwords if language == UNACCENTED else rule.stopwords
    words, key, start = 0, NOTHING, 0
    for place in range(len(keys)):
        begins = (flags[place] & rule.joined == 0) | (place == 0)
        words += begins
        key, start = extend(key * unsigned(not begins), keys[place]), max(start, place * begins)
        word = unsigned(words - 1)
        terms.key[word], terms.start[word], terms.stop[word] = key, start, place + 1
    kept = 0
    for candidate in range(words):
        key, start, word = terms.key[candidate], terms.start[candidate], unsigned(kept)
        terms.key[word], terms.start[word], terms.stop[word] = key, start, terms.stop[candidate]
        kept += (flags[unsigned(start)] & rule.required == rule.required) & (find(stopwords, key, -1) < 0)
    count = kept
    for second in range(1, kept if rule.bigrams else 0):
        pair, first = unsigned(count), unsigned(second - 1)
        terms.key[pair] = concatenate(terms.key[first], terms.key[second], terms.stop[second] - terms.start[second])
        terms.start[pair], terms.stop[pair] = terms.start[first], terms.stop[second]
        count += terms.stop[first] == terms.start[second]
    return count
