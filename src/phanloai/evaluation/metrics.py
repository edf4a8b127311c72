"""Accuracy, precision, recall, F1 and the confusion matrix, for any labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from phanloai.errors import InputError
from phanloai.limits import MOST_LABELS

Counts = NDArray[np.int64]

RATIOS = ("precision", "recall", "f1")
NO_TOPIC = -1
"""The code of an article that got no topic."""


@dataclass(frozen=True)
class TopicScores:
    """One topic against the rest. A ratio with nothing to divide by is 0."""

    precision: float
    recall: float
    f1: float
    articles: int
    """How many truly have this topic."""
    predicted: int
    """How many were given it."""


@dataclass(frozen=True)
class Confusion:
    """`matrix[i][j]` articles of `labels[i]` were given `labels[j]`, and `no_topic[i]` were given none."""

    labels: list[str]
    matrix: list[list[int]]
    no_topic: list[int]

    def shown(self) -> tuple[list[str], list[str | None], list[list[int]]]:
        """Rows, columns and counts to display: no empty row, and a last column None if some got no topic."""
        columns: list[str | None] = [*self.labels, None] if any(self.no_topic) else [*self.labels]
        table = zip(self.labels, self.matrix, self.no_topic, strict=True)
        rows = {label: [*row, missed][: len(columns)] for label, row, missed in table if missed or any(row)}
        return list(rows), columns, list(rows.values())


@dataclass(frozen=True)
class Scores:
    """Figures from 0 to 1, as plain data (`dataclasses.asdict` gives JSON).

    An article that got no topic is wrong: it lowers accuracy and recall, but no topic's precision. Macro figures are
    means over the topics that the articles truly have, so they do not depend on which other topics a model knows.
    """

    articles: int
    no_topic: int
    accuracy: float
    micro_precision: float
    micro_recall: float
    micro_f1: float
    macro_precision: float
    macro_recall: float
    macro_f1: float
    per_topic: dict[str, TopicScores]
    confusion: Confusion


@dataclass(frozen=True)
class SecondTopicScores:
    """What second topics gain, and what they cost. Both are shares of all the scored articles."""

    accuracy_with_also: float
    """The label is the topic or the second topic."""
    share_with_also: float
    """There is a second topic."""


def score(pairs: Iterable[tuple[str, str | None]]) -> Scores:
    """The scores of (true label, predicted label or None) pairs, which may be a stream. Labels come sorted."""
    counts = Counter(pairs)
    labels = sorted({label for pair in counts for label in pair if label is not None})
    if len(labels) > MOST_LABELS:
        raise InputError(
            f"There are {len(labels):,} labels, over the limit of {MOST_LABELS:,}. Check the label column."
        )
    code: dict[str | None, int] = {None: NO_TOPIC} | {label: index for index, label in enumerate(labels)}
    table = np.zeros((len(labels), len(labels) + 1), np.int64)
    for (truth, predicted), count in counts.items():
        table[code[truth], code[predicted]] = count
    return _from_table(table, labels)


def score_codes(truth: ArrayLike, predicted: ArrayLike, labels: Sequence[str]) -> Scores:
    """The same from two arrays of places in `labels`; `predicted` may hold NO_TOPIC."""
    width = len(labels) + 1
    cells = np.asarray(truth, np.int64) * width + np.asarray(predicted, np.int64) % width
    return _from_table(np.bincount(cells, minlength=len(labels) * width).reshape(len(labels), width), labels)


def _from_table(table: Counts, labels: Sequence[str]) -> Scores:
    """`table` is the confusion matrix with a last column for no topic."""
    matrix, no_topic = table[:, :-1], table[:, -1]
    right, true, given = matrix.diagonal(), table.sum(axis=1), matrix.sum(axis=0)
    if not true.any():
        raise InputError("There is nothing to score. Give at least one labelled example.")
    by_topic = _precision_recall_f1(right, true, given)
    micro = _precision_recall_f1(*np.sum([right, true, given], axis=1)).tolist()
    macro = by_topic[:, true > 0].mean(axis=1).tolist()
    per_topic = map(TopicScores, *by_topic.tolist(), true.tolist(), given.tolist())
    return Scores(
        articles=int(true.sum()),
        no_topic=int(no_topic.sum()),
        accuracy=float(right.sum() / true.sum()),
        **{f"micro_{ratio}": figure for ratio, figure in zip(RATIOS, micro, strict=True)},
        **{f"macro_{ratio}": figure for ratio, figure in zip(RATIOS, macro, strict=True)},
        per_topic=dict(zip(labels, per_topic, strict=True)),
        confusion=Confusion(list(labels), matrix.tolist(), no_topic.tolist()),
    )


def topic_scores(right: int, true: int, given: int) -> TopicScores:
    """From the counts of true positives, of articles that truly have the topic, and of those that were given it."""
    precision, recall, f1 = _precision_recall_f1(*np.array([right, true, given])).tolist()
    return TopicScores(precision, recall, f1, true, given)


def _precision_recall_f1(right: Counts, true: Counts, given: Counts) -> NDArray[np.float64]:
    """right / given, right / true, and their harmonic mean 2 right / (true + given)."""
    return np.array([right, right, 2 * right]) / np.maximum([given, true, true + given], 1)
