"""Which articles have a subject, where the user has marked enough examples and counterexamples to train an SVM."""

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.svm import LinearSVC

from phanloai.definitions.logistic import fit_logistic
from phanloai.definitions.pool import Pool, Seeds
from phanloai.text.jit import Array

_FEWEST_EXAMPLES, _FEWEST_COUNTEREXAMPLES = 10, 200
_FOLDS, _COST, _LATENT_SCALE = 5, 0.5, 0.4
_EXAMPLE_IMPORTANCE = 2.5
"""F1 is best where a missed article costs more than a wrong one."""
_UNLIKE_ARTICLES = 1_000


def has_many_marks(seeds: Seeds) -> bool:
    return len(seeds.examples) >= _FEWEST_EXAMPLES and len(seeds.counterexamples) >= _FEWEST_COUNTEREXAMPLES


def log_odds_from_marks(pool: Pool, seeds: Seeds) -> Array:
    """For each article: the margin of linear SVMs on terms and latent dimensions, calibrated out of fold (Platt)."""
    rows = np.concatenate([seeds.examples, seeds.counterexamples, _unlike(pool, seeds)])
    is_yes, folds = np.arange(len(rows)) < len(seeds.examples), np.arange(len(rows)) % _FOLDS
    importance, latent = np.where(is_yes, _EXAMPLE_IMPORTANCE, 1), _LATENT_SCALE * pool.embedding
    marked = hstack([pool.unit_values[rows], csr_matrix(latent[rows])], format="csr", dtype=float)
    out_of_fold, weights, bias = np.zeros(len(rows)), np.zeros(marked.shape[1], np.float32), 0.0
    for fold in range(_FOLDS):
        svm, others = LinearSVC(C=_COST, dual=True, tol=0.1, random_state=0), folds != fold
        svm.fit(marked[others], is_yes[others], importance[others])
        out_of_fold[~others] = svm.decision_function(marked[~others])
        weights += svm.coef_[0] / _FOLDS
        bias += svm.intercept_[0] / _FOLDS
    margins = pool.unit_values @ weights[: len(pool.terms)] + latent @ weights[len(pool.terms) :] + bias
    margins[rows] = out_of_fold
    slope, shift = fit_logistic(out_of_fold[:, None], is_yes.astype(float), importance, 30.0, 0.0, 100.0)
    return slope * margins + shift


def _unlike(pool: Pool, seeds: Seeds) -> Array:
    """Some articles that are unlike the examples. Counterexamples that all look like the subject do not show these."""
    is_unlike = (pool.embedding @ pool.embedding[seeds.examples].mean(axis=0) < 0) & (seeds.matches == 0)
    is_unlike[seeds.examples] = is_unlike[seeds.counterexamples] = False
    return np.random.default_rng(0).permutation(np.flatnonzero(is_unlike))[:_UNLIKE_ARTICLES]
