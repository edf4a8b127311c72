"""The one way from texts to their words, which segmenting, training and prediction all take."""

import functools
from typing import Any

import numpy as np

from phanloai.text.batch import code_points, longest
from phanloai.text.jit import Array, in_place_kernel, new_tuple, specialised
from phanloai.text.language import UNACCENTED, VIETNAMESE, detect_language
from phanloai.text.lexicon import Lexicon, load_lexicon, load_taggers
from phanloai.text.normalise import clean, lower_headlines
from phanloai.text.segmenter import Workspace, find_syllables, join_words
from phanloai.text.symbols import join_symbols
from phanloai.text.tagger import tag_words
from phanloai.text.ties import check_typed_ties, obey_ties, tie_compounds
from phanloai.text.tokenise import NEEDS_CLEANING, scan
from phanloai.text.tokens import TokenBatch, tokens_of


def analyse(
    characters: Array, bounds: Array, lexicon: Lexicon, *, with_tags: bool = False, with_symbols: bool = False
) -> TokenBatch:
    """Split texts, as `code_points` lays them out, into tokens and words. `characters` is cleaned in place."""
    batch, workspace = _allocate(characters, bounds)
    compiled_kernel()(batch, lexicon, workspace)
    if with_tags:
        tag_words(batch, load_taggers(lexicon.normalize), lexicon.alphabet)
    if with_symbols:
        join_symbols(batch, lexicon.alphabet)
    return batch


def no_tokens() -> TokenBatch:
    """A batch of no texts, to compile for."""
    return _allocate(*code_points([]))[0]


@functools.cache
def compiled_kernel() -> Any:
    """`_find_words`, loaded from the cache or else compiled."""
    batch, workspace = _allocate(*code_points([]))
    return specialised(_find_words, batch, load_lexicon(), workspace)


def _allocate(characters: Array, bounds: Array) -> tuple[TokenBatch, Workspace]:
    """The tokens share one block, which the C library then keeps for the next batch. It would return smaller ones."""
    size, texts, empty = len(characters), len(bounds) - 1, np.empty
    block, room = empty((5, size), np.int32), longest(bounds)
    per_token = block[2], block[3], np.frombuffer(block, np.uint64, size), block[4]
    batch = new_tuple(
        TokenBatch, (*per_token, characters, np.zeros(texts + 1, np.int64), bounds, empty(texts, np.int64))
    )
    return batch, new_tuple(Workspace, (empty(room, np.int32), empty(room, np.int32), empty(room)))


@in_place_kernel
def _find_words(batch: TokenBatch, lexicon: Lexicon, workspace: Workspace) -> None:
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
            language = detect_language(lexicon.segmenters, keys, flags, workspace.rows)
        else:
            find_syllables(lexicon.segmenters[0], keys, workspace.rows)
        spelling = np.int64(language == UNACCENTED)
        join_words(lexicon.segmenters[spelling], keys, flags, workspace)
        has_ties = lexicon.obeys_ties and check_typed_ties(tokens, count, lexicon.alphabet)
        dictionary = lexicon.dictionaries[np.int64(language != VIETNAMESE)]
        if len(dictionary) > 1:
            tie_compounds(dictionary, keys, flags)
        if has_ties or len(dictionary) > 1:
            obey_ties(flags)
        batch.bounds[text + 1], batch.languages[text] = batch.bounds[text] + count, language
