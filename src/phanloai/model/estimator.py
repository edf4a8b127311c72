"""The whole way from raw text to a topic, as a scikit-learn classifier."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets, unique_labels
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from phanloai.classifiers import CLASSIFIERS
from phanloai.features.vectorizer import TakesText
from phanloai.model.left_out import LeftOut
from phanloai.model.training import train
from phanloai.model.updating import update
from phanloai.text.batch import is_null, many
from phanloai.text.jit import Array
from phanloai.topics import TopicRegistry


@dataclass(kw_only=True, repr=False, eq=False)
class TopicClassifier(ClassifierMixin, TakesText):
    """Raw Vietnamese texts → topics. The parameters mean what they do in `Settings`; `model_` is the trained `Model`.

    A text that gets no topic has each class's share of the training texts for its probabilities. `predict` gives it
    `unknown`, or, as scikit-learn's metrics need a class, the most frequent one while `unknown` is None.
    `model_.classify` gives the reason. Of classes that spell one topic, the one that is its label gets the probability.
    `left_out_` lists the texts that the last fit could not learn from.
    """

    keep: str | None = None
    select: str = "ig"
    features: int | str | None = None
    classifier: str = "weighted-nb"
    weighting: str | None = None
    bigrams: bool | None = None
    lead: bool | None = None
    unit: str | None = None
    min_articles: int | None = None
    smoothing: float | None = None
    calibrate: bool = True
    stopwords: Sequence[str] | None = None
    kind: str | None = None
    dictionary: Sequence[str] = ()
    unknown: Any = None

    def fit(self, X: Iterable[str], y: Any) -> Self:
        """Train on texts and their labels."""
        examples, classes = _examples(X, y)
        self.left_out_: list[LeftOut] = []
        self.model_ = train(examples, self._settings("unknown"), on_left_out=self.left_out_.append)
        self.classes_, self._early = classes, list[tuple[str, str | None]]()
        return self

    @available_if(lambda self: CLASSIFIERS[self.classifier].is_naive_bayes)  # type: ignore[untyped-decorator]
    def partial_fit(self, X: Iterable[str], y: Any, classes: Any = None) -> Self:
        """Add texts, with any new words and classes. The first call fixes the settings and the calibration.

        `classes` is optional: those without a text yet have probability 0. Texts wait until two classes have one.
        """
        examples, present = _examples(X, y)
        named = [each for each in (getattr(self, "classes_", None), classes) if each is not None]
        every = unique_labels(present, *named)
        examples, self.left_out_ = getattr(self, "_early", []) + examples, []
        if hasattr(self, "model_"):
            self.model_ = update(self.model_, examples, on_left_out=self.left_out_.append)
        elif len(set(TopicRegistry().add_all(label for _, label in examples if label).values())) > 1:
            self.model_ = train(examples, self._settings("unknown"), on_left_out=self.left_out_.append)
        self.classes_, self._early = every, [] if hasattr(self, "model_") else examples
        return self

    def predict_proba(self, X: Iterable[str]) -> Array:
        """[text, class], in the order of `classes_`."""
        return self._probabilities(X)[0]

    def predict(self, X: Iterable[str]) -> Array:
        """Each text's likeliest class."""
        probabilities, has_no_topic = self._probabilities(X)
        classes = self.classes_[probabilities.argmax(axis=1)]
        if self.unknown is None:
            return classes
        is_alike = isinstance(self.unknown, str) == isinstance(self.classes_[0], str)  # or numpy makes all strings
        return np.where(has_no_topic, self.unknown, classes if is_alike else classes.astype(object))

    def _probabilities(self, X: Iterable[str]) -> tuple[Array, Array]:
        """[text, class], and for each text whether it gets no topic."""
        check_is_fitted(self, "model_")
        by_topic, counts = self.model_.probabilities(X), self.model_.parameters.class_counts
        has_no_topic = np.isnan(by_topic[:, 0])
        by_topic[has_no_topic] = counts / counts.sum()
        names = [str(label) for label in self.classes_]
        by_class = np.zeros((len(by_topic), len(names)))
        by_class[:, [names.index(topic) for topic in self.model_.topics]] = by_topic
        return by_class, has_no_topic


def _examples(X: Iterable[str], y: Any) -> tuple[list[tuple[str, str | None]], Array]:
    """Texts with their topics, and the classes among them."""
    texts, given = list(many(X)), column_or_1d(np.asarray(y, object))  # among strings, numpy would make NaN "nan"
    check_consistent_length(texts, given)
    is_labelled = np.array([not is_null(label) for label in given], bool)
    labels, names = np.array(given[is_labelled].tolist()), np.full(len(texts), None)
    check_classification_targets(labels)
    names[is_labelled] = list(map(str, labels))
    return list(zip(texts, names, strict=True)), np.unique(labels)
