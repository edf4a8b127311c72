"""The stop-word and noun filter. Training and prediction both get a text's terms from here.

A term is a word that the filter keeps, or two such words side by side. Its key is that of its run of syllables, so a
compound is the same term whether the segmenter joined it or not. Likewise a stop word of several syllables is dropped
whether it is one word or a run of them.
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
_IS_STOPWORD, _BEGINS_STOPWORD = 1, 2
_LONGEST_PHRASE = 50
"""In syllables. A longer line of a list is a paragraph."""


class TermRule(NamedTuple):
    """The settings that decide a text's terms, as kernels read them."""

    stopwords: Array
    """Table: the key of a run of syllables → _IS_STOPWORD, _BEGINS_STOPWORD or both."""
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


def term_rule(settings: Settings, lead_counts: Sequence[int] = LEAD_COUNTS, stop_phrases: bool = True) -> TermRule:
    """The rule for resolved settings, and a model's `Constants`."""
    required = LEXICAL | (NOUN if settings.keep == "nouns" else 0)
    joined = JOINED if settings.unit == "words" else 0
    position_counts = np.array(lead_counts if settings.lead else [1], np.int32)
    accented, unaccented = (_table(settings.stopwords, way, stop_phrases) for way in ("folded", "unaccented"))
    return TermRule(accented, unaccented, required, joined, bool(settings.bigrams), position_counts)


@functools.lru_cache(maxsize=16)
def _table(stopwords: tuple[str, ...], way: str, stop_phrases: bool) -> Array:
    phrases = [word.split("_") for word in stopwords if stop_phrases and word.count("_") < _LONGEST_PHRASE]
    beginnings = ["_".join(phrase[:length]) for phrase in phrases for length in range(1, len(phrase))]
    numbers, _, table = number_keys(keys_of([*stopwords, *beginnings], load_alphabet(way), "_"))
    kinds = np.zeros(len(numbers) + 1, np.int32)
    kinds[numbers[: len(stopwords)]] |= _IS_STOPWORD
    kinds[numbers[len(stopwords) :]] |= _BEGINS_STOPWORD
    table["value"] = kinds[table["value"]]
    return table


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
    kept, phrase_end = 0, 0
    for candidate in range(words):
        key, start, word = terms.key[candidate], terms.start[candidate], unsigned(kept)
        kind = find(stopwords, key, 0)
        if kind & _BEGINS_STOPWORD:
            phrase_end = max(phrase_end, _phrase_end(stopwords, terms, candidate, words))
        is_content = (kind & _IS_STOPWORD == 0) & (candidate >= phrase_end)
        terms.key[word], terms.start[word], terms.stop[word] = key, start, terms.stop[candidate]
        kept += (flags[unsigned(start)] & rule.required == rule.required) & is_content
    count = kept
    for second in range(1, kept if rule.bigrams else 0):
        pair, first = unsigned(count), unsigned(second - 1)
        terms.key[pair] = concatenate(terms.key[first], terms.key[second], terms.stop[second] - terms.start[second])
        terms.start[pair], terms.stop[pair] = terms.start[first], terms.stop[second]
        count += terms.stop[first] == terms.start[second]
    return count


@step
def _phrase_end(stopwords: Array, terms: Terms, first: int, words: int) -> int:
    """The word after the longest stop word that spans several words from `first` on, or 0."""
    key, end = terms.key[first], 0
    for last in range(first + 1, words):
        key = concatenate(key, terms.key[last], terms.stop[last] - terms.start[last])
        kind = find(stopwords, key, 0)
        end = last + 1 if kind & _IS_STOPWORD else end
        if not kind & _BEGINS_STOPWORD:
            break
    return end
