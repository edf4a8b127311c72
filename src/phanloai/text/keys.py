"""Keys replace spellings, so that kernels handle no strings.

A syllable's key is a 64-bit hash of its letters. A run of syllables has the key that `extend` folds from theirs,
whether the run is one word or two. A model file holds the keys of its hidden terms, and the hashes of its training
articles are folded from keys: any change to the hash needs a new HASH_VERSION.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from phanloai.text.alphabet import LETTER, TONES
from phanloai.text.batch import code_points
from phanloai.text.jit import Array, in_place_kernel, step, unsigned

HASH_VERSION = 1
NOTHING = np.uint64(0)
NO_WORD = np.uint64(1)
"""A key that is in no table. NOTHING would match a table's empty slots."""
_STIR = np.uint64(0x9E3779B97F4A7C15)
_SHIFT = np.uint64(0xD1342543DE82EF95)
_SHIFTS = _SHIFT ** np.arange(8, dtype=np.uint64)


@step
def absorb(digest: Any, code: Any) -> Any:
    """The digest of a spelling, one letter longer. `code` is the letter's entry in an alphabet."""
    return (digest ^ unsigned(code & LETTER)) * _STIR


@step
def seal(digest: Any, codes: Any) -> Any:
    """A syllable's key. `codes` is the union of its letters' entries: it gives the tone, wherever that was typed."""
    digest = (digest ^ (digest >> unsigned(32)) ^ unsigned(codes & TONES) ^ _STIR) * _SHIFT
    return digest ^ (digest >> unsigned(29))


@step
def extend(key: Any, syllable: Any) -> Any:
    """The key of a run of syllables, one syllable longer. The empty run is NOTHING."""
    return key * _SHIFT + syllable


@step
def concatenate(first: Any, second: Any, second_syllables: int) -> Any:
    """The key of two runs of syllables together."""
    while second_syllables >= len(_SHIFTS):
        first, second_syllables = first * _SHIFT, second_syllables - 1
    return first * _SHIFTS[unsigned(second_syllables)] + second


@step
def spelling_key(characters: Array, alphabet: Array, joiner: int) -> Any:
    """The key of a spelling whose syllables are separated by the character `joiner`."""
    key, digest, codes = NOTHING, NOTHING, 0
    for character in characters:
        if character == joiner:
            key, digest, codes = extend(key, seal(digest, codes)), NOTHING, 0
        else:
            digest, codes = absorb(digest, alphabet[character]), codes | alphabet[character]
    return extend(key, seal(digest, codes))


def keys_of(spellings: Sequence[str], alphabet: Array, joiner: str = " ") -> Array:
    """The key of each spelling."""
    return _keys_of(*code_points(spellings), alphabet, ord(joiner))


def keys_of_lines(lines: str, alphabet: Array) -> Array:
    """The key of each line, whose syllables are separated by spaces or underscores. Every line ends in a line feed."""
    characters, _ = code_points([lines.replace("_", " ")])
    return _keys_of(characters, np.append(0, np.flatnonzero(characters == ord("\n")) + 1), alphabet, ord(" "))


def _keys_of(characters: Array, bounds: Array, alphabet: Array, joiner: int) -> Array:
    keys = np.empty(len(bounds) - 1, np.uint64)
    _find_keys(characters, bounds, alphabet, joiner, keys)
    return keys


@in_place_kernel
def _find_keys(characters: Array, bounds: Array, alphabet: Array, joiner: int, keys: Array) -> None:
    for index in range(len(keys)):
        keys[index] = spelling_key(characters[bounds[index] : bounds[index + 1] - 1], alphabet, joiner)
