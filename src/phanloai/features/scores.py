"""How well each term tells topics apart (Yang and Pedersen, 1997).

`frequency` is the document frequency [term, topic], and `class_counts` the articles of each topic.
"""

import numpy as np
from scipy.special import xlogy

from phanloai.text.jit import Array


def chi2(frequency: Array, class_counts: Array) -> Array:
    """Pearson's χ² of the 2×2 table of term against topic, the largest over topics."""
    total, anywhere = class_counts.sum(), frequency.sum(axis=1, keepdims=True)
    spread = anywhere * (total - anywhere) * class_counts * (total - class_counts)
    return (total * (frequency * total - anywhere * class_counts) ** 2 / np.maximum(spread, 1)).max(axis=1)


def information_gain(frequency: Array, class_counts: Array) -> Array:
    """H(topic) − H(topic given the term's presence or absence), in nats."""
    return (_entropy(class_counts) - _entropy(frequency) - _entropy(class_counts - frequency)) / class_counts.sum()


def mutual_information(frequency: Array, class_counts: Array) -> Array:
    """log P(term given topic) / P(term), the largest over topics.

    P(term given topic) is smoothed by one article that holds the term with probability P(term).
    """
    overall = frequency.sum(axis=1, keepdims=True) / class_counts.sum()
    return np.log((frequency + overall) / (class_counts + 1) / overall).max(axis=1)


def _entropy(counts: Array) -> Array:
    """The entropy of the counts along the last axis, times their sum."""
    total = counts.sum(axis=-1)
    return xlogy(total, total) - xlogy(counts, counts).sum(axis=-1)
