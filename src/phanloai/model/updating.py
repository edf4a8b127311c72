"""Adding articles, words and topics to a model without its corpus. docs/learning.md gives the method."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_matrix

from phanloai.errors import InputError, ModelError
from phanloai.features.index import Index, weigh
from phanloai.features.selection import sum_by_topic
from phanloai.features.terms import term_rule
from phanloai.model.merging import Integers, Merger, Part
from phanloai.model.model import Model
from phanloai.model.parameters import Counts, Parameters
from phanloai.model.refitting import refit
from phanloai.model.training import read_examples


def update(model: Model, examples: Iterable[tuple[str, str] | tuple[str, str, str | None]]) -> Model:
    """A new model that has also learnt these examples, which are as `train` takes them and may be all of one topic.

    It keeps the settings and the calibration. A label that is not one of `model.topics` becomes a new topic.
    """
    check_updatable(model)
    settings, old = model.settings, model.parameters
    new = read_examples(examples, settings, old.topics)
    if not len(new.labels):
        raise InputError("None of the new articles is Vietnamese text. The model is unchanged.")
    places = np.array([new.topics.index(topic) for topic in old.topics])
    index = Index(new.corpus, term_rule(settings))
    merger = Merger(old, settings, index, new.labels, places)
    chosen, rare = merger.split()
    matrix, features = _add(chosen, index, new.labels, settings.weighting)
    if settings.classifier == "weighted-nb":
        weights = refit(model, chosen, features.sums, merger.sizes, matrix, new.labels)
        bias = np.zeros(len(new.topics))
    else:
        from phanloai.model.plain import fit_plain  # scikit-learn takes a second to import

        weights, bias = fit_plain(features.sums, merger.sizes, settings)
    spare = _add(rare, index, new.labels, settings.weighting)[1]
    marks = np.union1d(old.marks, new.marks)
    return Model(
        settings, Parameters(new.topics, merger.sizes, features, spare, weights, bias, old.log_sharpness, marks)
    )


def check_updatable(model: Model) -> None:
    """Raise ModelError for a model that keeps nothing to add to."""
    if model.settings.classifier == "linear-svm":
        raise ModelError(
            "A linear-svm model cannot be updated, as it needs all its articles at once."
            " Train it again on the old and new articles together, or use a naive Bayes classifier."
        )


def _add(part: Part, index: Index, labels: Integers, weighting: str | None) -> tuple[csr_matrix, Counts]:
    """The new articles as weighted rows over these terms, and the counts with those rows added."""
    vocabulary, sums, held = part.before.vocabulary, part.before.sums, np.flatnonzero(part.found >= 0)
    some = index.counts[:, part.found[held]]
    counts = csr_matrix((some.data, held[some.indices], some.indptr), shape=(len(labels), len(vocabulary)))
    matrix = weigh(counts, weighting, vocabulary.idf)
    return matrix, Counts(vocabulary, (sums + sum_by_topic(matrix, labels, sums.shape[1])).astype(np.float32))
