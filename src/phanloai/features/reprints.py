"""What a reprint is, and finding the reprints in a corpus. docs/method.md gives the measurements."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from phanloai.features.corpus import SegmentedCorpus
from phanloai.features.shingles import HASH_BITS, Shingles, shingles, sketches
from phanloai.text.jit import Array
from phanloai.text.language import NO_WORDS

SIMILARITY = 0.6
SHORT = 40
"""A text with fewer shingles is a headline, a summary or a comment."""
_HELD, _LEAST_SIMILARITY, _FEWEST_HELD = 0.75, 0.35, 20
_FEWEST_EDITED, _FEWEST_EXTENDED, _MOST_ADDED = 8, 3, 8

_FEW_TEXTS = 10
"""A shingle that more texts share may be a footer or a stock phrase."""
_BEYOND_DOUBT = 0.95
"""Texts this similar are reprints, however many others share their shingles."""
_SKETCH_ERROR = 0.35
"""By this much the share of a sketch that another holds may fall short of their texts' similarity."""
_TEXT_BITS = 63 - HASH_BITS


def similarities(sets: Shingles, pairs: Array) -> Array:
    """For each row of [pair, 2], the Jaccard similarity of its texts: the share of their shingles that both have."""
    return _jaccard(sets.shared(pairs), sets.sizes[pairs].sum(axis=1))


def _jaccard(shared: Array, summed_sizes: Array) -> Array:
    return shared / np.maximum(summed_sizes - shared, 1)


def are_reprints(sets: Shingles, pairs: Array, least: Array | float = 0) -> Array:
    """For each row of [pair, 2], whether one of its texts reprints the other, and is at `least` so similar to it.

    That takes a similarity of SIMILARITY. A reprint that was cut is less similar, but most of it is in its original.
    A few words can be so alike by chance, and less alike for a mere credit line, so they are reprinted by a text that
    holds them all and adds little.
    """
    shared, (fewer, more) = sets.shared(pairs), np.sort(sets.sizes[pairs], axis=1).T
    jaccard = _jaccard(shared, fewer + more)
    is_edited = (jaccard >= SIMILARITY) & (fewer >= _FEWEST_EDITED)
    is_cut = (shared >= _HELD * fewer) & (jaccard >= _LEAST_SIMILARITY) & (fewer >= _FEWEST_HELD)
    is_extended = (shared == fewer) & (fewer >= _FEWEST_EXTENDED) & (more - fewer <= _MOST_ADDED)
    return (is_edited | is_cut | is_extended) & (jaccard >= least)


def first_reprinted(own: Array, others: Sequence[Array]) -> int | None:
    """The place of the first of `others` that `own` reprints. Each is the shingles of one text."""
    sets = Shingles(np.concatenate([*others, own]), np.cumsum([0, *map(len, others), len(own)]))
    pairs = np.array([(place, len(others)) for place in range(len(others))])
    return next(iter(np.flatnonzero(are_reprints(sets, pairs)).tolist()), None)


def group_reprints(*corpora: SegmentedCorpus, digests: Array | None = None) -> Array:
    """For each text of the corpora in turn, a number that it shares with just its exact copies and its reprints.

    The numbers run from 0 without a gap. Those of texts with words do not depend on the order of the texts.
    `digests` are the corpora's, where the caller has them already.
    """
    digests = np.concatenate([corpus.digests for corpus in corpora]) if digests is None else digests
    is_wordless = np.concatenate([corpus.languages for corpus in corpora]) == NO_WORDS
    digests = np.where(is_wordless, np.arange(len(digests), dtype=np.uint64), digests)
    parts, checksums = zip(*map(sketches, corpora), strict=True)
    order = np.lexsort((np.concatenate(checksums), digests))
    _, firsts, distinct = np.unique(digests[order], return_index=True, return_inverse=True)
    pairs, least = _candidates(Shingles.joined(parts), order[firsts][~is_wordless[order[firsts]]])
    sets, places = _shingles_in(corpora, pairs)
    exact = np.empty(len(order), np.int64)
    exact[order] = distinct
    links = exact[pairs[are_reprints(sets, places, least)]].T
    graph = coo_matrix((np.ones(links.shape[1], bool), tuple(links)), shape=(len(firsts), len(firsts)))
    return connected_components(graph, directed=False)[1][exact].astype(np.int64)


def _candidates(sketched: Shingles, texts: Array) -> tuple[Array, Array]:
    """The pairs of `texts` that are worth comparing, and a similarity that each must reach.

    That is 0 where a shingle of few texts joins them. Otherwise it rises with the number of texts that have
    their rarest shingle, so a shared footer links nothing, while many versions of one text still find each other.
    """
    ranks = np.full(len(sketched.sizes), -1)
    ranks[texts] = np.arange(len(texts))
    owners = np.repeat(ranks, sketched.sizes)
    postings = np.sort((sketched.hashes << _TEXT_BITS | owners)[owners >= 0])
    runs = np.diff(np.flatnonzero(np.diff(postings >> _TEXT_BITS, prepend=-1, append=-1)))
    frequency = np.repeat(runs, runs)
    holders, earlier = (
        postings & (1 << _TEXT_BITS) - 1,
        np.arange(len(postings)) - np.repeat(runs.cumsum() - runs, runs),
    )
    found, places = [], np.flatnonzero(earlier)
    for distance in range(1, _FEW_TEXTS):  # every pair among a few holders; among many, only near neighbours
        places = places[(earlier[places] >= distance) & ((frequency[places] <= _FEW_TEXTS) | (distance <= 2))]
        pairs, crowd = texts[np.stack([holders[places - distance], holders[places]], axis=1)], frequency[places]
        needed = np.clip(1 - (1 - SIMILARITY) * np.sqrt(_FEW_TEXTS / crowd), SIMILARITY, _BEYOND_DOUBT)
        fewer = np.minimum(*sketched.sizes[pairs].T)
        is_likely = sketched.shared(pairs) >= (needed - _SKETCH_ERROR) * fewer
        found.append((pairs[is_likely], (needed * (crowd > _FEW_TEXTS))[is_likely]))
    pairs, least = map(np.concatenate, zip(*found, strict=True))
    lowest_first = np.argsort(least)
    once = lowest_first[np.unique((pairs[:, 0] << _TEXT_BITS | pairs[:, 1])[lowest_first], return_index=True)[1]]
    return pairs[once], least[once]


def _shingles_in(corpora: Sequence[SegmentedCorpus], pairs: Array) -> tuple[Shingles, Array]:
    """The shingles of just the texts in `pairs`, which are numbered through the corpora, and the pairs among those."""
    texts, places = np.unique(pairs, return_inverse=True)
    parts, start = [], 0
    for corpus in corpora:
        parts.append(shingles(corpus.take(texts[(texts >= start) & (texts < start + len(corpus))] - start)))
        start += len(corpus)
    return Shingles.joined(parts), places.reshape(-1, 2)
