"""How well each term tells topics apart (Yang and Pedersen, 1997).

`holders` is [term, topic]: the articles of the topic that hold the term. `sizes` is the articles of each topic.
"""

import numpy as np
from scipy.special import xlogy

from phanloai.text.kernels import Array


def chi2(holders: Array, sizes: Array) -> Array:
    """Pearson's χ² of the 2×2 table of term against topic, the largest over topics."""
    total, anywhere = sizes.sum(), holders.sum(axis=1, keepdims=True)
    spread = anywhere * (total - anywhere) * sizes * (total - sizes)
    return (total * (holders * total - anywhere * sizes) ** 2 / np.maximum(spread, 1)).max(axis=1)


def information_gain(holders: Array, sizes: Array) -> Array:
    """H(topic) − H(topic given the term's presence or absence), in nats."""
    return (_entropy(sizes) - _entropy(holders) - _entropy(sizes - holders)) / sizes.sum()


def mutual_information(holders: Array, sizes: Array) -> Array:
    """log P(term given topic) / P(term), the largest over topics.

    P(term given topic) is smoothed by one article that holds the term with probability P(term).
    """
    overall = holders.sum(axis=1, keepdims=True) / sizes.sum()
    return np.log((holders + overall) / (sizes + 1) / overall).max(axis=1)


def _entropy(counts: Array) -> Array:
    """The entropy of the counts along the last axis, times their sum."""
    total = counts.sum(axis=-1)
    return xlogy(total, total) - xlogy(counts, counts).sum(axis=-1)
