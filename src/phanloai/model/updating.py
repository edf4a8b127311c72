"""Adding articles, words and topics to a model without its corpus. docs/learning.md gives the method."""

import numpy as np
from scipy.sparse import csr_matrix

from phanloai.classifiers import CLASSIFIERS
from phanloai.classifiers.interface import OldModel, TrainingSet
from phanloai.errors import InputError, ModelError
from phanloai.features.counting import TermCounts, weigh
from phanloai.features.filtering import term_rule
from phanloai.features.selection import sum_by_topic
from phanloai.model.examples import Examples, read_examples
from phanloai.model.left_out import OnLeftOut
from phanloai.model.merging import Integers, MergedTerms, Merger
from phanloai.model.model import Model
from phanloai.model.parameters import Counts, Parameters, make_classifier
from phanloai.model.training import Trainer
from phanloai.progress import log
from phanloai.topics import TopicRegistry


def update(
    model: Model, examples: Examples, *, topics: TopicRegistry | None = None, on_left_out: OnLeftOut = None
) -> Model:
    """A new model that has also learnt these examples, which are as `train` takes them and may be all of one topic.

    It keeps the settings and the calibration. A label that means none of `model.topics` becomes a new topic.
    `topics` may add to the model's own: an archive's, whose names the new model then knows.
    """
    check_updatable(model)
    settings, old, topics = model.settings, model.parameters, topics or model.registry()
    classifier = make_classifier(settings, old.constants)
    new = Trainer(*read_examples(examples, settings, topics, on_left_out, model), known=model.topics)
    if not len(new.labels):
        raise InputError(
            "None of the new articles is Vietnamese text. The model is unchanged.",
            vietnamese="Không bài mới nào là tiếng Việt. Mô hình được giữ nguyên.",
        )
    if new.groups.any() and not classifier.uses_groups:
        log.warning("The groups change nothing: %s uses them only to calibrate, in `train`.", settings.classifier)
    columns = np.array([new.topics.index(topic) for topic in old.topics])
    counted = TermCounts(new.corpus, term_rule(settings, old.constants.lead_counts, old.constants.stop_phrases))
    merger = Merger(old, settings, counted, new.labels, columns)
    chosen, rare = merger.split()
    matrix, features = _add(chosen, counted, new.labels, settings.weighting)
    rows = np.where(chosen.stored < len(old.weights), chosen.stored, -1)
    aligned = chosen.before.sums, chosen.old_frequency
    weights, bias = classifier.update(
        TrainingSet(matrix, new.labels, new.groups, features.sums, merger.class_counts),
        OldModel(old.weights, old.features.sums, old.class_counts, rows, columns, *aligned),
    )
    counts = merger.class_counts, features, _add(rare, counted, new.labels, settings.weighting)[1]
    hashes = np.union1d(old.training_hashes, new.training_hashes)
    names = {label: topics.own_names[label] for label in new.topics if label in topics.own_names}
    temperatures = old.log_inverse_temperatures
    return Model(
        settings,
        Parameters(new.topics, *counts, weights, bias, temperatures, hashes, old.constants, names, old.subjects),
    )


def check_updatable(model: Model) -> None:
    """Raise ModelError for a model that keeps nothing to add to."""
    if not CLASSIFIERS[model.settings.classifier].is_naive_bayes:
        raise ModelError(
            f"A {model.settings.classifier} model cannot be updated, as it needs all its articles at once."
            " Train it again on the old and new articles together, or use a naive Bayes classifier.",
            vietnamese=f"Mô hình {model.settings.classifier} không học thêm được, vì nó cần mọi bài cùng một lúc."
            " Hãy huấn luyện lại từ đầu bằng lệnh `phanloai train`, hoặc dùng một mô hình naive"
            " Bayes.",
        )


def _add(terms: MergedTerms, counted: TermCounts, labels: Integers, weighting: str | None) -> tuple[csr_matrix, Counts]:
    """The new articles as weighted rows over these terms, and the counts with those rows added."""
    vocabulary, sums, held = terms.before.vocabulary, terms.before.sums, np.flatnonzero(terms.found >= 0)
    some = counted.counts[:, terms.found[held]]
    counts = csr_matrix((some.data, held[some.indices], some.indptr), shape=(len(labels), len(vocabulary)))
    matrix = weigh(counts, weighting, vocabulary.idf)
    return matrix, Counts(vocabulary, (sums + sum_by_topic(matrix, labels, sums.shape[1])).astype(np.float32))
