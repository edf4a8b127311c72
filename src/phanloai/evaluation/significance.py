"""Is one classifier really better than another? Paired tests over the articles that both have classified."""

import math
from collections.abc import Sequence

import numpy as np

from phanloai.text.jit import Array

LEVEL = 0.05


def paired_p_value(truth: Array, best: Array, other: Array, copies: Array) -> float:
    """The two-sided p-value of the difference in macro F1, whichever of the two leads.

    A z-test. The variance of the lead is the sum of the squared influences of the articles on it (the delta method),
    which is what a paired bootstrap estimates. Copies, which share a number in `copies`, count as one article.
    """
    topics = int(max(truth.max(), best.max(), other.max())) + 1
    high, best_influence = _influences(truth, best, topics)
    low, other_influence = _influences(truth, other, topics)
    if math.isclose(high, low, abs_tol=1e-12):
        return 1.0
    variance = np.square(np.bincount(copies, best_influence - other_influence)).sum()
    return math.erfc(abs(high - low) / math.sqrt(2 * variance)) if variance else 0.0


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected so that the chance of any false finding among them is at most the level (Holm, 1979).

    The smallest of m is multiplied by m, the next by m − 1, and so on. None may fall below one before it.
    """
    order, corrected = np.argsort(p_values), np.empty(len(p_values))
    corrected[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1).tolist()


def sign_test(wins: int, losses: int) -> float:
    """The one-sided p-value of a lead in accuracy, from the articles that just one of the two gets right."""
    return sum(math.comb(wins + losses, fewer) for fewer in range(losses + 1)) / 2 ** (wins + losses)


def _influences(truth: Array, predicted: Array, topics: int) -> tuple[float, Array]:
    """Macro F1, and its derivative by each article's weight. A topic's F1 is 2 right / (true + given)."""
    predicted, right = predicted % (topics + 1), truth == predicted  # NO_TOPIC becomes an extra, last class
    true, given, hits = (np.bincount(codes, minlength=topics + 1) for codes in (truth, predicted, truth[right]))
    shares = (true > 0) / np.maximum(true + given, 1) / np.count_nonzero(true)
    slopes = shares * 2 * hits / np.maximum(true + given, 1)
    return float(2 * hits @ shares), 2 * right * shares[truth] - slopes[truth] - slopes[predicted]
