"""From counts to the values that a classifier reads."""

import numpy as np

from phanloai.settings import CHOICES
from phanloai.text.jit import Array, kernel, step, unsigned

PRESENCE, TFIDF = map(CHOICES["weighting"].index, ("presence", "tfidf"))
_SUBLINEAR = (1 + np.log(np.maximum(np.arange(256), 1))).astype(np.float32)


def inverse_frequency(document_frequency: Array, articles: int) -> Array:
    """ln((1 + articles) / (1 + articles that hold the term)) + 1, as scikit-learn smooths it."""
    return (np.log((1 + articles) / (1 + document_frequency)) + 1).astype(np.float32)


@step
def weigh_row(columns: Array, values: Array, weighting: int, idf: Array) -> None:
    """In place. TF-IDF is (1 + ln count) × idf, scaled to unit length."""
    if weighting == PRESENCE:
        for place in range(len(values)):
            values[place] = 1
    elif weighting == TFIDF:
        squares = 0.0
        for place in range(len(values)):
            count = values[place]
            frequency = _SUBLINEAR[unsigned(count)] if count < len(_SUBLINEAR) else np.float32(1 + np.log(count))
            values[place] = frequency * idf[unsigned(columns[place])]
            squares += values[place] * values[place]
        scale = np.float32(1 / np.sqrt(squares))
        for place in range(len(values)):
            values[place] *= scale


@kernel
def weigh_rows(bounds: Array, columns: Array, values: Array, weighting: int, idf: Array) -> None:
    """`weigh_row` for each row of a CSR matrix."""
    for row in range(len(bounds) - 1):
        weigh_row(columns[bounds[row] : bounds[row + 1]], values[bounds[row] : bounds[row + 1]], weighting, idf)
