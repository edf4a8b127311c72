"""Words and tags as Python strings."""

import unicodedata
from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from phanloai.text.analysis import analyse
from phanloai.text.batch import as_string, code_points, map_batches, to_string
from phanloai.text.hash_table import number_keys
from phanloai.text.jit import Array, kernel, step, unsigned
from phanloai.text.keys import NOTHING, absorb, seal
from phanloai.text.lexicon import Lexicon, load_lexicon
from phanloai.text.tagger import TAGS
from phanloai.text.tokenise import UNDERSCORE
from phanloai.text.tokens import JOINED, TIED, Tokens, make_tokens

_SPACE = ord(" ")


class _Words(NamedTuple):
    """A batch's words. Text i has words bounds[i]:bounds[i + 1]; word j and a space are starts[j]:starts[j + 1]."""

    characters: Array
    starts: Array
    keys: Array
    """Equal only for words of the same spelling, case and tag."""
    tags: Array
    bounds: Array


def segment(texts: Iterable[str], *, normalize: bool = True) -> list[list[str]]:
    """Each text's words, in the writer's own spelling, with their syllables joined by "_".

    A line break is a word of its own. With `normalize=False`, `" ".join(words)` is what pyvi's `tokenize` gives.
    """
    return map_batches(partial(_split_batch, load_lexicon(bool(normalize)), False), texts)


def tag(texts: Iterable[str], *, normalize: bool = True) -> list[list[tuple[str, str]]]:
    """Each text's words, as `segment` gives them, with pyvi's part-of-speech tags."""
    return map_batches(partial(_split_batch, load_lexicon(bool(normalize)), True), texts)


def _split_batch(lexicon: Lexicon, with_tags: bool, texts: list[str]) -> list[list[Any]]:
    """Only the batch's distinct words become strings; the lists share them."""
    texts = list(map(as_string, texts))
    composed = texts if lexicon.normalize else [unicodedata.normalize("NFC", text) for text in texts]
    words = _write_words(*code_points(composed), lexicon, with_tags)
    numbers, firsts, _ = number_keys(words.keys, expected=min(len(words.keys), 25_000))
    distinct: list[Any] = to_string(_gather(words, firsts)).split(" ")[:-1]
    if with_tags:
        distinct = list(zip(distinct, [TAGS[number] for number in words.tags[firsts].tolist()], strict=True))
    in_order = np.fromiter(distinct, object, len(distinct))[numbers]
    results = [in_order[start:stop].tolist() for start, stop in pairwise(words.bounds.tolist())]
    if lexicon.normalize or with_tags:
        return results
    return [found or ([text] if text else []) for found, text in zip(results, texts, strict=True)]  # as pyvi does


@kernel
def _write_words(characters: Array, bounds: Array, lexicon: Lexicon, with_tags: bool) -> _Words:
    room = len(characters) + 1
    starts, keys, tags = np.empty(room, np.int64), np.empty(room, np.uint64), np.empty(room, np.int32)
    words = _Words(np.empty(2 * room, np.uint32), starts, keys, tags, np.empty(len(bounds), np.int64))
    tokens = make_tokens(bounds)
    words.bounds[0] = starts[0] = total = 0
    for index in range(len(bounds) - 1):
        count, _ = analyse(characters[bounds[index] : bounds[index + 1]], lexicon, with_tags, tokens)
        words.bounds[index + 1] = total = _append(tokens, count, with_tags, words, total)
    return _Words(words.characters, starts[: total + 1], keys[:total], tags[:total], words.bounds)


@step
def _append(tokens: Tokens, count: int, with_tags: bool, words: _Words, total: int) -> int:
    length, digest = words.starts[total], NOTHING
    for place in range(count):
        if tokens.flags[place] & (JOINED | TIED) and place:
            words.characters[length - 1] = UNDERSCORE
            digest = absorb(digest, UNDERSCORE)
        else:
            words.tags[total] = tokens.row[place] if with_tags else 0
            digest, total = absorb(NOTHING, words.tags[total] + 1), total + 1
        for character in tokens.characters[tokens.start[place] : tokens.end[place]]:
            words.characters[unsigned(length)] = character
            digest, length = absorb(digest, character), length + 1
        words.characters[length] = _SPACE
        words.starts[total] = length = length + 1
        words.keys[total - 1] = seal(digest, 0)
    return total


@kernel
def _gather(words: _Words, chosen: Array) -> Array:
    characters, length = np.empty(words.starts[-1], np.uint32), 0
    for word in chosen:
        for character in words.characters[words.starts[word] : words.starts[word + 1]]:
            characters[length] = character
            length += 1
    return characters[:length]
