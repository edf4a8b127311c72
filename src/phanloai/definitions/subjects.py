"""Learning one subject from a pool: first which of its articles have the subject, then the terms that tell so."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack
from scipy.special import expit

from phanloai.definitions.extent import log_odds_of_subject
from phanloai.definitions.file import Definition
from phanloai.definitions.logistic import fit_logistic
from phanloai.definitions.pool import Pool, Seeds
from phanloai.definitions.threads import on_one_thread
from phanloai.model.subject import Subject
from phanloai.text.jit import Array

FEWEST_MATCHES = 3
_TERMS = 800
_VARIANCE = 10.0
_EXAMPLE_IMPORTANCE, _HEADLINE_IMPORTANCE = 10.0, 0.5
_CLEAR_NO, _CLEAR_NOES_KEPT = 0.02, 2_500
"""Of the articles that are less probable than this, a sample stands for the rest."""
_START = -4.0
_HIGHEST_BIAS = -1.0
"""So a text without any of a subject's terms never has it."""


class LearntSubject(NamedTuple):
    """`probabilities` are those that the subject's terms give to the pool's articles. Its phrases are not in them."""

    subject: Subject
    probabilities: Array
    absent_words: tuple[str, ...]


@on_one_thread
def learn_subjects(pool: Pool, definitions: Sequence[Definition]) -> list[LearntSubject]:
    """Each is learnt by itself. One with too little to learn from matches its words as phrases."""
    return [_learn(pool, *pair) for pair in zip(definitions, pool.seeds(definitions), strict=True)]


def _learn(pool: Pool, definition: Definition, seeds: Seeds) -> LearntSubject:
    label, name, phrases = definition.label, definition.name, definition.phrases
    if not len(seeds.examples) and np.count_nonzero(seeds.matches) < FEWEST_MATCHES:
        subject = Subject(label, name, tuple(dict.fromkeys((*phrases, *definition.words))))
        return LearntSubject(subject, np.zeros(len(pool)), seeds.absent_words)
    targets = expit(log_odds_of_subject(pool, seeds))
    targets[seeds.examples], targets[seeds.counterexamples] = 1, 0
    excess = pool.values.T @ (targets - targets.mean()).astype(np.float32)
    columns = np.argsort(-np.abs(excess) / pool.term_norms, kind="stable")[:_TERMS]
    weights, bias = _fit_terms(pool, seeds, columns, targets)
    order = np.argsort(-weights * np.abs(excess[columns]), kind="stable")
    by_term = {pool.vocabulary.terms[columns[place]]: float(weights[place]) for place in order}
    dense = np.zeros(len(pool.vocabulary), np.float32)
    dense[columns] = weights
    return LearntSubject(
        Subject(label, name, phrases, by_term, bias), expit(pool.values @ dense + bias), seeds.absent_words
    )


def _fit_terms(pool: Pool, seeds: Seeds, columns: Array, targets: Array) -> tuple[Array, float]:
    """Weights for these terms that give the `targets`, for whole articles and for their headlines."""
    importance = (pool.lengths > 0).astype(float)
    clear = np.random.default_rng(0).permutation(np.flatnonzero(targets < _CLEAR_NO))
    importance[clear[_CLEAR_NOES_KEPT:]] = 0
    importance[clear[:_CLEAR_NOES_KEPT]] *= max(1, len(clear) / _CLEAR_NOES_KEPT)
    importance[seeds.examples] = importance[seeds.counterexamples] = _EXAMPLE_IMPORTANCE
    rows, scales = np.flatnonzero(importance), pool.vocabulary.idf[columns]
    matrix = vstack([pool.values[rows][:, columns], pool.headline_values[rows][:, columns]], format="csr")
    matrix.data *= scales[matrix.indices]
    importance = np.concatenate([importance[rows], _HEADLINE_IMPORTANCE * importance[rows]])
    weights, bias = fit_logistic(matrix, np.tile(targets[rows], 2), importance, _VARIANCE, _START, 100.0)
    return (weights * scales).round(3), round(min(_START + bias, _HIGHEST_BIAS), 3)
