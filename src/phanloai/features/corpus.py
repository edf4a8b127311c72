"""A corpus that has been segmented once, and can then be counted under any settings."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from phanloai.features.filtering import MARKERS, marker_keys
from phanloai.features.kind import Choice, choose_kind
from phanloai.text.analysis import analyse
from phanloai.text.batch import batches, code_points, many, to_string
from phanloai.text.hash_table import index_keys, number_keys
from phanloai.text.jit import Array, kernel
from phanloai.text.keys import NOTHING, extend
from phanloai.text.language import FOREIGN, UNACCENTED, VIETNAMESE, short_text_language
from phanloai.text.lexicon import Lexicon, load_lexicon
from phanloai.text.symbols import standard_token
from phanloai.text.threads import in_parallel
from phanloai.text.tokens import COUNTED, LEXICAL, TELLING, TIED, TextArrays

_ENOUGH_ACCENTED = 5_000
"""With this many texts that have diacritics, a corpus keeps its diacritics, however many texts have none."""
_ENOUGH_TOKENS = 3_000_000
"""Once this many tokens look like articles, the rest of a corpus is taken to be articles too."""


class _Batch(NamedTuple):
    keys: Array
    flags: Array
    lengths: Array
    languages: Array
    spellings: Iterable[tuple[int, str]]
    texts: list[str]


class Spellings(dict[int, str]):
    """How each syllable's key was first spelt."""

    @cached_property
    def arrays(self) -> tuple[Array, Array, Array]:
        """A table from key to number, and the standard spellings as `code_points` lays them out."""
        table = index_keys(np.fromiter(self, np.uint64, len(self)))
        return table, *code_points([standard_token(spelling) for spelling in self.values()])


@dataclass(frozen=True)
class SegmentedCorpus:
    """Text i is the tokens starts[i]:stops[i] of `keys` and `flags`. Parts of a corpus share those two arrays."""

    keys: Array
    flags: Array
    starts: Array
    stops: Array
    detected: Array
    """Each text's language, as `detect_language` gives them."""
    spellings: Spellings
    unaccented: bool
    """Whether the texts were stripped of their diacritics."""
    kind: str = "articles"
    """As in `Settings`. Short texts have their symbols joined."""
    kind_reason: str = ""
    """Why that kind was chosen, if it was not given."""

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def languages(self) -> Array:
        """The language that each text is read as."""
        if self.kind == "short":
            return _short_text_languages(self.detected, self.flags, self.starts, self.stops)
        return self.detected

    @property
    def arrays(self) -> TextArrays:
        return TextArrays(self.keys, self.flags, self.starts, self.stops, self.languages)

    @property
    def lengths(self) -> Array:
        """How many tokens each text has."""
        return self.stops - self.starts

    @property
    def longest(self) -> int:
        return int(self.lengths.max(initial=0))

    @property
    def is_vietnamese(self) -> Array:
        """For each text, with diacritics or without."""
        return np.isin(self.languages, (VIETNAMESE, UNACCENTED))

    @property
    def digests(self) -> Array:
        """A number per text, equal for copies that differ only in case, spacing, punctuation or figures.

        Short texts that differ in a figure or an emoji are not copies.
        """
        return self.digests_of(TELLING if self.kind == "short" else LEXICAL)

    def digests_of(self, flag: int) -> Array:
        """A number per text, from its tokens that have this flag."""
        return _digests(self.keys, self.flags, self.starts, self.stops, flag)

    def take(self, rows: Array) -> "SegmentedCorpus":
        """Some of the texts, by number or by mask."""
        return replace(self, starts=self.starts[rows], stops=self.stops[rows], detected=self.detected[rows])

    def openings(self, lengths: Array | int) -> "SegmentedCorpus":
        """Each text cut to its first tokens."""
        return replace(self, stops=np.minimum(self.stops, self.starts + lengths))


