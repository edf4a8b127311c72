"""Average-linkage clustering, in rounds that merge all the clusters that are each other's nearest.

The rounds approximate merging one pair at a time (Sumengen et al., 2021). The mean similarity of two clusters'
articles is the dot product of their mean vectors.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from phanloai.stories.candidates import candidate_pairs
from phanloai.stories.timing import Timing
from phanloai.stories.vectors import row_products, sums_by_group
from phanloai.text.jit import Array

_LONE_SHARES, _THRESHOLDS = (0.1, 0.4), (0.22, 0.3)
"""Clusters merge at the first threshold where nearly every article has another that close, as in a collection of
events. They merge at the second where many have none, as in a day's news: there, more pairs are alike by chance."""

_MORE_TO_BEGIN = 0.06
"""Two lone articles need this much more similarity, as no third article supports their merge."""

_PAIRS_AT_ONCE = 10_000


class _Clusters(NamedTuple):
    """Each has the `name` of one of its articles, and `pairs` are those that may yet merge."""

    names: Array
    sums: csr_matrix
    timing: Timing
    is_settled: Array
    pairs: Array

    def merged(self, targets: Array) -> "_Clusters":
        """The clusters after each has joined its target. Those that are then in no pair are dropped."""
        pairs = _distinct(targets[self.pairs])
        kept = np.unique(pairs)
        places = np.full(len(targets), -1)
        places[kept] = np.arange(len(kept))
        rows = np.flatnonzero(places[targets] >= 0)
        groups = places[targets[rows]]
        return _Clusters(
            self.names[kept],
            sums_by_group(self.sums[rows], groups, len(kept)),
            Timing(*(part[rows] for part in self.timing)).merged(groups, len(kept)),
            np.bincount(groups, self.is_settled[rows], len(kept)) > 0,
            places[pairs],
        )

    def similarities(self) -> Array:
        one, other = self.pairs
        found = self.timing.closeness(self.pairs) / self.timing.articles[self.pairs].prod(axis=0)
        found[self.is_settled[one] & self.is_settled[other]] = 0
        allowed = np.flatnonzero(found)
        for start in range(0, len(allowed), _PAIRS_AT_ONCE):
            some = allowed[start : start + _PAIRS_AT_ONCE]
            found[some] *= row_products(self.sums[one[some]], self.sums[other[some]])
        return found


def cluster(vectors: csr_matrix, timing: Timing, groups: Array, is_settled: Array, threshold: float = 0) -> Array:
    """A number for each article's cluster. Those with one number in `groups` start as one.

    Two clusters that each have an article that `is_settled` stay apart. By default the `threshold` suits the articles.
    """
    _, firsts, numbers, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    found, pairs = firsts[numbers], candidate_pairs(vectors, timing.first, ~is_settled)
    clusters = _Clusters(np.arange(len(groups)), vectors, timing, is_settled, pairs).merged(found)
    similarities = clusters.similarities()
    is_lone = sizes[numbers] == 1
    is_lone[clusters.names[clusters.pairs[:, similarities >= _THRESHOLDS[0]]]] = False
    threshold = threshold or np.interp(is_lone.sum() / max(1, len(groups)), _LONE_SHARES, _THRESHOLDS)
    while True:
        are_lone = clusters.timing.articles[clusters.pairs].sum(axis=0) == 2
        may_merge = similarities >= threshold + _MORE_TO_BEGIN * are_lone
        if not may_merge.any():
            return found
        targets = _mutual_nearest(clusters.pairs[:, may_merge], similarities[may_merge], len(clusters.names))
        renamed = np.arange(len(groups))
        renamed[clusters.names] = clusters.names[targets]
        found = renamed[found]
        clusters = clusters._replace(pairs=clusters.pairs[:, similarities >= threshold]).merged(targets)
        similarities = clusters.similarities()


def _distinct(pairs: Array) -> Array:
    """Each pair of different clusters once, with the lower number first."""
    low, high = np.sort(pairs[:, pairs[0] != pairs[1]], axis=0)
    return np.array(np.divmod(np.unique(low << 32 | high), 1 << 32))


def _mutual_nearest(pairs: Array, similarities: Array, count: int) -> Array:
    """For each cluster, the one that it joins, or itself. Ties are shuffled, so that copies merge in few rounds."""
    ranks = np.empty(len(similarities), np.int64)
    ranks[np.lexsort((np.random.default_rng(0).random(len(ranks)), -similarities.round(4)))] = np.arange(len(ranks))
    best = np.full(count, len(ranks))
    for side in pairs:
        np.minimum.at(best, side, ranks)
    low, high = pairs[:, (best[pairs] == ranks).all(axis=0)]
    targets = np.arange(count)
    targets[high] = low
    return targets
