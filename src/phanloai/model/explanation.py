"""The words behind a prediction, and behind a topic."""

import numpy as np

from phanloai.model.judge import Judge, Judgements, Rows
from phanloai.model.parameters import Parameters
from phanloai.model.prediction import Evidence
from phanloai.model.scorer import Scorer, plain_share
from phanloai.text.kernels import Array, kernel

DECIDING_TERMS = 8


def evidence(judge: Judge, results: Judgements, rows: Rows) -> list[tuple[Evidence, ...]]:
    """For each text, the terms that raised the log-odds of its topic over the first runner-up the most."""
    columns, weights = _deciding(judge.reckoning.scorer, results, rows)
    terms = judge.vocabulary.terms
    return [
        tuple(
            [
                tuple.__new__(Evidence, (terms[column], weight))
                for column, weight in zip(*text, strict=True)
                if weight > 0
            ]
        )
        for text in zip(columns.tolist(), weights.tolist(), strict=True)
    ]


@kernel
def _deciding(scorer: Scorer, results: Judgements, rows: Rows) -> tuple[Array, Array]:
    columns = np.zeros((len(results.known), DECIDING_TERMS), np.int64)
    weights, done = np.zeros(columns.shape), 0
    for text, known in enumerate(results.known):
        first, second = results.topics[text, 0], results.topics[text, 1]
        for place in range(done, done + known):
            column = rows.columns[place]
            lead = np.float64(scorer.weights[column, first] - scorer.weights[column, second])
            if len(scorer.plain):
                lead += plain_share(known) * (scorer.plain[column, first] - scorer.plain[column, second])
            weight, rank = lead * rows.values[place] * results.sharpness[text], DECIDING_TERMS
            while rank and weight > weights[text, rank - 1]:
                if rank < DECIDING_TERMS:
                    columns[text, rank], weights[text, rank] = columns[text, rank - 1], weights[text, rank - 1]
                rank -= 1
            if rank < DECIDING_TERMS:
                columns[text, rank], weights[text, rank] = column, weight
        done += known
    return columns, weights


def strongest_terms(parameters: Parameters, count: int) -> list[list[tuple[str, float]]]:
    """For each topic, the terms that add most to its lead over the next topic, in its average training article."""
    weights, terms = parameters.weights, parameters.features.vocabulary.terms
    leads = np.maximum(weights - np.partition(weights, -2, axis=1)[:, -2:-1], 0)
    gains = leads * parameters.features.sums / parameters.sizes
    return [
        [
            (terms[column], float(gain[column]))
            for column in np.argsort(-gain, kind="stable")[:count]
            if gain[column] > 0
        ]
        for gain in gains.T
    ]
