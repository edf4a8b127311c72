"""Telling which kind of text a corpus holds, from its length and its tone. docs/method.md gives the measurements."""

import functools
from typing import NamedTuple

import numpy as np

from phanloai.text.hash_table import look_up, number_keys
from phanloai.text.jit import Array
from phanloai.text.keys import keys_of
from phanloai.text.language import NO_WORDS, UNACCENTED
from phanloai.text.lexicon import load_alphabet
from phanloai.text.negation import NEGATIONS

_SHORT_TOKENS = 80
_REVIEW_TOKENS = 400
_PERSONAL_SHARE = 0.03
_PERSONAL_WORDS = (*NEGATIONS, "tôi", "mình", "tui", "em", "rất", "quá", "lắm", "hơi", "ạ", "nhé", "nha", "ok", "thì")
_PERSONAL_UNACCENTED = ("minh", "rat", "toi")
_LEAST_VIETNAMESE = 0.1


class Choice(NamedTuple):
    kind: str
    reason: str


def choose_kind(keys: list[Array], lengths: Array, languages: Array) -> Choice:
    """From the keys of a corpus's tokens, in parts, and each text's count of tokens and language."""
    if np.count_nonzero(languages <= UNACCENTED) < _LEAST_VIETNAMESE * np.count_nonzero(languages != NO_WORDS):
        return Choice("articles", "Few of the texts look like Vietnamese")
    tokens = lengths.sum() / max(np.count_nonzero(lengths), 1)
    length = f"The texts average {tokens:,.0f} syllables and symbols"
    if tokens <= _SHORT_TOKENS:
        return Choice("short", length)
    if tokens <= _REVIEW_TOKENS:
        personal = sum(look_up(_personal_words(), part, -1).clip(-1, 0).sum() + len(part) for part in keys)
        if personal >= _PERSONAL_SHARE * lengths.sum():
            return Choice("short", f"{length}, and are as personal as reviews")
    return Choice("articles", length)


@functools.cache
def _personal_words() -> Array:
    return number_keys(keys_of([*_PERSONAL_WORDS, *_PERSONAL_UNACCENTED], load_alphabet("folded")))[2]
