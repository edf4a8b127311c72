"""Words and tags as Python strings."""

import unicodedata
from collections.abc import Iterable
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from phanloai.errors import SettingsError
from phanloai.text.analysis import analyse
from phanloai.text.batch import as_string, code_points, many, map_batches, to_string
from phanloai.text.dictionary import lexicon_with
from phanloai.text.hash_table import number_keys
from phanloai.text.jit import Array, kernel, step, unsigned
from phanloai.text.keys import NOTHING, absorb, seal
from phanloai.text.lexicon import Lexicon, load_lexicon
from phanloai.text.tagger import TAGS
from phanloai.text.tokenise import UNDERSCORE
from phanloai.text.tokens import JOINED, TAG_SHIFT, TIED, TokenBatch, Tokens, tokens_of
from phanloai.text.word_lists import standard_compounds

_SPACE = ord(" ")


class _Words(NamedTuple):
    """A batch's words. Text i has words bounds[i]:bounds[i + 1]; word j and a space are starts[j]:starts[j + 1]."""

    characters: Array
    starts: Array
    keys: Array
    """Equal only for words of the same spelling, case and tag."""
    tags: Array
    bounds: Array


def segment(texts: Iterable[str], *, normalize: bool = True, dictionary: Iterable[str] = ()) -> list[list[str]]:
    """Each text's words, in the writer's own spelling, with their syllables joined by "_".

    A line break is a word of its own. Each compound in `dictionary` is one word. With `normalize=False`,
    `" ".join(words)` is what pyvi's `tokenize` gives.
    """
    return map_batches(partial(_split_batch, _lexicon(normalize, dictionary), False), texts)


def tag(texts: Iterable[str], *, normalize: bool = True, dictionary: Iterable[str] = ()) -> list[list[tuple[str, str]]]:
    """Each text's words, as `segment` gives them, with pyvi's part-of-speech tags."""
    return map_batches(partial(_split_batch, _lexicon(normalize, dictionary), True), texts)


def _lexicon(normalize: bool, dictionary: Iterable[str]) -> Lexicon:
    if not (listed := "\n".join(many(dictionary))):
        return load_lexicon(bool(normalize))
    if not normalize:
        raise SettingsError("normalize=False gives exactly pyvi's words, so it takes no dictionary. Leave one out.")
    return lexicon_with(standard_compounds(listed))


def _split_batch(lexicon: Lexicon, with_tags: bool, texts: list[str]) -> list[list[Any]]:
    """Only the batch's distinct words become strings; the lists share them."""
    texts = list(map(as_string, texts))
    composed = texts if lexicon.normalize else [unicodedata.normalize("NFC", text) for text in texts]
    words = _write_words(analyse(*code_points(composed), lexicon, with_tags=with_tags))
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
def _write_words(batch: TokenBatch) -> _Words:
    room = batch.bounds[-1] + 1
    starts, keys, tags = np.empty(room, np.int64), np.empty(room, np.uint64), np.empty(room, np.int32)
    characters, bounds = np.empty(len(batch.characters) + room, np.uint32), np.empty_like(batch.bounds)
    words = _Words(characters, starts, keys, tags, bounds)
    bounds[0] = starts[0] = total = 0
    for text in range(len(bounds) - 1):
        count = batch.bounds[text + 1] - batch.bounds[text]
        bounds[text + 1] = total = _append(tokens_of(batch, text), count, words, total)
    return _Words(characters, starts[: total + 1], keys[:total], tags[:total], bounds)


@step
def _append(tokens: Tokens, count: int, words: _Words, total: int) -> int:
    length, digest = words.starts[total], NOTHING
    for place in range(count):
        if tokens.flags[place] & TIED and tokens.start[place] == tokens.end[place - 1]:
            length -= 1  # a compound such as "Covid-19" is shown as it was typed
        elif tokens.flags[place] & JOINED:
            words.characters[length - 1] = UNDERSCORE
            digest = absorb(digest, UNDERSCORE)
        else:
            words.tags[total] = tokens.flags[place] >> TAG_SHIFT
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
