"""A text as the set of its shingles: its runs of three syllables or figures, whatever their case and punctuation.

Archives store sketches, so a change to the hash, or to what counts as a syllable, needs a migration that rebuilds them.
"""

import functools
import string
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from phanloai.features.corpus import SegmentedCorpus, segment_corpus
from phanloai.text.hash_table import find, index_keys
from phanloai.text.jit import Array, kernel, step, unsigned
from phanloai.text.keys import NOTHING, extend, keys_of
from phanloai.text.lexicon import load_alphabet
from phanloai.text.tokens import LEXICAL, TextArrays

HASH_BITS = 36
"""The rest of 63 bits can number a text, so that one sort orders both."""
SKETCH_SIZE = 12
_PUNCTUATION = (*string.punctuation, *"\n“”‘’«»…–—•", "...")


class Shingles(NamedTuple):
    """Text i has the distinct hashes[bounds[i]:bounds[i + 1]], smallest first."""

    hashes: Array
    bounds: Array

    @classmethod
    def joined(cls, parts: Sequence["Shingles"]) -> "Shingles":
        """The texts of all the parts, in order."""
        sizes = np.concatenate([[0], *(part.sizes for part in parts)])
        return cls(np.concatenate([part.hashes for part in parts]), np.cumsum(sizes))

    @property
    def sizes(self) -> Array:
        return np.diff(self.bounds)

    def of(self, text: int) -> Array:
        return self.hashes[self.bounds[text] : self.bounds[text + 1]]

    def shared(self, pairs: ArrayLike) -> Array:
        """For each row of [pair, 2], how many hashes its two texts have in common."""
        return _count_shared(self.hashes, self.bounds, np.ascontiguousarray(pairs, np.int64))


def shingles_of_texts(texts: Sequence[str]) -> Shingles:
    return shingles(segment_corpus(texts, with_tags=False))


def shingles(corpus: SegmentedCorpus) -> Shingles:
    """All the shingles of each text."""
    numbered = _numbered_shingles(corpus.arrays, _punctuation(), np.empty(corpus.lengths.sum(), np.int64))
    numbered.sort()
    numbered = numbered[np.diff(numbered, prepend=-1) != 0]
    return Shingles(numbered & (1 << HASH_BITS) - 1, np.searchsorted(numbered, np.arange(len(corpus) + 1) << HASH_BITS))


def sketches(corpus: SegmentedCorpus) -> tuple[Shingles, Array]:
    """Each text's SKETCH_SIZE smallest shingles, and a hash of all of its shingles in order.

    Two similar texts almost surely share some of their smallest (Broder, 1997).
    """
    hashes, bounds, checksums = _sketch(corpus.arrays, _punctuation(), np.empty(corpus.longest, np.int64))
    return Shingles(hashes, bounds), checksums


@functools.cache
def _punctuation() -> Array:
    return index_keys(keys_of(_PUNCTUATION, load_alphabet("folded")))


@step
def _shingle(keys: Array, flags: Array, punctuation: Array, hashes: Array) -> int:
    """Write a text's shingles in order, and give their count. `hashes` has room for a number per token."""
    count = 0
    for place in range(len(keys)):
        hashes[unsigned(count)] = keys[place]
        count += 1 if flags[place] & LEXICAL else find(punctuation, keys[place], -1) < 0
    for place in range(count - 2):
        run = extend(extend(unsigned(hashes[place]), unsigned(hashes[place + 1])), unsigned(hashes[place + 2]))
        hashes[place] = extend(run, NOTHING) >> unsigned(64 - HASH_BITS)
    return max(count - 2, 0)


@kernel
def _numbered_shingles(texts: TextArrays, punctuation: Array, hashes: Array) -> Array:
    """Each shingle, with its text's number in the bits above it."""
    (keys, flags, starts, stops, _), total = texts, 0
    for text in range(len(starts)):
        start, stop = starts[text], stops[text]
        for _ in range(_shingle(keys[start:stop], flags[start:stop], punctuation, hashes[total:])):
            hashes[total] |= text << HASH_BITS
            total += 1
    return hashes[:total]


@kernel
def _sketch(texts: TextArrays, punctuation: Array, hashes: Array) -> tuple[Array, Array, Array]:
    keys, flags, starts, stops, _ = texts
    smallest = np.empty(SKETCH_SIZE, np.int64)
    kept, bounds = np.empty(SKETCH_SIZE * len(starts), np.int64), np.zeros(len(starts) + 1, np.int64)
    checksums, total = np.empty(len(starts), np.uint64), 0
    for text in range(len(starts)):
        start, stop, checksum = starts[text], stops[text], NOTHING
        for place in range(SKETCH_SIZE):
            smallest[place] = 1 << HASH_BITS
        for place in range(_shingle(keys[start:stop], flags[start:stop], punctuation, hashes)):
            checksum = extend(checksum, unsigned(hashes[place]))
            if hashes[place] < smallest[SKETCH_SIZE - 1]:
                _insert(smallest, hashes[place])
        for place in range(SKETCH_SIZE):
            kept[total] = smallest[place]
            total += 1 if smallest[place] < 1 << HASH_BITS else 0
        bounds[text + 1], checksums[text] = total, checksum
    return kept[:total], bounds, checksums


@step
def _insert(smallest: Array, value: int) -> None:
    """Put a value in its place, unless it is there already. The largest drops out."""
    is_there = False
    for place in range(SKETCH_SIZE):
        is_there |= smallest[place] == value
    if not is_there:
        for place in range(SKETCH_SIZE):
            smallest[place], value = min(smallest[place], value), max(smallest[place], value)


@kernel
def _count_shared(hashes: Array, bounds: Array, pairs: Array) -> Array:
    counts = np.zeros(len(pairs), np.int64)
    for pair in range(len(pairs)):
        first, second = bounds[pairs[pair, 0]], bounds[pairs[pair, 1]]
        first_end, second_end, count = bounds[pairs[pair, 0] + 1], bounds[pairs[pair, 1] + 1], 0
        while first < first_end and second < second_end:
            one, other = hashes[unsigned(first)], hashes[unsigned(second)]
            count, first, second = count + (one == other), first + (one <= other), second + (other <= one)
        counts[pair] = count
    return counts
