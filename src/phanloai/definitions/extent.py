"""Which of a pool's articles have a subject. Most of the work is to estimate how wide the subject is."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from phanloai.definitions.logistic import fit_logistic
from phanloai.definitions.marks import has_many_marks, log_odds_from_marks
from phanloai.definitions.pool import Pool, Seeds
from phanloai.text.jit import Array

_WORDS_AS_EXAMPLES = 15
"""A definition's words count as much as this many examples."""
_THRESHOLDS = (0.48, 0.55)
"""For words and for examples: an article has the subject from about this share of their typical score."""
_LEEWAY, _BANDWIDTH, _STEP = 0.15, 0.06, 0.02
"""How far the threshold may move into a gap between the scores, and how finely gaps are seen."""
_CLUSTER_SHARE = 0.6
_SOFTNESS = 0.08
"""A score this far above the threshold has log-odds of 1."""
_STRONG_MATCH, _NO_MATCH, _MOST_NO_MATCH = 2.0, 0.5, 4.0
"""In log-odds: the gain for holding the words, and the loss, for each word given, for holding none. Latent dimensions
are too coarse to tell a narrow subject from its neighbours, as drugs from other crime."""
_MARK_VARIANCE = 30.0


def log_odds_of_subject(pool: Pool, seeds: Seeds) -> Array:
    """For each article. Scores are similarities to the seeds' centroid, then also to that of the articles so found."""
    if has_many_marks(seeds):
        return log_odds_from_marks(pool, seeds)
    embedding, (weights, threshold) = pool.embedding, _seed_weights(seeds)
    centroid = weights @ embedding
    scores = embedding @ centroid
    if len(own := seeds.examples) > 1:  # or each example would be judged by its likeness to itself
        scores[own] = (scores[own] - weights[own] * (embedding[own] ** 2).sum(axis=1)) / (1 - weights[own])
    size = max(1, int(np.count_nonzero(_relative(scores, weights) > threshold)))
    scores = embedding @ (centroid + embedding[np.argpartition(scores, -size)[-size:]].mean(axis=0))
    scores = _relative(_smoothed(pool, scores), weights)
    log_odds = (scores - _nearest_gap(scores, np.partition(scores, -size)[-size])) / _SOFTNESS
    if not len(seeds.examples):
        log_odds += _STRONG_MATCH * seeds.matches - min(_NO_MATCH * seeds.word_count, _MOST_NO_MATCH) * (
            seeds.matches == 0
        )
    return _corrected(embedding, log_odds, seeds) if len(seeds.counterexamples) else log_odds


def _seed_weights(seeds: Seeds) -> tuple[Array, float]:
    """Each article's share in the seeds, and the threshold that suits them."""
    weights = (seeds.matches**1.5).astype(np.float32)
    weights[seeds.counterexamples] = 0
    examples = len(seeds.examples)
    share = examples / (examples + _WORDS_AS_EXAMPLES * weights.any() or 1)
    weights *= (1 - share) / (weights.sum() or 1)
    weights[seeds.examples] += share / (examples or 1)
    return weights, float(np.interp(share, (0, 1), _THRESHOLDS))


def _relative(scores: Array, weights: Array) -> Array:
    """As shares of the seeds' typical score. A seed that is unlike the others counts little."""
    weights = weights * np.maximum(scores, 1e-6)
    return scores / max(weights @ scores / (weights.sum() or 1), 1e-6)


def _smoothed(pool: Pool, scores: Array) -> Array:
    """Each score drawn towards the mean of its article's clusters."""
    means = (pool.clusters.T @ scores) / np.maximum(pool.clusters.T @ np.ones_like(scores), 1e-6)
    return (1 - _CLUSTER_SHARE) * scores + _CLUSTER_SHARE * (pool.clusters @ means)


def _nearest_gap(scores: Array, expected: float) -> float:
    """A well-defined subject stands apart from the rest: the threshold near `expected` that few scores are close to."""
    edges = expected + np.arange(-4 * _LEEWAY, 4 * _LEEWAY, _STEP)
    density = gaussian_filter1d(np.histogram(scores, edges)[0].astype(float), _BANDWIDTH / _STEP)
    places = edges[:-1] + _STEP / 2
    return float(places[np.argmin(np.log(density + 0.3) + ((places - expected) / _LEEWAY) ** 2 / 2)])


def _corrected(embedding: Array, log_odds: Array, seeds: Seeds) -> Array:
    """The log-odds, with the smallest linear correction that fits the user's examples and counterexamples."""
    rows = np.concatenate([seeds.examples, seeds.counterexamples])
    is_yes = (np.arange(len(rows)) < len(seeds.examples)).astype(float)
    weights, bias = fit_logistic(embedding[rows], is_yes, np.ones(len(rows)), _MARK_VARIANCE, log_odds[rows], 2.0)
    return log_odds + embedding @ weights + bias
