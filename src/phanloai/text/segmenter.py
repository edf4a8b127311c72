"""pyvi's word segmenter: a CRF that labels each token as beginning a word or inside one.

With two labels only the difference of their scores matters, so every weight here is inside minus begin.
A token's lead is that difference for the best paths up to the token.
"""

from typing import NamedTuple

import numpy as np

from phanloai.text.hash_table import find
from phanloai.text.jit import Array, larger, smaller, step, unsigned
from phanloai.text.keys import extend
from phanloai.text.tokens import ALONE, CAPITAL, JOINED, SHAPE

BEFORE, HERE, AFTER = 0, 1, 2
"""Where a token is, seen from the one being labelled."""
IS_WORD, BEGINS_WORD = 1, 2
_IS_TRIPLE = 4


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
    by_phrase: Array
    """By five bits: a listed pair begins at the token, or one before; a triple does, or one or two before."""
    thresholds: tuple[float, float]
    """The best path to a word's beginning comes from an inside token whose lead is over the first of these, and the
    best path to an inside token from one whose lead is over the second, which is higher."""
    transition: float
    """The weight of begin → inside, minus that of inside → begin."""


class Workspace(NamedTuple):
    """The segmenter's temporary arrays, with an element for each token of one text."""

    rows: Array
    listed: Array
    leads: Array


@step
def find_syllables(segmenter: Segmenter, keys: Array, rows: Array) -> None:
    """Fill in each token's row."""
    for place in range(len(keys)):
        rows[place] = find(segmenter.syllables, keys[place], len(segmenter.by_syllable) - 1)


@step
def join_words(segmenter: Segmenter, keys: Array, flags: Array, workspace: Workspace) -> None:
    """Set JOINED on each token that continues a word. `workspace` holds the tokens' rows."""
    if len(keys):
        _find_listed(segmenter.phrases, keys, workspace.listed)
        _find_leads(segmenter, flags, workspace)
        _trace_back(segmenter.thresholds, workspace.leads, flags)


@step
def _find_listed(phrases: Array, keys: Array, listed: Array) -> None:
    """For each token, IS_WORD if a listed pair begins there, and _IS_TRIPLE if a listed triple does."""
    for place in range(len(keys) - 1):
        listed[place] = find(phrases, extend(keys[place], keys[place + 1]), 0)
    listed[len(keys) - 1] = 0
    for place in range(len(keys) - 2):
        if listed[place] & BEGINS_WORD:
            triple = extend(extend(keys[place], keys[place + 1]), keys[place + 2])
            listed[place] |= _IS_TRIPLE * (find(phrases, triple, 0) & IS_WORD)


@step
def _find_leads(segmenter: Segmenter, flags: Array, workspace: Workspace) -> None:
    """Viterbi's forward pass: for each token, the lead of the best path that has it inside a word."""
    by_syllable, by_shape, (low, high) = segmenter.by_syllable, segmenter.by_shape, segmenter.thresholds
    row, shape = unsigned(workspace.rows[0]), unsigned(flags[0] & SHAPE)
    score, carried, listed, last = by_syllable[row, HERE] + by_shape[shape, HERE], 0.0, 0, len(flags) - 1
    for place in range(len(flags)):
        listed = (listed << 1 & 0b11010) | (workspace.listed[place] & (IS_WORD | _IS_TRIPLE))
        lead, score = score + segmenter.by_phrase[unsigned(listed)], segmenter.transition
        if place < last:
            score += by_syllable[row, BEFORE] + by_shape[shape, BEFORE]
            row, shape = unsigned(workspace.rows[place + 1]), unsigned(flags[place + 1] & SHAPE)
            score += by_syllable[row, HERE] + by_shape[shape, HERE]
            lead += by_syllable[row, AFTER] + by_shape[shape, AFTER]
        workspace.leads[place] = lead = lead - carried
        carried = smaller(larger(lead, low), high)


@step
def _trace_back(thresholds: tuple[float, float], leads: Array, flags: Array) -> None:
    """Viterbi's backward pass. pyvi's rules refuse some of its joins."""
    inside = np.int64(leads[len(flags) - 1] > 0)
    for back in range(1, len(flags)):
        place, before = unsigned(len(flags) - back), unsigned(len(flags) - back - 1)
        refused = (flags[place] | flags[before]) & ALONE | flags[place] & ~flags[before] & CAPITAL
        flags[place] |= JOINED * (inside & (refused == 0))
        inside = (leads[before] > thresholds[0]) + (leads[before] > thresholds[1]) > inside
