"""From counts to the values that a classifier reads."""

from typing import Any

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
            values[place] = _sublinear(values[place]) * idf[unsigned(columns[place])]
            squares += values[place] * values[place]
        scale = np.float32(1 / np.sqrt(squares))
        for place in range(len(values)):
            values[place] *= scale


@step
def weigh_by_length(values: Array, tokens: int) -> None:
    """In place: (1 + ln count) / √(tokens + 20). Unlike TF-IDF, it does not depend on which other terms are known."""
    scale = np.float32(1 / np.sqrt(tokens + 20))
    for place in range(len(values)):
        values[place] = _sublinear(values[place]) * scale


@kernel
def weigh_rows_by_length(bounds: Array, values: Array, tokens: Array) -> None:
    """`weigh_by_length` for each row of a CSR matrix."""
    for row in range(len(bounds) - 1):
        weigh_by_length(values[bounds[row] : bounds[row + 1]], tokens[row])


@step
def _sublinear(count: Any) -> Any:
    return _SUBLINEAR[unsigned(count)] if count < len(_SUBLINEAR) else np.float32(1 + np.log(count))


@kernel
def weigh_rows(bounds: Array, columns: Array, values: Array, weighting: int, idf: Array) -> None:
    """`weigh_row` for each row of a CSR matrix."""
    for row in range(len(bounds) - 1):
        weigh_row(columns[bounds[row] : bounds[row + 1]], values[bounds[row] : bounds[row + 1]], weighting, idf)
