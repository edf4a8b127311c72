"""The one way from texts to their words, which segmenting, training and prediction all take."""

import functools
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import numpy as np

from phanloai.cache import cache_folder, is_writable
from phanloai.text.batch import code_points, thread_count
from phanloai.text.jit import Array, in_place_kernel, specialised
from phanloai.text.language import UNACCENTED, VIETNAMESE, detect_language
from phanloai.text.lexicon import Lexicon, load_lexicon, load_taggers
from phanloai.text.normalise import clean, lower_headlines
from phanloai.text.segmenter import Room, find_syllables, join_words
from phanloai.text.symbols import join_symbols
from phanloai.text.tagger import tag_words
from phanloai.text.ties import check_typed_ties, obey_ties, tie_compounds
from phanloai.text.tokenise import NEEDS_CLEANING, scan
from phanloai.text.tokens import TokenBatch, tokens_of

_new: Any = tuple.__new__  # a named tuple's own constructor takes twice as long


def analyse(
    characters: Array, bounds: Array, lexicon: Lexicon, *, with_tags: bool = False, with_symbols: bool = False
) -> TokenBatch:
    """Split texts, as `code_points` lays them out, into tokens and words. `characters` is cleaned in place."""
    batch, room = _make_room(characters, bounds)
    _compiled()(batch, lexicon, room)
    if with_tags:
        tag_words(batch, load_taggers(lexicon.normalize), lexicon.alphabet)
    if with_symbols:
        join_symbols(batch, lexicon.alphabet)
    return batch


def no_tokens() -> TokenBatch:
    """A batch of no texts, to compile for."""
    return _make_room(*code_points([]))[0]


@contextmanager
def preparing_analysis() -> Iterator[None]:
    """On a first run, another core compiles this module's kernel while the block compiles others."""
    process = _start_compiling()
    try:
        yield
        if process:
            process.wait()
    finally:
        if process:
            process.kill()
            process.wait()


def _start_compiling() -> subprocess.Popen[bytes] | None:
    """None if there is no need of a second process, or no way to start one."""
    is_python = Path(sys.executable or "").name.lower().startswith("python")  # not a program that embeds it
    with suppress(OSError):
        if is_python and not any(cache_folder().glob("_find_words-*")) and thread_count() > 1 and is_writable():
            paths = list(map(str, sys.path))
            script = f"import sys; sys.path[:] = {paths!a}; import {__name__} as module; module._compiled()"
            return subprocess.Popen([sys.executable, "-c", script], stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL)
    return None


@functools.cache
def _compiled() -> Any:
    batch, room = _make_room(*code_points([]))
    return specialised(_find_words, batch, load_lexicon(), room)


def _make_room(characters: Array, bounds: Array) -> tuple[TokenBatch, Room]:
    size, texts, empty = len(characters), len(bounds) - 1, np.empty
    per_token = empty(size, np.int32), empty(size, np.int32), empty(size, np.uint64), empty(size, np.int32)
    batch = _new(TokenBatch, (*per_token, characters, np.zeros(texts + 1, np.int64), bounds, empty(texts, np.int64)))
    return batch, _new(Room, (empty(size, np.int32), empty(size, np.int32), empty(size)))


@in_place_kernel
def _find_words(batch: TokenBatch, lexicon: Lexicon, room: Room) -> None:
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
        has_ties = lexicon.obeys_ties and check_typed_ties(tokens, count, lexicon.alphabet)
        dictionary = lexicon.dictionaries[np.int64(language != VIETNAMESE)]
        if len(dictionary) > 1:
            tie_compounds(dictionary, keys, flags)
        if has_ties or len(dictionary) > 1:
            obey_ties(flags)
        batch.bounds[text + 1], batch.languages[text] = batch.bounds[text] + count, language
