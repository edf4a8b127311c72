"""Texts and phrases as search reads them: a key for each word, punctuation mark and line break.

A word is a run of letters and digits, or a number such as 1,5. The high bits of its key are a hash of its letters
without diacritics. The low bits are a hash with them, wherever the tone was typed, or 0 if it has none. The dot or
dash inside a name, as in TP.HCM, VN-Index and Covid-19, is no token of a text.

An archive's index holds these keys. Any change to them needs a migration that puts every article in `unindexed`.
"""

import functools
import unicodedata
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from phanloai.text.alphabet import ALPHA, COMPOSED_BELOW, DECIMAL, LETTER, SPACE, UPPER, WORD
from phanloai.text.batch import code_points
from phanloai.text.jit import Array, kernel, step, unsigned
from phanloai.text.keys import NOTHING, absorb, seal
from phanloai.text.lexicon import load_lexicon
from phanloai.text.normalise import clean

PLAIN_BITS = np.uint64(2**64 - 2**24)
_ACCENT_BITS = ~PLAIN_BITS
_ONE = np.uint64(1)
_NEW_TEXT = _ONE
_MARK_VARIANT = np.uint64(63 << 24)
"""A mark's key has these bits of the word before it. So the index has no list as long as that of all full stops."""

_SAME_MARKS = {"-": "‐‑‒–—―−", "'": "‘’`´", '"': "“”„‟«»", "\n": "\r\v\f\x85\u2028\u2029", " ": "_"}
_FOLDED_BELOW = 0x2300
_DOT, _COMMA, _DASH, _BLANK, _LINE_FEED = map(ord, ".,- \n")


class SearchTokens(NamedTuple):
    """Text i has the tokens bounds[i]:bounds[i + 1]. The first of them only marks its beginning."""

    keys: Array
    spans: Array
    """[token, 2]: its start and end in `characters`. The first token of a text spans all of it."""
    bounds: Array
    characters: Array
    """The texts in NFC, without invisible characters."""


class PhraseTokens(NamedTuple):
    """Phrase i has the tokens bounds[i]:bounds[i + 1]. A text's token matches if its key & mask is the key."""

    keys: Array
    masks: Array
    is_optional: Array
    """True for punctuation between two words: `Covid-19` also finds "Covid 19"."""
    bounds: Array


def text_tokens(texts: Sequence[str]) -> SearchTokens:
    return _tokens(texts, names_are_joined=True)


def phrase_tokens(phrases: Sequence[str]) -> PhraseTokens:
    """Each must begin with a word. A phrase with diacritics needs the same ones; one without matches any."""
    tokens = _tokens(phrases, names_are_joined=False)
    kept = np.delete(np.arange(len(tokens.keys)), tokens.bounds[:-1])
    keys, bounds = tokens.keys[kept], tokens.bounds - np.arange(len(phrases) + 1)
    owners, places = np.repeat(np.arange(len(phrases)), np.diff(bounds)), np.arange(len(keys))
    is_word = load_lexicon().alphabet[tokens.characters[tokens.spans[kept, 0]]] & WORD != 0
    is_accented = np.bincount(owners, keys & _ACCENT_BITS != 0) > 0
    last_words = np.maximum.accumulate(places * is_word)[bounds[1:] - 1]
    masks = np.where(is_accented[owners], ~NOTHING, PLAIN_BITS)
    return PhraseTokens(keys, masks, ~is_word & (places < last_words[owners]), bounds)


def _tokens(texts: Sequence[str], names_are_joined: bool) -> SearchTokens:
    lexicon = load_lexicon()
    tables = lexicon.alphabet, lexicon.compositions, _plain_characters()
    return SearchTokens(*_tokenise(*code_points(texts), *tables, names_are_joined))


@functools.cache
def _plain_characters() -> Array:
    """By code point: a Latin letter in lower case without its diacritics, and a mark as it is typed in ASCII."""
    plain = load_lexicon().alphabet[:_FOLDED_BELOW] & LETTER
    for point in chain(range(0xC0, 0x250), range(0x1E00, COMPOSED_BELOW)):
        plain[point] = ord(unicodedata.normalize("NFD", chr(point).lower())[0])
    for typed, others in (_SAME_MARKS | {"d": "đĐðÐ"}).items():
        plain[list(map(ord, others))] = ord(typed)
    return plain


@kernel
def _tokenise(
    texts: Array, text_bounds: Array, alphabet: Array, compositions: Array, plain: Array, names_are_joined: bool
) -> tuple[Array, Array, Array, Array]:
    keys, spans = np.empty(len(texts), np.uint64), np.empty((len(texts), 2), np.int32)
    bounds, characters, count = np.zeros(len(text_bounds), np.int64), np.empty(len(texts), np.uint32), 0
    for text in range(len(bounds) - 1):
        first = text_bounds[text]
        last = first + clean(texts[first : text_bounds[text + 1]], alphabet, compositions, characters[first:]) - 1
        keys[count], spans[count, 0], spans[count, 1] = _NEW_TEXT, first, last
        count, start, word = count + 1, first, NOTHING
        while start < last:
            code, end = alphabet[characters[unsigned(start)]], start + 1
            mark = _plain(characters[unsigned(start)], code, plain)
            if code & WORD:
                word, end = _read_word(characters, start, alphabet, plain)
                key = word
            elif _is_space(code, mark) or (
                names_are_joined and start > first and _is_inside_name(characters, start, mark, alphabet)
            ):
                key = NOTHING
            else:
                key = (seal(absorb(NOTHING, mark), 0) & PLAIN_BITS) ^ (word & _MARK_VARIANT)
            if key:
                keys[count], spans[count, 0], spans[count, 1] = key, start, end
                count += 1
            start = end
        bounds[text + 1] = count
    return keys[:count], spans[:count], bounds, characters


@step
def _plain(character: int, code: int, plain: Array) -> int:
    return plain[unsigned(character)] if character < _FOLDED_BELOW else code & LETTER


@step
def _is_space(code: int, mark: int) -> bool:
    return mark == _BLANK or (code & SPACE != 0 and mark != _LINE_FEED)


@step
def _read_word(characters: Array, place: int, alphabet: Array, plain: Array) -> tuple[np.uint64, int]:
    """Its key and its end. The text ends in a space."""
    unaccented, accented, codes, previous = NOTHING, NOTHING, 0, 0
    while True:
        character = characters[unsigned(place)]
        code = alphabet[character]
        if not code & WORD and not (
            previous & DECIMAL and character in (_DOT, _COMMA) and alphabet[characters[place + 1]] & DECIMAL
        ):
            break
        unaccented, accented = absorb(unaccented, _plain(character, code, plain)), absorb(accented, code)
        codes, previous, place = codes | code, code, place + 1
    plain_key, key = seal(unaccented, 0), seal(accented, codes)
    return plain_key & PLAIN_BITS | (NOTHING if key == plain_key else key & _ACCENT_BITS | _ONE), place


@step
def _is_inside_name(characters: Array, place: int, mark: int, alphabet: Array) -> bool:
    """With no space beside it: a dot or a dash after a capital, or a dash between a letter and a digit."""
    before, after = alphabet[characters[place - 1]], alphabet[characters[place + 1]]
    if mark == _DASH and before & ALPHA and after & DECIMAL:
        return True
    return mark in (_DASH, _DOT) and before & ALPHA != 0 and before & UPPER != 0 and after & WORD != 0
