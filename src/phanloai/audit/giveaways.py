"""Words that give the label away, such as a section's name in a footer.

A topic's own words appear anywhere in its articles. What a site or a crawler added has a fixed place: it opens or
closes the text, or opens a short line.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from phanloai.audit.findings import Finding
from phanloai.features.corpus import SegmentedCorpus
from phanloai.text.jit import Array
from phanloai.text.tokens import LEXICAL, LINE_BREAK

_LONGEST_PHRASE, _SHORT_LINE = 40, 30
_FEWEST_ARTICLES = 5
_LEAST_SHARE, _LEAST_NATURAL_SHARE = 0.25, 0.6
"""The share of a topic's articles that must contain the phrase. The higher one is for phrases of one or two
syllables, and for short texts, which often begin alike."""
_LEAST_RATIO = 20
"""The phrase is this many times as common in its topic as in the others."""


class _Phrase(NamedTuple):
    topic: int
    texts: Array
    """The texts of its topic that contain it."""
    elsewhere: int
    tokens: slice
    """Its tokens in one of the texts."""


def giveaways(corpus: SegmentedCorpus, labels: Array, topics: Sequence[str]) -> Iterator[Finding]:
    """Where several phrases appear in mostly the same articles, only the longest is reported."""
    texts, sizes = np.arange(len(corpus)), np.bincount(labels, minlength=len(topics))
    found = [
        *_phrases(corpus, labels, sizes, *_openings(corpus), 1),
        *_phrases(corpus, labels, sizes, texts, corpus.stops - 1, corpus.starts - 1, -1),
    ]
    is_marked = np.zeros(len(corpus), bool)
    for phrase in sorted(found, key=lambda one: -len(one.texts) * (1 + (one.tokens.stop - one.tokens.start) / 50)):
        if is_marked[phrase.texts].mean() < 0.5:
            is_marked[phrase.texts], topic = True, topics[phrase.topic]
            keys = corpus.keys[phrase.tokens][corpus.flags[phrase.tokens] & LEXICAL != 0]
            words = " ".join(corpus.spellings[key] for key in keys.tolist())
            detail = (
                f'"{words}" has a fixed place in {len(phrase.texts):,} of the {sizes[phrase.topic]:,} articles of'
                f" {topic}, and in {phrase.elsewhere:,} others. If it is a header or a footer, delete it."
            )
            yield Finding(None, "giveaway", None, topic, detail, words=(words,))


def _openings(corpus: SegmentedCorpus) -> tuple[Array, Array, Array]:
    """The text, first token and end of every text and of every short line."""
    breaks = np.flatnonzero(corpus.flags & LINE_BREAK)
    by_start = np.argsort(corpus.starts)
    texts = by_start[np.searchsorted(corpus.starts[by_start], breaks, "right") - 1]
    stops = np.minimum(np.append(breaks, len(corpus.flags))[1:], corpus.stops[texts])
    is_short = (breaks >= corpus.starts[texts]) & (breaks < stops) & (stops - breaks <= _SHORT_LINE)
    return (
        np.append(np.arange(len(corpus)), texts[is_short]),
        np.append(corpus.starts, breaks[is_short] + 1),
        np.append(corpus.stops, stops[is_short]),
    )


def _phrases(
    corpus: SegmentedCorpus, labels: Array, sizes: Array, texts: Array, firsts: Array, ends: Array, step: int
) -> Iterator[_Phrase]:
    """Extend phrases from `firsts` towards `ends`, a syllable at a time, for as long as several texts share them."""
    fewest = max(_FEWEST_ARTICLES, _LEAST_SHARE * sizes.min())
    places, phrases = firsts.copy(), np.zeros(len(texts), np.uint64)
    for length in range(1, _LONGEST_PHRASE + 1):
        share = _LEAST_NATURAL_SHARE if length <= 2 or corpus.kind == "short" else _LEAST_SHARE
        least = np.maximum(_FEWEST_ARTICLES, share * sizes)
        _skip_to_syllables(corpus.flags, places, ends, step)
        texts, firsts, ends, places, phrases = (part[places != ends] for part in (texts, firsts, ends, places, phrases))
        phrases = phrases * np.uint64(3) + corpus.keys[places]
        _, numbers, counts = np.unique(phrases, return_inverse=True, return_counts=True)
        order, stops, is_common = np.argsort(numbers, kind="stable"), counts.cumsum(), counts >= fewest
        for stop, count in zip(stops[is_common], counts[is_common], strict=True):
            with_phrase, one = np.unique(texts[order[stop - count : stop]]), order[stop - 1]
            by_topic = np.bincount(labels[with_phrase], minlength=len(sizes))
            topic = int(by_topic.argmax())
            inside, elsewhere = by_topic[topic], int(len(with_phrase) - by_topic[topic])
            is_typical = inside / sizes[topic] * (len(labels) - sizes[topic]) >= _LEAST_RATIO * elsewhere
            if inside >= least[topic] and is_typical and inside > 3 * elsewhere:
                start, last = sorted((firsts[one], places[one]))
                yield _Phrase(topic, with_phrase[labels[with_phrase] == topic], elsewhere, slice(start, last + 1))
        parts = (texts, firsts, ends, places + step, phrases)
        texts, firsts, ends, places, phrases = (part[is_common[numbers]] for part in parts)


def _skip_to_syllables(flags: Array, places: Array, ends: Array, step: int) -> None:
    """Move each place past punctuation and figures, such as a date, but not through a whole table of them."""
    moving = np.arange(len(places))
    for _ in range(_SHORT_LINE):
        moving = moving[places[moving] != ends[moving]]
        moving = moving[flags[places[moving]] & LEXICAL == 0]
        places[moving] += step
    places[moving] = ends[moving]
