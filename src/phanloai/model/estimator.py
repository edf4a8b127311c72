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
from phanloai.model.training import train
from phanloai.model.updating import update
from phanloai.text.batch import many
from phanloai.text.jit import Array
from phanloai.topics import TopicRegistry


@dataclass(kw_only=True, repr=False, eq=False)
class TopicClassifier(ClassifierMixin, TakesText):
    """Raw Vietnamese texts → topics. The parameters mean what they do in `Settings`; `model_` is the trained `Model`.

    A text that gets no topic has the same probability for every class. `predict` gives it `unknown`, or, as
    scikit-learn's metrics need a class, the first one while `unknown` is None. `model_.classify` gives the reason.
    Of classes that spell one topic, the one that is its label gets the probability.
    """

    keep: str = "content"
    select: str = "ig"
    features: int | str | None = None
    classifier: str = "weighted-nb"
    weighting: str | None = None
    bigrams: bool | None = None
    lead: bool | None = None
    unit: str = "words"
    min_articles: int | None = None
    smoothing: float | None = None
    calibrate: bool = True
    stopwords: Sequence[str] | None = None
    unknown: Any = None

    def fit(self, X: Iterable[str], y: Any) -> Self:
        """Train on texts and their labels."""
        examples, classes = _examples(X, y)
        self.model_, self.classes_ = train(examples, self._settings("unknown")), classes
        self._early: list[tuple[str, str]] = []
        return self

    @available_if(lambda self: CLASSIFIERS[self.classifier].is_naive_bayes)  # type: ignore[untyped-decorator]
    def partial_fit(self, X: Iterable[str], y: Any, classes: Any = None) -> Self:
        """Add texts, with any new words and classes. The first call fixes the settings and the calibration.

        `classes` is optional: those without a text yet have probability 0. Texts wait until two classes have one.
        """
        examples, present = _examples(X, y)
        named = [each for each in (getattr(self, "classes_", None), classes) if each is not None]
        every = unique_labels(present, *named)
        examples = getattr(self, "_early", []) + examples
        if hasattr(self, "model_"):
            self.model_ = update(self.model_, examples)
        elif len(set(TopicRegistry().add_all(label for _, label in examples).values())) > 1:
            self.model_ = train(examples, self._settings("unknown"))
        self.classes_, self._early = every, [] if hasattr(self, "model_") else examples
        return self

    def predict_proba(self, X: Iterable[str]) -> Array:
        """[text, class], in the order of `classes_`."""
        return np.nan_to_num(self._probabilities(X), nan=1 / len(self.classes_))

    def predict(self, X: Iterable[str]) -> Array:
        """Each text's likeliest class."""
        probabilities = self._probabilities(X)
        classes = self.classes_[probabilities.argmax(axis=1)]
        if self.unknown is None:
            return classes
        is_alike = isinstance(self.unknown, str) == isinstance(self.classes_[0], str)  # or numpy makes all strings
        return np.where(np.isnan(probabilities[:, 0]), self.unknown, classes if is_alike else classes.astype(object))

    def _probabilities(self, X: Iterable[str]) -> Array:
        check_is_fitted(self, "model_")
        by_topic = self.model_.probabilities(X)
        names = [str(label) for label in self.classes_]
        by_class = np.repeat(by_topic[:, :1] * 0, len(names), axis=1)
        by_class[:, [names.index(topic) for topic in self.model_.topics]] = by_topic
        return by_class


def _examples(X: Iterable[str], y: Any) -> tuple[list[tuple[str, str]], Array]:
    """Texts with their topics, and the classes among them."""
    texts, labels = list(many(X)), column_or_1d(y)
    check_consistent_length(texts, labels)
    check_classification_targets(labels)
    return list(zip(texts, map(str, labels), strict=True)), np.unique(labels)
