"""Learning one subject from a pool: first which of its articles have the subject, then the terms that predict it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import vstack
from scipy.special import expit

from phanloai.definitions.extent import log_odds_of_subject
from phanloai.definitions.file import Definition
from phanloai.definitions.logistic import fit_logistic
from phanloai.definitions.marks import has_many_marks
from phanloai.definitions.pool import Pool, Seeds
from phanloai.definitions.threads import on_one_thread
from phanloai.model.subject import Subject
from phanloai.text.jit import Array

FEWEST_MATCHES = 3
_CANDIDATES, _TERMS = 5_000, 500
_COST_OF_COMMON = 100
"""A term that many articles hold slows every prediction, so it must lower the loss more to be kept."""
_VARIANCE = 15.0
_HEADLINE_IMPORTANCE = 0.3
_FEW_MARKS_IMPORTANCE, _MANY_MARKS_IMPORTANCE = (10.0, 10.0), (6.0, 2.0)
"""Of examples and of counterexamples. Among many, some are wrong."""
_EASY_NEGATIVE, _EASY_NEGATIVES_KEPT = 0.02, 2_500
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
    candidates = np.argsort(-np.abs(excess) / pool.term_norms, kind="stable")[:_CANDIDATES]
    columns, weights, bias = _fit_terms(pool, seeds, candidates, targets)
    order = np.argsort(-weights * np.abs(excess[columns]), kind="stable")
    by_term = {pool.terms[columns[place]]: float(weights[place]) for place in order}
    dense = np.zeros(len(pool.terms), np.float32)
    dense[columns] = weights
    return LearntSubject(
        Subject(label, name, phrases, by_term, bias), expit(pool.values @ dense + bias), seeds.absent_words
    )


def _fit_terms(pool: Pool, seeds: Seeds, candidates: Array, targets: Array) -> tuple[Array, Array, float]:
    """The columns, weights and bias that give the `targets`, for whole articles and for their headlines.

    All the candidates are fitted, and then only those without which the loss would rise most.
    """
    importance = _importance(pool, seeds)
    sampled = _subsample_negatives(importance, seeds, targets)
    rows, scales = np.flatnonzero(sampled), np.sqrt(pool.idf[candidates])
    matrix = vstack([pool.values[rows][:, candidates], pool.headline_values[:, candidates]], format="csr")
    matrix.data *= scales[matrix.indices]
    importance = np.concatenate([sampled[rows], _HEADLINE_IMPORTANCE * importance])
    problem = np.concatenate([targets[rows], targets]), importance, _VARIANCE, _START, 100.0
    weights, bias = fit_logistic(matrix, *problem)
    fitted = expit(_START + matrix @ weights + bias)
    losses = weights**2 * (matrix.power(2).T @ (importance * fitted * (1 - fitted)))
    costs = 1 + _COST_OF_COMMON * pool.document_frequency[candidates] / len(pool)
    kept = np.argsort(-losses / costs, kind="stable")[:_TERMS]
    weights, bias = fit_logistic(matrix[:, kept], *problem)
    return candidates[kept], (weights * scales[kept]).round(3), round(min(_START + bias, _HIGHEST_BIAS), 3)


def _importance(pool: Pool, seeds: Seeds) -> Array:
    """How much each article counts in the fit."""
    importance = (pool.lengths > 0).astype(float)
    marks = _MANY_MARKS_IMPORTANCE if has_many_marks(seeds) else _FEW_MARKS_IMPORTANCE
    importance[seeds.examples], importance[seeds.counterexamples] = marks
    return importance


def _subsample_negatives(importance: Array, seeds: Seeds, targets: Array) -> Array:
    """The importance, where a sample of the unmarked articles that clearly lack the subject counts for them all."""
    clear = np.setdiff1d(np.flatnonzero((targets < _EASY_NEGATIVE) & (importance > 0)), seeds.counterexamples)
    clear, sampled = np.random.default_rng(0).permutation(clear), importance.copy()
    sampled[clear[_EASY_NEGATIVES_KEPT:]] = 0
    sampled[clear[:_EASY_NEGATIVES_KEPT]] *= max(1, len(clear) / _EASY_NEGATIVES_KEPT)
    return sampled