def segment_corpus(
    texts: Iterable[str],
    *,
    with_tags: bool,
    unaccented: bool | None = False,
    kind: str | None = "articles",
    lexicon: Lexicon | None = None,
) -> SegmentedCorpus:
    """Segment a stream of texts on every core. `keep="nouns"` needs the tags.

    With `unaccented` they are stripped of their diacritics. For training it may be None: then they are stripped if too
    few of them have diacritics. If `kind` is None, it is chosen from the texts. The `lexicon` may hold a user's
    dictionary.
    """
    spellings, kept = Spellings(zip(map(int, marker_keys()), MARKERS, strict=True)), list[str]()
    parts = [[np.empty(0, numbers)] for numbers in (np.uint64, np.int32, np.int64, np.int64)]
    key_parts, _, length_parts, language_parts = parts
    work = partial(_segment_batch, lexicon or load_lexicon(), with_tags, bool(unaccented), kind == "short")
    counts, tokens, next_check, is_undecided = np.zeros(FOREIGN + 1, np.int64), 0, _ENOUGH_TOKENS, kind is None

    def choice() -> Choice:
        return choose_kind(key_parts, np.concatenate(length_parts), np.concatenate(language_parts))

    chosen = Choice(str(kind), "")
    for batch in in_parallel(work, batches(many(texts))):
        spellings.update({key: spelling for key, spelling in batch.spellings if key not in spellings})
        for part, array in zip(parts, (batch.keys, batch.flags, batch.lengths, batch.languages), strict=True):
            part.append(array)
        counts, tokens = counts + np.bincount(batch.languages, minlength=len(counts)), tokens + len(batch.keys)
        if is_undecided and tokens >= next_check:
            chosen, next_check = choice(), 2 * tokens
            is_undecided = chosen.kind == "short"
        kept += batch.texts if is_undecided or (unaccented is None and counts[VIETNAMESE] < _ENOUGH_ACCENTED) else []
    if kind is None and ((whole := choice()).kind == "articles" or is_undecided):
        chosen = whole
    strips = unaccented is None and bool(counts[VIETNAMESE] < min(_ENOUGH_ACCENTED, counts[UNACCENTED] / 4))
    if strips or (kind is None and chosen.kind == "short"):
        again = segment_corpus(
            kept, with_tags=with_tags, unaccented=strips or bool(unaccented), kind=chosen.kind, lexicon=lexicon
        )
        return replace(again, kind_reason=chosen.reason)
    keys, flags, lengths, languages = map(np.concatenate, parts)
    stops = np.cumsum(lengths)
    return SegmentedCorpus(keys, flags, stops - lengths, stops, languages, spellings, bool(unaccented), *chosen)


def _segment_batch(lexicon: Lexicon, with_tags: bool, unaccented: bool, with_symbols: bool, texts: list[str]) -> _Batch:
    tokens = analyse(
        *code_points(texts, unaccented=unaccented), lexicon, with_tags=with_tags, with_symbols=with_symbols
    )
    keys, flags = tokens.key[: tokens.bounds[-1]].copy(), tokens.flags[: tokens.bounds[-1]].copy()
    spelt = np.flatnonzero(flags & (LEXICAL | COUNTED | TIED))
    firsts = spelt[number_keys(keys[spelt], expected=min(len(spelt), 7_000))[1]]
    text, (starts, ends) = to_string(tokens.characters), tokens.spans(firsts)
    spellings = [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    spelt_keys = zip(keys[firsts].tolist(), spellings, strict=True)
    return _Batch(keys, flags, np.diff(tokens.bounds), tokens.languages, spelt_keys, texts)


@kernel
def _short_text_languages(detected: Array, flags: Array, starts: Array, stops: Array) -> Array:
    languages = np.empty_like(detected)
    for text in range(len(starts)):
        languages[text] = short_text_language(detected[text], flags[starts[text] : stops[text]])
    return languages


@kernel
def _digests(keys: Array, flags: Array, starts: Array, stops: Array, flag: int) -> Array:
    digests = np.empty(len(starts), np.uint64)
    for text in range(len(starts)):
        digest = NOTHING
        for place in range(starts[text], stops[text]):
            digest = extend(digest, keys[place]) if flags[place] & flag else digest
        digests[text] = digest
    return digests
