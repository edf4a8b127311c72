"""The one way from texts to their words, which segmenting, training and prediction all take."""

from typing import Any

import numpy as np

from phanloai.text.jit import Array, in_place_kernel, specialised
from phanloai.text.language import UNACCENTED, VIETNAMESE, detect_language
from phanloai.text.lexicon import Lexicon, load_taggers
from phanloai.text.normalise import clean, lower_headlines
from phanloai.text.segmenter import Room, find_syllables, join_words
from phanloai.text.symbols import join_symbols
from phanloai.text.tagger import tag_words
from phanloai.text.ties import obey_ties, tie_compounds
from phanloai.text.tokenise import NEEDS_CLEANING, scan
from phanloai.text.tokens import TokenBatch, tokens_of

_new: Any = tuple.__new__  # a named tuple's own constructor takes twice as long


def analyse(
    characters: Array, bounds: Array, lexicon: Lexicon, *, with_tags: bool = False, with_symbols: bool = False
) -> TokenBatch:
    """Split texts, as `code_points` lays them out, into tokens and words."""
    batch, room = _make_room(characters, bounds)
    _compiled(lexicon)(batch, lexicon, room)
    if with_tags:
        tag_words(batch, load_taggers(lexicon.normalize), lexicon.alphabet)
    if with_symbols:
        join_symbols(batch, lexicon.alphabet)
    return batch


def _make_room(characters: Array, bounds: Array) -> tuple[TokenBatch, Room]:
    size, texts, empty = len(characters) + 1, len(bounds) - 1, np.empty
    cleaned = empty(size, np.uint32)
    cleaned[:-1], cleaned[-1] = characters, ord(" ")
    per_token = empty(size, np.int32), empty(size, np.int32), empty(size, np.uint64), empty(size, np.int32)
    batch = _new(TokenBatch, (*per_token, cleaned, empty(texts + 1, np.int64), bounds, empty(texts, np.int64)))
    return batch, _new(Room, (empty(size, np.int32), empty(size, np.int32), empty(size)))


_kernel: list[Any] = []


def _compiled(lexicon: Lexicon) -> Any:
    if not _kernel:
        batch, room = _make_room(np.zeros(0, np.uint32), np.zeros(1, np.int64))
        _kernel.append(specialised(_find_words, batch, lexicon, room))
    return _kernel[0]


@in_place_kernel
def _find_words(batch: TokenBatch, lexicon: Lexicon, room: Room) -> None:
    batch.bounds[0] = 0
    for text in range(len(batch.languages)):
        tokens, length = tokens_of(batch, text), batch.character_bounds[text + 1] - batch.character_bounds[text]
        count = scan(tokens, length, lexicon.alphabet, lexicon.normalize)
        if count == NEEDS_CLEANING:
            typed = tokens.characters[:length]
            length = clean(typed, lexicon.alphabet, lexicon.compositions, typed)
            count = scan(tokens, length, lexicon.alphabet, lexicon.normalize)
        keys, flags, language = tokens.key[:count], tokens.flags[:count], VIETNAMESE
        if lexicon.normalize:
            lower_headlines(flags)
            language = detect_language(lexicon.segmenters, keys, flags, room.rows)
        else:
            find_syllables(lexicon.segmenters[0], keys, room.rows)
        spelling = np.int64(language == UNACCENTED)
        join_words(lexicon.segmenters[spelling], keys, flags, room)
        if len(lexicon.dictionaries[spelling]) > 1:
            tie_compounds(lexicon.dictionaries[spelling], keys, flags)
        if lexicon.obeys_ties:
            obey_ties(flags)
        batch.bounds[text + 1], batch.languages[text] = batch.bounds[text] + count, language
