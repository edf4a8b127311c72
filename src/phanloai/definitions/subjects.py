"""Learning one subject from a pool: first which of its articles have the subject, then the terms that tell so."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from phanloai.definitions.file import Definition
from phanloai.definitions.pool import Pool, Seeds
from phanloai.model.subject import Subject
from phanloai.text.jit import Array

OTHERS, UNSURE = -1, -2
P = dict(ridge=0.3, ep=1.5, aw=0.45, ae=0.52, soft=1, keep=0.5, rounds=1, terms=600, C=30, width=0.12, idf=1, mark=20)
FEWEST_MATCHES = 3


class LearntSubject(NamedTuple):
    """`probabilities` are those that the subject's terms give to the pool's articles. Its phrases are not in them."""

    subject: Subject
    probabilities: Array
    absent_words: tuple[str, ...]


def learn_subjects(pool: Pool, definitions: Sequence[Definition]) -> list[LearntSubject]:
    """Each is learnt by itself. One with too little to learn from matches its words as phrases."""
    return [_learn(pool, *pair) for pair in zip(definitions, pool.seeds(definitions), strict=True)]


def claim_articles(pool: Pool, topics: Sequence[Definition]) -> Array:
    """For topics that are added beside others: each article's place in `topics`, or OTHERS, or UNSURE."""
    shares = np.stack([learnt.probabilities for learnt in learn_subjects(pool, topics)], axis=1)
    best = shares.max(axis=1)
    claims = np.where(best > 0.6, shares.argmax(axis=1), np.where(best > 0.2, UNSURE, OTHERS))
    for place, seeds in enumerate(pool.seeds(topics)):
        claims[seeds.examples] = place
    return claims


def _learn(pool: Pool, definition: Definition, seeds: Seeds) -> LearntSubject:
    label, name, phrases = definition.label, definition.name, definition.phrases
    if not len(seeds.examples) and np.count_nonzero(seeds.matches) < FEWEST_MATCHES:
        subject = Subject(label, name, tuple(dict.fromkeys((*phrases, *definition.words))))
        return LearntSubject(subject, np.zeros(len(pool)), seeds.absent_words)
    targets, importance = _targets(pool, seeds)
    columns = _best_terms(pool, targets)
    values = pool.values[:, columns]
    weights, bias = _fit(values, targets, importance, pool.vocabulary.idf[columns] ** P["idf"])
    order = np.argsort(-weights * (values.T @ targets), kind="stable")
    by_term = {pool.vocabulary.terms[columns[place]]: round(float(weights[place]), 3) for place in order}
    subject = Subject(label, name, phrases, by_term, round(bias, 3))
    return LearntSubject(subject, expit(values @ weights + bias), seeds.absent_words)


def _targets(pool, seeds):
    E = pool.embedding
    M = np.linalg.inv(E.T @ E / len(E) * P["ridge"] * E.shape[1] + np.eye(E.shape[1])).astype("f")
    ex = seeds.examples
    ev = seeds.matches ** P["ep"]
    ev[seeds.counterexamples] = 0
    share = len(ex) / (len(ex) + 10 * ev.any())
    ev = (1 - share) * ev / max(ev.sum(), 1e-9)
    own = share / max(len(ex), 1)
    ev[ex] += own
    ev = ev.astype("f")
    c0 = ev @ E
    sc = E @ (M @ c0)
    if len(ex) > 1:
        sc[ex] = (sc[ex] - own * ((E[ex] @ M) * E[ex]).sum(1)) / (1 - own)
    w = ev * np.maximum(sc, 1e-6) ** P["soft"]
    a = share * P["ae"] + (1 - share) * P["aw"]
    k = max(1, len(ex), int((sc > a * (w @ sc) / w.sum()).sum()))
    for _ in range(P["rounds"]):
        top = np.argsort(-sc)[:k]
        sc = E @ (M @ ((1 - P["keep"]) * E[top].mean(0) + P["keep"] * c0))
    ranked = np.sort(sc)[::-1]
    t = expit((sc - ranked[k - 1]) / (P["width"] * ranked[:k].mean()))
    t[ex], t[seeds.counterexamples] = 1, 0
    importance = (pool.lengths > 0) * 1.0
    importance[ex] = importance[seeds.counterexamples] = P["mark"]
    return t, importance


def _best_terms(pool, targets):
    X = pool.values
    gain = X.T @ (targets - targets.mean()).astype("f")
    z = gain / np.sqrt(X.T.power(2) @ np.ones(len(pool), "f"))
    return np.argsort(-np.abs(z) * pool.vocabulary.document_frequency ** P.get("dfp", 0))[: P["terms"]]


def _fit(X, t, importance, scale):
    X = X.multiply(scale).tocsr()
    XT = X.T.tocsr()

    def loss(w):
        z = X @ w[1:].astype("f") + w[0]
        r = importance * (expit(z) - t)
        value = importance @ (np.logaddexp(0, z) - t * z) + w[1:] @ w[1:] / (2 * P["C"])
        return value, np.append(r.sum(), XT @ r.astype("f") + w[1:] / P["C"])

    w = minimize(loss, np.append(-3.0, np.zeros(X.shape[1])), jac=True, method="L-BFGS-B", options={"maxiter": 40}).x
    return w[1:] * scale, min(float(w[0]), -1.0)
