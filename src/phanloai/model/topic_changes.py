"""Dropping and merging a model's topics, without its corpus."""

from collections.abc import Collection
from dataclasses import replace
from itertools import compress

import numpy as np

from phanloai.classifiers.naive_bayes.dual_ascent import as_stored
from phanloai.errors import InputError
from phanloai.features.vocabulary import Vocabulary
from phanloai.model.model import Model
from phanloai.model.parameters import Counts, Parameters
from phanloai.strings import some_of
from phanloai.text.jit import Array

_KEPT_LEAD = 0.93
"""Below 1, or a merged topic would take more articles from the other topics than it loses to them."""


def drop_topics(model: Model, labels: Collection[str]) -> Model:
    """The model without those of these topics that it has, and without the terms that only their articles held."""
    old, is_kept = model.parameters, np.array([topic not in labels for topic in model.topics])
    if is_kept.all():
        return model
    if is_kept.sum() < 2:
        raise InputError(
            f"A model needs two topics, so it cannot do without {some_of(list(labels))}.",
            vietnamese="Mô hình cần ít nhất hai chủ đề, nên không thể bỏ thêm chủ đề này.",
            on_page="A model needs two topics, so it cannot do without this one.",
        )
    topics, class_counts = tuple(compress(old.topics, is_kept)), old.class_counts[is_kept]
    (features, is_held), (rare_terms, _) = (
        _counts_of(counts, is_kept, int(class_counts.sum())) for counts in (old.features, old.rare_terms)
    )
    names = {label: name for label, name in old.names.items() if label in topics}
    weights, bias = old.weights[np.ix_(is_held, is_kept)], old.bias[is_kept]
    new = replace(old, topics=topics, class_counts=class_counts, features=features, rare_terms=rare_terms)
    return Model(model.settings, replace(new, weights=weights, bias=bias, names=names))


def merge_topics(model: Model, source: str, target: str) -> Model:
    """The model in which `target` has the articles of `source` too. If it lacks `target`, only the label changes.

    A linear score cannot be the higher of two, so a few articles of other topics come to it too.
    """
    old = model.parameters
    if target not in old.topics:
        topics = tuple(target if topic == source else topic for topic in old.topics)
        names = {label: name for label, name in old.names.items() if label != source}
        return Model(model.settings, replace(old, topics=topics, names=names))
    pair = [old.topics.index(source), old.topics.index(target)]

    def moved(counts: Array) -> Array:
        counts = counts.copy()
        counts[..., pair[1]] += counts[..., pair[0]]
        counts[..., pair[0]] = 0
        return counts

    weights, bias = old.weights.copy(), old.bias.copy()
    weights[:, pair[1]], bias[pair[1]] = _joint_weights(old, pair), bias[pair].mean()
    features, rare_terms = (replace(counts, sums=moved(counts.sums)) for counts in (old.features, old.rare_terms))
    new = replace(old, class_counts=moved(old.class_counts), features=features, rare_terms=rare_terms)
    return drop_topics(Model(model.settings, replace(new, weights=weights, bias=bias)), [source])


def _joint_weights(old: Parameters, pair: list[int]) -> Array:
    """Each term's lower weight, plus enough of the difference to keep the scores of both topics' mean articles."""
    lower = old.weights[:, pair].min(axis=1)
    excess = old.weights[:, pair] - lower[:, None]
    leads = (old.features.sums[:, pair] / old.class_counts[pair]).T @ excess
    shares = np.linalg.lstsq(leads, leads.diagonal() + old.bias[pair] - old.bias[pair].mean(), rcond=None)[0]
    return as_stored(lower + excess @ (_KEPT_LEAD * shares))


def _counts_of(counts: Counts, is_kept: Array, articles: int) -> tuple[Counts, Array]:
    """The counts of the kept topics, and which terms they hold. Document frequency shrinks as the sums do."""
    old, sums = counts.vocabulary, counts.sums[:, is_kept]
    is_held = sums.sum(axis=1) > 0
    shares = sums[is_held].sum(axis=1) / counts.sums[is_held].sum(axis=1)
    frequency = np.rint(old.document_frequency[is_held] * shares).clip(1, articles).astype(np.int64)
    lines = "".join([f"{term}\n" for term in compress(old.terms, is_held.tolist())])
    vocabulary = Vocabulary(lines, frequency, articles, old.hidden_keys[is_held[old.is_hidden]])
    return Counts(vocabulary, np.ascontiguousarray(sums[is_held])), is_held
