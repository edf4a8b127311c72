"""Attribute-weighted multinomial naive Bayes.

A term's weight for a topic is exponent × log-ratio: the multinomial log-probability, centred over topics, raised to a
power that undoes the double counting of correlated words. The exponents maximise

    STRENGTH × Σ log P(topic given article)  −  ½ Σ |log-ratio| × (exponent − its start)²

with the topics balanced. That is solved by coordinate ascent on the dual (Shalev-Shwartz and Zhang, 2013), an article
at a time, which needs no learning rate and converges in a few passes.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix

from phanloai.text.kernels import Array, kernel, step, unsigned

SHARED_EXPONENT = 0.3
STRENGTH = 6.0
PASSES = 6


class _Examples(NamedTuple):
    """A CSR matrix, and for each row its topic and how much its likelihood counts."""

    bounds: Array
    columns: Array
    values: Array
    labels: Array
    strengths: Array


def fit_weights(
    matrix: csr_matrix, labels: Array, strengths: Array, start: Array, ratios: Array, offsets: Array
) -> Array:
    """The weights [term, topic], pulled towards `start`. `offsets` [article, topic] is added to the scores."""
    examples = _Examples(matrix.indptr, matrix.indices, matrix.data, labels, strengths)
    state = np.stack([start, np.abs(ratios)], axis=1, dtype=np.float32)
    duals, curvatures = np.zeros(offsets.shape), np.zeros(offsets.shape)
    random = np.random.RandomState(0)  # its stream is frozen, so a corpus gives one model under every numpy
    for _ in range(PASSES):
        _ascend(examples, random.permutation(len(labels)), offsets, state, duals, curvatures)
    return as_stored(state[:, 0])


def as_stored(weights: Array) -> Array:
    """Rounded to the half precision in which the model file holds them."""
    return np.clip(weights, -60_000, 60_000).astype(np.float16).astype(np.float32)


def own_votes(matrix: csr_matrix, labels: Array, sums: Array, smoothing: float) -> Array:
    """How much each article's score for its topic owes to its own part in `sums`.

    Naive Bayes is nearly always right on its own training articles. With these votes taken away, the exponents learn
    from the mistakes that it would make on new ones.
    """
    totals = np.maximum(sums.sum(axis=0, dtype=np.float64), smoothing)
    examples = _Examples(matrix.indptr, matrix.indices, matrix.data, labels, np.zeros(0))
    return _own_votes(examples, sums, smoothing * totals / totals.mean())


@kernel
def _own_votes(examples: _Examples, sums: Array, smoothings: Array) -> Array:
    votes = np.zeros(len(examples.labels))
    for row, label in enumerate(examples.labels):
        for place in range(examples.bounds[row], examples.bounds[row + 1]):
            value, total = examples.values[place], sums[examples.columns[place], label]
            votes[row] += value * np.log((total + smoothings[label]) / (max(total - value, 0) + smoothings[label]))
    return votes


@kernel
def _ascend(examples: _Examples, order: Array, offsets: Array, state: Array, duals: Array, curvatures: Array) -> None:
    """One pass. state[term, 0] is the weights, and state[term, 1] how freely each moves."""
    work = np.empty(offsets.shape[1], np.float32)
    for row in order:
        start, stop = examples.bounds[row], examples.bounds[row + 1]
        columns, values = examples.columns[start:stop], examples.values[start:stop]
        if curvatures[row, 0] == 0:
            _measure(columns, values, state, curvatures[row])
        _predict(columns, values, state, offsets[row], work)
        if _move(work, examples.labels[row], examples.strengths[row], duals[row], curvatures[row]):
            for place in range(len(columns)):
                term, value = state[unsigned(columns[place])], values[place]
                for topic in range(len(work)):
                    term[0, topic] += value * work[topic] * term[1, topic]


@step
def _measure(columns: Array, values: Array, state: Array, curvatures: Array) -> None:
    """How far the article's own score for each topic moves per unit of its dual."""
    for place in range(len(columns)):
        term, square = state[unsigned(columns[place])], values[place] * values[place]
        for topic in range(len(curvatures)):
            curvatures[topic] += square * term[1, topic]


@step
def _predict(columns: Array, values: Array, state: Array, offsets: Array, probabilities: Array) -> None:
    for topic in range(len(probabilities)):
        probabilities[topic] = offsets[topic]
    for place in range(len(columns)):
        term, value = state[unsigned(columns[place])], values[place]
        for topic in range(len(probabilities)):
            probabilities[topic] += value * term[0, topic]
    highest, total = -np.inf, 0.0
    for score in probabilities:
        highest = max(highest, score)
    for topic in range(len(probabilities)):
        probabilities[topic] = np.exp(probabilities[topic] - highest)
        total += probabilities[topic]
    for topic in range(len(probabilities)):
        probabilities[topic] /= total


@step
def _move(probabilities: Array, label: int, strength: float, duals: Array, curvatures: Array) -> bool:
    """A damped Newton step towards duals = strength × (truth − probabilities), which it leaves in `probabilities`.

    False, with nothing moved, where the step is too small to matter.
    """
    bend, largest = 0.0, 0.0
    for topic in range(len(duals)):
        now, held = probabilities[topic], (topic == label) - duals[topic] / strength
        bend = max(bend, curvatures[topic] * max(now * (1 - now), held * (1 - held), 0.05))
        largest = max(largest, abs(held - now))
    if largest < 1e-3:
        return False
    for topic in range(len(duals)):
        target = strength * ((topic == label) - probabilities[topic])
        probabilities[topic] = (target - duals[topic]) / (1 + 2 * strength * bend)
        duals[topic] += probabilities[topic]
    return True
