"""Latent semantic analysis: a space in which a few articles are enough to stand for a topic."""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from phanloai.text.jit import Array

_DIMENSIONS = 128
_WHITENING = 0.3
_MOST_CLUSTERS, _ARTICLES_PER_CLUSTER, _K_MEANS_ROUNDS = 200, 30, 4
_INVERSE_TEMPERATURE, _NEGLIGIBLE = 15.0, 0.01


def embed(tfidf: csr_matrix) -> Array:
    """[article, dimension], centred. An article without words gets zeros.

    The largest directions are shrunk, as in linear discriminant analysis, or tennis would differ little from football.
    """
    words, has_words = normalize(tfidf), np.diff(tfidf.indptr) > 0
    dimensions = max(2, min(_DIMENSIONS, int(2 * np.sqrt(words.shape[0]))))
    left, scales, _ = randomized_svd(words, dimensions, n_iter=2, random_state=0)
    rows = normalize(left * scales)
    rows = normalize((rows - rows[has_words].mean(axis=0)) * has_words[:, None])
    variances, axes = np.linalg.eigh(rows.T @ rows / len(rows))
    return (rows @ axes / np.sqrt(1 + _WHITENING * len(variances) * variances)).astype(np.float32)


def soft_clusters(embedding: Array) -> csr_matrix:
    """[article, cluster]: each article's shares in many small clusters, from spherical k-means."""
    rows = normalize(embedding)
    count = max(1, min(_MOST_CLUSTERS, len(rows) // _ARTICLES_PER_CLUSTER))
    centres = rows[np.random.default_rng(0).choice(len(rows), count, replace=False)]
    for _ in range(_K_MEANS_ROUNDS):
        nearest = (rows @ centres.T).argmax(axis=1)
        centres = normalize(csr_matrix((np.ones(len(rows), np.float32), (nearest, np.arange(len(rows))))) @ rows)
    similarities = rows @ centres.T
    shares = np.exp(_INVERSE_TEMPERATURE * (similarities - similarities.max(axis=1, keepdims=True)))
    return normalize(csr_matrix(shares * (shares > _NEGLIGIBLE)), "l1")
