"""The words behind a prediction, and behind a topic."""

import numpy as np

from phanloai.features.vocabulary import Vocabulary
from phanloai.model.parameters import Parameters
from phanloai.model.prediction import Evidence
from phanloai.model.scoring import BatchScores, KernelModel
from phanloai.text.jit import Array, kernel, new_tuple
from phanloai.text.language import UNACCENTED

DECIDING_TERMS = 8


def evidence(model: KernelModel, batch: BatchScores, vocabulary: Vocabulary) -> list[tuple[Evidence, ...]]:
    """For each text, the terms that raised the log-odds of its topic over the first runner-up the most."""
    columns, weights = _deciding(model, batch)
    spellings = map(vocabulary.terms_as_found, (batch.languages == UNACCENTED).tolist())
    return [
        tuple(
            [
                new_tuple(Evidence, (terms[column], weight))
                for column, weight in zip(*text, strict=True)
                if weight > 0 and terms[column]
            ]
        )
        for terms, *text in zip(spellings, columns.tolist(), weights.tolist(), strict=True)
    ]


@kernel
def _deciding(model: KernelModel, batch: BatchScores) -> tuple[Array, Array]:
    columns = np.zeros((len(batch.known), DECIDING_TERMS), np.int64)
    weights, done = np.zeros(columns.shape), 0
    for text, known in enumerate(batch.known):
        if not known:
            continue
        first, second, language = batch.topics[text, 0], batch.topics[text, 1], batch.languages[text]
        main, short = model.weights[language], model.short_text_weights[language]
        for place in range(done, done + known):
            column = batch.columns[place]
            margin = np.float64(main[column, first] - main[column, second])
            if known < len(model.short_text_shares):
                margin += model.short_text_shares[known] * (short[column, first] - short[column, second])
            weight, rank = margin * batch.values[place] * batch.inverse_temperatures[text], DECIDING_TERMS
            while rank and weight > weights[text, rank - 1]:
                if rank < DECIDING_TERMS:
                    columns[text, rank], weights[text, rank] = columns[text, rank - 1], weights[text, rank - 1]
                rank -= 1
            if rank < DECIDING_TERMS:
                columns[text, rank], weights[text, rank] = column, weight
        done += known
    return columns, weights


def strongest_terms(parameters: Parameters, count: int) -> list[list[tuple[str, float]]]:
    """For each topic, the terms that add most to its margin over the next topic, in its average training article."""
    weights, terms = parameters.weights, parameters.features.vocabulary.terms
    margins = np.maximum(weights - np.partition(weights, -2, axis=1)[:, -2:-1], 0)
    gains = margins * parameters.features.sums / parameters.class_counts
    gains[parameters.features.vocabulary.is_hidden] = 0
    return [
        [
            (terms[column], float(gain[column]))
            for column in np.argsort(-gain, kind="stable")[:count]
            if gain[column] > 0
        ]
        for gain in gains.T
    ]
