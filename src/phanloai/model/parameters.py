"""What training learns, and a model file stores."""

from dataclasses import dataclass

import numpy as np

from phanloai.features.vocabulary import Vocabulary
from phanloai.text.kernels import Array

LEAST_SMOOTHING = 1e-10
"""Stands for a smoothing of 0, under which one unseen word would rule a topic out."""


@dataclass(frozen=True)
class Counts:
    """Terms, and what an update adds to: `sums` is [term, topic], the weighted values of the training articles."""

    vocabulary: Vocabulary
    sums: Array


@dataclass(frozen=True)
class Parameters:
    """The numbers of a model."""

    topics: tuple[str, ...]
    sizes: Array
    """Training articles per topic."""
    features: Counts
    spare: Counts
    """Terms too rare to be features, kept where an update can give exactly what training afresh would."""
    weights: Array
    """[term, topic]"""
    bias: Array
    log_sharpness: Array
    marks: Array
    """Of the training articles, sorted."""


def no_counts(topics: int, articles: int) -> Counts:
    """No terms at all."""
    return Counts(Vocabulary("", np.zeros(0, np.int64), articles), np.zeros((0, topics), np.float32))


def log_ratios(sums: Array, smoothing: float | None) -> Array:
    """[term, topic]: the multinomial log P(term given topic), centred over topics.

    Each topic's sums are first scaled to one total, so that smoothing weighs the same in a small topic as in a large.
    """
    totals = np.maximum(np.einsum("ij->j", sums, dtype=np.float64), LEAST_SMOOTHING)
    ratios = sums * (totals.mean() / totals).astype(np.float32)
    ratios += np.float32(max(smoothing or 0, LEAST_SMOOTHING))
    np.log(ratios, out=ratios)
    ratios -= (np.einsum("ij->i", ratios) / np.float32(ratios.shape[1]))[:, None]
    return ratios
