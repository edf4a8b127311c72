"""Weighted naive Bayes after an update."""

import numpy as np
from scipy.sparse import csr_matrix, vstack

from phanloai.features.index import weigh
from phanloai.model import weighted
from phanloai.model.merging import Floats, Integers, Part
from phanloai.model.model import Model
from phanloai.model.parameters import LEAST_SMOOTHING, Counts, log_ratios

K = dict(
    strength=6.0,
    replay=200,
    rstrength=6.0,
    lo=8,
    hi=200,
    fade=0.0,
    habit=1.0,
    doubt=0.0,
    beta=0.3,
    cap=10.0,
    own=1.0,
    margin=0.0,
    bal=1.0,
)


def refit(model, places, part, sums, sizes, matrix, labels, groups):
    from phanloai.model.learning import outlet_habits

    old, smoothing = model.parameters, max(model.settings.smoothing or 0, LEAST_SMOOTHING)
    ratios = log_ratios(sums, smoothing)
    e = np.float32(0.3)
    start = e * ratios
    rows = np.flatnonzero((part.stored >= 0) & (part.stored < len(old.weights)))
    start[np.ix_(rows, places)] += (old.weights - e * log_ratios(old.features.sums, smoothing))[part.stored[rows]]
    own = np.zeros((len(labels), len(sizes)))
    own[np.arange(len(labels)), labels] = -weighted.own_votes(matrix, labels, sums, smoothing)
    strengths = np.minimum((sizes.mean() / sizes) ** K["bal"], K["cap"])[labels]
    offsets = e * own * K["own"]
    if K["doubt"]:
        sc = matrix @ ratios + own
        strengths = strengths * (np.exp(K["doubt"] * (sc[np.arange(len(labels)), labels] - sc.max(axis=1))) + 1e-3)
    offsets += K["habit"] * outlet_habits(groups, labels, strengths, len(sizes))[groups]
    strengths = strengths * K["strength"]
    if K["replay"]:
        fake, fl = stand_ins(part.before, places, model.settings.weighting)
        fo = -K["fade"] * (fake @ start).astype(float)
        fo[np.arange(len(fl)), fl] += K["margin"]
        matrix, labels = vstack([matrix, fake], "csr"), np.concatenate([labels, fl])
        strengths, offsets = (
            np.concatenate([strengths, np.full(len(fl), K["rstrength"])]),
            np.concatenate([offsets, fo]),
        )
    return weighted.fit_weights(matrix, labels, strengths, start, ratios, offsets)


def stand_ins(before, places, weighting):
    random, idf = np.random.RandomState(0), before.vocabulary.idf
    n = K["replay"]
    lengths = np.geomspace(K["lo"], K["hi"], n).astype(int)
    rows, parts = np.repeat(np.arange(n), lengths), []
    for topic in places:
        c = np.cumsum(before.sums[:, topic] / idf, dtype=float)
        cols = np.searchsorted(c, random.random_sample(len(rows)) * c[-1])
        parts.append(csr_matrix((np.ones(len(rows), np.float32), (rows, cols)), shape=(n, len(idf))))
    return weigh(vstack(parts, "csr"), weighting, idf), np.repeat(places, n)
