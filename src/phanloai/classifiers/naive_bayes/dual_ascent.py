"""The solver of weighted naive Bayes. It maximises

    Σ sample weight × log P(topic given article)  −  ½ Σ (weight − its start)² / its prior variance

by coordinate ascent on the dual (Shalev-Shwartz and Zhang, 2013), an article at a time, which needs no learning rate
and converges in a few passes.
"""

from typing import NamedTuple

import numpy as np

from phanloai.classifiers.interface import TrainingSet
from phanloai.text.instructions import prefetch
from phanloai.text.jit import Array, kernel, step, unsigned

PASSES = 6


class _Examples(NamedTuple):
    """A CSR matrix, and for each row its topic and how much its likelihood counts."""

    bounds: Array
    columns: Array
    values: Array
    labels: Array
    sample_weights: Array


def fit_weights(data: TrainingSet, sample_weights: Array, start: Array, variances: Array, offsets: Array) -> Array:
    """The weights [term, topic], pulled towards `start`, which they overwrite. `offsets` is added to the scores."""
    examples = _Examples(data.matrix.indptr, data.matrix.indices, data.matrix.data, data.labels, sample_weights)
    weights, variances = (np.ascontiguousarray(table, np.float32) for table in (start, variances))
    duals, curvatures = np.zeros(offsets.shape), np.zeros(offsets.shape)
    random = np.random.RandomState(0)  # its stream is frozen, so a corpus gives one model under every numpy
    for _ in range(PASSES):
        _ascend(examples, random.permutation(len(data.labels)), offsets, weights, variances, duals, curvatures)
    return as_stored(weights)


def as_stored(weights: Array) -> Array:
    """Rounded, in place, to the half precision in which the model file holds them."""
    weights = weights.astype(np.float32, copy=False)
    weights[:] = np.clip(weights, -60_000, 60_000, out=weights).astype(np.float16)
    return weights


@kernel
def _ascend(
    examples: _Examples, order: Array, offsets: Array, weights: Array, variances: Array, duals: Array, curvatures: Array
) -> None:
    """One pass."""
    work = np.empty(offsets.shape[1], np.float32)
    for row in order:
        start, stop = examples.bounds[row], examples.bounds[row + 1]
        columns, values = examples.columns[start:stop], examples.values[start:stop]
        if curvatures[row, 0] == 0:
            _find_curvatures(columns, values, variances, curvatures[row])
        for column in columns:
            prefetch(weights[unsigned(column)])
        _predict(columns, values, weights, offsets[row], work)
        if _move(work, examples.labels[row], examples.sample_weights[row], duals[row], curvatures[row]):
            for place in range(len(columns)):
                term, value = unsigned(columns[place]), values[place]
                for topic in range(len(work)):
                    weights[term, topic] += value * work[topic] * variances[term, topic]


@step
def _find_curvatures(columns: Array, values: Array, variances: Array, curvatures: Array) -> None:
    """How far the article's own score for each topic moves per unit of its dual."""
    for place in range(len(columns)):
        term, square = variances[unsigned(columns[place])], values[place] * values[place]
        for topic in range(len(curvatures)):
            curvatures[topic] += square * term[topic]


@step
def _predict(columns: Array, values: Array, weights: Array, offsets: Array, probabilities: Array) -> None:
    for topic in range(len(probabilities)):
        probabilities[topic] = offsets[topic]
    for place in range(len(columns)):
        term, value = weights[unsigned(columns[place])], values[place]
        for topic in range(len(probabilities)):
            probabilities[topic] += value * term[topic]
    highest, total = -np.inf, 0.0
    for score in probabilities:
        highest = max(highest, score)
    for topic in range(len(probabilities)):
        probabilities[topic] = np.exp(probabilities[topic] - highest)
        total += probabilities[topic]
    for topic in range(len(probabilities)):
        probabilities[topic] /= total


@step
def _move(probabilities: Array, label: int, sample_weight: float, duals: Array, curvatures: Array) -> bool:
    """A damped Newton step towards duals = sample_weight × (truth − probabilities), which it leaves in `probabilities`.

    False, with nothing moved, where the step is too small to matter.
    """
    curvature, largest = 0.0, 0.0
    for topic in range(len(duals)):
        now, implied = probabilities[topic], (topic == label) - duals[topic] / sample_weight
        curvature = max(curvature, curvatures[topic] * max(now * (1 - now), implied * (1 - implied), 0.05))
        largest = max(largest, abs(implied - now))
    if largest < 1e-3:
        return False
    for topic in range(len(duals)):
        target = sample_weight * ((topic == label) - probabilities[topic])
        probabilities[topic] = (target - duals[topic]) / (1 + 2 * sample_weight * curvature)
        duals[topic] += probabilities[topic]
    return True
