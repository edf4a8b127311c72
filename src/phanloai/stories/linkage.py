"""Average-linkage clustering, in rounds that merge all the clusters that are each other's nearest.

This gives what merging one pair at a time would (Sumengen et al., 2021). The mean similarity of two clusters' articles
is the dot product of their mean vectors.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from phanloai.stories.candidates import candidate_pairs
from phanloai.stories.timing import Timing
from phanloai.stories.vectors import row_products, sums_by_group
from phanloai.text.jit import Array

LEAST_SIMILARITY = 0.23
_PAIRS_AT_ONCE = 10_000


class _Clusters(NamedTuple):
    sums: csr_matrix
    timing: Timing
    is_settled: Array

    def merged(self, groups: Array, count: int) -> "_Clusters":
        """Those whose group is `count` are dropped."""
        kept = groups < count
        groups, timing = groups[kept], Timing(*(part[kept] for part in self.timing))
        return _Clusters(
            sums_by_group(self.sums[kept], groups, count),
            timing.merged(groups, count),
            np.bincount(groups, self.is_settled[kept], count) > 0,
        )

    def similarities(self, pairs: Array) -> Array:
        one, other = pairs
        found = self.timing.closeness(pairs) / self.timing.articles[pairs].prod(axis=0)
        found[self.is_settled[one] & self.is_settled[other]] = 0
        open_pairs = np.flatnonzero(found)
        for start in range(0, len(open_pairs), _PAIRS_AT_ONCE):
            some = open_pairs[start : start + _PAIRS_AT_ONCE]
            found[some] *= row_products(self.sums[one[some]], self.sums[other[some]])
        return found


def cluster(vectors: csr_matrix, timing: Timing, groups: Array, is_settled: Array) -> Array:
    """A number for each article's cluster. Those with one number in `groups` start as one.

    Two clusters that each have an article that `is_settled` stay apart.
    """
    pairs = candidate_pairs(vectors, timing.first, ~is_settled)
    clusters = _Clusters(vectors, timing, is_settled)
    names = found = np.arange(len(groups))  # a cluster is named after one of its articles
    _, firsts, numbers = np.unique(groups, return_index=True, return_inverse=True)
    targets = firsts[numbers]
    while True:
        renamed = np.arange(len(groups))
        renamed[names] = names[targets]
        found, pairs = renamed[found], _distinct(targets[pairs])
        if not pairs.size:
            return found
        still_open = np.unique(pairs)
        places = np.full(len(names), len(still_open))
        places[still_open] = np.arange(len(still_open))
        clusters, names, pairs = clusters.merged(places[targets], len(still_open)), names[still_open], places[pairs]
        similarities = clusters.similarities(pairs)
        is_close = similarities >= LEAST_SIMILARITY
        pairs = pairs[:, is_close]
        targets = _mutual_nearest(pairs, similarities[is_close], len(names))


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
