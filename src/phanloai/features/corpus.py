"""A corpus that has been segmented once, and can then be counted under any settings."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from phanloai.text.analysis import analyse
from phanloai.text.batch import batches, code_points, decode, in_parallel, many
from phanloai.text.kernels import Array, kernel
from phanloai.text.lexicon import Lexicon, load_lexicon
from phanloai.text.table import number_keys
from phanloai.text.tokens import LEXICAL, make_tokens


@dataclass(frozen=True)
class Segmented:
    """Text i is the tokens starts[i]:stops[i] of `keys` and `flags`. Parts of a corpus share those two arrays."""

    keys: Array
    flags: Array
    starts: Array
    stops: Array
    verdicts: Array
    """On each text's language."""
    spellings: dict[int, str]
    """How each syllable's key was first spelt."""

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: Array) -> "Segmented":
        """Some of the texts, by number or by mask."""
        return replace(self, starts=self.starts[rows], stops=self.stops[rows], verdicts=self.verdicts[rows])

    def openings(self, lengths: Array | int) -> "Segmented":
        """Each text cut to its first tokens."""
        return replace(self, stops=np.minimum(self.stops, self.starts + lengths))


def segment_corpus(texts: Iterable[str], *, with_tags: bool) -> Segmented:
    """Segment a stream of texts on every core. `keep="nouns"` needs the tags."""
    spellings: dict[int, str] = {}
    work = partial(_segment_batch, load_lexicon(), with_tags)
    parts = [[np.empty(0, kind)] for kind in (np.uint64, np.uint16, np.int64, np.int8)]
    for *arrays, spelt in in_parallel(work, batches(many(texts))):
        spellings.update({key: spelling for key, spelling in spelt if key not in spellings})
        for part, array in zip(parts, arrays, strict=True):
            part.append(array)
    keys, flags, lengths, verdicts = map(np.concatenate, parts)
    stops = np.cumsum(lengths)
    return Segmented(keys, flags, stops - lengths, stops, verdicts, spellings)


def _segment_batch(
    lexicon: Lexicon, with_tags: bool, texts: list[str]
) -> tuple[Array, Array, Array, Array, Iterable[tuple[int, str]]]:
    keys, flags, spans, lengths, verdicts, cleaned = _segment(*code_points(texts), lexicon, with_tags)
    lexical = np.flatnonzero(flags & LEXICAL)
    firsts = lexical[number_keys(keys[lexical], expected=min(len(lexical), 7_000))[1]]
    text = decode(cleaned)
    spellings = [text[start:end].rstrip(".") for start, end in spans[firsts].tolist()]
    return keys, flags, lengths, verdicts, zip(keys[firsts].tolist(), spellings, strict=True)


@kernel
def _segment(
    characters: Array, bounds: Array, lexicon: Lexicon, with_tags: bool
) -> tuple[Array, Array, Array, Array, Array, Array]:
    keys, flags = np.empty(len(characters), np.uint64), np.empty(len(characters), np.uint16)
    spans, cleaned = np.empty((len(characters), 2), np.int64), np.empty(len(characters), np.uint32)
    lengths, verdicts = np.empty(len(bounds) - 1, np.int64), np.empty(len(bounds) - 1, np.int8)
    tokens, total = make_tokens(bounds), 0
    for index in range(len(lengths)):
        start, stop = bounds[index], bounds[index + 1]
        lengths[index], verdicts[index] = analyse(characters[start:stop], lexicon, with_tags, tokens)
        for place in range(start, stop):
            cleaned[place] = tokens.characters[place - start]
        for place in range(lengths[index]):
            keys[total], flags[total] = tokens.key[place], tokens.flags[place]
            spans[total, 0], spans[total, 1] = start + tokens.start[place], start + tokens.end[place]
            total += 1
    return keys[:total].copy(), flags[:total].copy(), spans, lengths, verdicts, cleaned
