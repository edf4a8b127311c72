"""A corpus that has been segmented once, and can then be counted under any settings."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from phanloai.text.analysis import analyse
from phanloai.text.batch import batches, code_points, decode, in_parallel, many
from phanloai.text.kernels import Array, kernel
from phanloai.text.keys import NOTHING, extend
from phanloai.text.lexicon import Lexicon, load_lexicon
from phanloai.text.spelling import standard
from phanloai.text.table import number_keys
from phanloai.text.tokens import LEXICAL, make_tokens


class Spellings(dict[int, str]):
    """How each syllable's key was first spelt."""

    @cached_property
    def arrays(self) -> tuple[Array, Array, Array]:
        """A table from key to number, and the standard spellings as `code_points` lays them out."""
        table = number_keys(np.fromiter(self, np.uint64, len(self)))[2]
        return table, *code_points([standard(spelling) for spelling in self.values()])


@dataclass(frozen=True)
class Segmented:
    """Text i is the tokens starts[i]:stops[i] of `keys` and `flags`. Parts of a corpus share those two arrays."""

    keys: Array
    flags: Array
    starts: Array
    stops: Array
    verdicts: Array
    """On each text's language."""
    spellings: Spellings

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def arrays(self) -> tuple[Array, Array, Array, Array, Array]:
        """For a kernel."""
        return self.keys, self.flags, self.starts, self.stops, self.verdicts

    @property
    def digests(self) -> Array:
        """A number per text, equal for copies that differ only in case, spacing, punctuation or figures."""
        return _digests(self.keys, self.flags, self.starts, self.stops)

    def take(self, rows: Array) -> "Segmented":
        """Some of the texts, by number or by mask."""
        return replace(self, starts=self.starts[rows], stops=self.stops[rows], verdicts=self.verdicts[rows])

    def openings(self, lengths: Array | int) -> "Segmented":
        """Each text cut to its first tokens."""
        return replace(self, stops=np.minimum(self.stops, self.starts + lengths))


def segment_corpus(texts: Iterable[str], *, with_tags: bool) -> Segmented:
    """Segment a stream of texts on every core. `keep="nouns"` needs the tags."""
    spellings = Spellings()
    work = partial(_segment_batch, load_lexicon(), with_tags)
    parts = [[np.empty(0, kind)] for kind in (np.uint64, np.int32, np.int64, np.int64)]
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
    keys, flags, spans, lengths, verdicts, cleaned = find_tokens(*code_points(texts), lexicon, with_tags)
    lexical = np.flatnonzero(flags & LEXICAL)
    firsts = lexical[number_keys(keys[lexical], expected=min(len(lexical), 7_000))[1]]
    text = decode(cleaned)
    spellings = [text[start:end].rstrip(".") for start, end in spans[firsts].tolist()]
    return keys, flags, lengths, verdicts, zip(keys[firsts].tolist(), spellings, strict=True)


@kernel
def find_tokens(
    characters: Array, bounds: Array, lexicon: Lexicon, with_tags: bool
) -> tuple[Array, Array, Array, Array, Array, Array]:
    """Each token's key, flags and span; each text's length and verdict; and the cleaned characters."""
    keys, flags = np.empty(len(characters), np.uint64), np.empty(len(characters), np.int32)
    spans, cleaned = np.empty((len(characters), 2), np.int64), np.empty(len(characters), np.uint32)
    lengths, verdicts = np.empty(len(bounds) - 1, np.int64), np.empty(len(bounds) - 1, np.int64)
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


@kernel
def _digests(keys: Array, flags: Array, starts: Array, stops: Array) -> Array:
    digests = np.empty(len(starts), np.uint64)
    for text in range(len(starts)):
        digest = NOTHING
        for place in range(starts[text], stops[text]):
            digest = extend(digest, keys[place]) if flags[place] & LEXICAL else digest
        digests[text] = digest
    return digests


@kernel
def longest_and_total(starts: Array, stops: Array) -> tuple[int, int]:
    """The tokens of the longest text, and of them all."""
    longest, total = 0, 0
    for text in range(len(starts)):
        longest, total = max(longest, stops[text] - starts[text]), total + stops[text] - starts[text]
    return longest, total
