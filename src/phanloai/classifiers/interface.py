"""What a classifier is given, and what it gives back: a weight for each term and topic.

Prediction imports each classifier's module, so they import scipy and scikit-learn only when they fit.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeAlias

from phanloai.text.jit import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

LEAST_SMOOTHING = 1e-10
"""Replaces a smoothing of 0, under which one unseen word would rule a topic out."""


class TrainingSet(NamedTuple):
    """Articles to learn. In an update, `sums` and `class_counts` include the articles that the model had."""

    matrix: "csr_matrix"
    """[article, term], weighted."""
    labels: Array
    groups: Array
    """A number for each article's outlet; all 0 without several."""
    sums: Array
    """[term, topic]: the sum of each topic's rows."""
    class_counts: Array


class Weights(NamedTuple):
    """score[topic] = bias[topic] + Σ value[term] × weights[term, topic]"""

    weights: Array
    bias: Array


class OldModel(NamedTuple):
    """A model before its update. The first three are in its own terms and topics, and the rest in the new model's."""

    weights: Array
    sums: Array
    class_counts: Array
    rows: Array
    """Each term's row in `weights`, or −1."""
    columns: Array
    """Where each old topic is now."""
    aligned_sums: Array
    document_frequency: Array
    """Among the old articles."""


class Classifier(ABC):
    """`prior_exponent` is the power to which weighted naive Bayes raises every probability before it is fitted."""

    uses_groups: ClassVar[bool] = False

    def __init__(self, smoothing: float | None, prior_exponent: float) -> None:
        self.smoothing, self.prior_exponent = max(smoothing or 0, LEAST_SMOOTHING), prior_exponent

    @abstractmethod
    def fit(self, data: TrainingSet) -> Weights: ...

    def update(self, data: TrainingSet, old: OldModel) -> Weights:
        """The weights after more articles, without the old ones. Only naive Bayes can."""
        raise NotImplementedError

    def short_text_weights(self, sums: Array) -> Array:
        """[term, topic]: what is added to the weights for a short text. No rows where nothing is."""
        return sums[:0]


Scoring: TypeAlias = Callable[["csr_matrix"], Array]
"""From weighted articles to scores [article, topic]."""

Baseline: TypeAlias = Callable[[TrainingSet, int], Scoring]
"""Fits, from a seed, a classifier that has no weights and so cannot become a model."""
