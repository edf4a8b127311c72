"""What a feature is. Training and prediction both get a text's terms from here.

A term is a word that the filter keeps, or two such words side by side. Its key is that of its run of syllables, so a
compound is the same term whether the segmenter joined it or not.
"""

import functools
from typing import NamedTuple

import numpy as np

from phanloai.settings import Settings
from phanloai.text.kernels import Array, kernel, step, unsigned
from phanloai.text.keys import NOTHING, concatenate, extend, keys_of
from phanloai.text.language import WITHOUT_DIACRITICS
from phanloai.text.lexicon import load_alphabet
from phanloai.text.table import find, number_keys
from phanloai.text.tokens import JOINED, LEXICAL, NOUN

LEAD_COUNTS = np.array([5] + [4] * 5 + [3] * 10 + [2] * 30 + [1], np.int32)
"""With `lead`, how many times a term counts, by the place of its first token. The last stands for all later places."""


class TermRule(NamedTuple):
    """The settings that decide a text's terms, as kernels read them."""

    stopwords: Array
    bare_stopwords: Array
    required: int
    """The flags that a kept word's first token has."""
    joined: int
    """JOINED for words, 0 for bare syllables."""
    bigrams: bool
    lead: bool


class Terms(NamedTuple):
    """Room for one text's terms. Term i covers the tokens start[i]:stop[i]."""

    key: Array
    start: Array
    stop: Array
    column: Array
    """Its column in a matrix, once that has been looked up."""


def term_rule(settings: Settings) -> TermRule:
    """The rule for resolved settings."""
    required = LEXICAL | (NOUN if settings.keep == "nouns" else 0)
    joined = JOINED if settings.unit == "words" else 0
    return TermRule(*_tables(settings.stopwords), required, joined, bool(settings.bigrams), bool(settings.lead))


@functools.lru_cache(maxsize=8)
def _tables(stopwords: tuple[str, ...]) -> tuple[Array, Array]:
    accented, bare = (number_keys(keys_of(stopwords, load_alphabet(way), "_"))[2] for way in ("folded", "bare"))
    return accented, bare


@kernel
def make_terms(tokens: int) -> Terms:
    """Room for the terms of a text of so many tokens."""
    room = 2 * tokens + 2
    return Terms(
        np.empty(room, np.uint64), np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.int32)
    )


@step
def find_terms(keys: Array, flags: Array, verdict: int, rule: TermRule, terms: Terms) -> int:
    """Fill in the terms of a text's tokens, words first and then pairs, and give their count.

    Each loop writes its candidate and then counts it or not, since a branch there would be a coin toss.
    """
    stopwords = rule.bare_stopwords if verdict == WITHOUT_DIACRITICS else rule.stopwords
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


@step
def tally(terms: Terms, count: int, lead: bool, seen: Array, columns: Array, values: Array) -> int:
    """Write a text's distinct columns and their counts, and give how many there are.

    `seen` is all zeros before and after, with an element per column and a last one for terms that have none.
    """
    distinct, unknown = 0, len(seen) - 1
    for term in range(count):
        column = unsigned(terms.column[term])
        columns[unsigned(distinct)] = column
        distinct += (seen[column] == 0) & (terms.column[term] != unknown)
        seen[column] += LEAD_COUNTS[unsigned(min(terms.start[term], len(LEAD_COUNTS) - 1))] if lead else 1
    for place in range(distinct):
        column = unsigned(columns[place])
        values[place], seen[column] = seen[column], 0
    seen[unknown] = 0
    return distinct


@step
def count_known(terms: Terms, count: int, lead: bool, table: Array, seen: Array, columns: Array, values: Array) -> int:
    """`tally` for the terms that a vocabulary's table holds."""
    for term in range(count):
        terms.column[term] = find(table, terms.key[term], len(seen) - 1)
    return tally(terms, count, lead, seen, columns, values)
