"""Precision, recall and F1 of each subject, scored as a binary classifier."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from phanloai.evaluation.metrics import TopicScores, topic_scores
from phanloai.topics import TopicRegistry


@dataclass(frozen=True)
class SubjectScores:
    """Only subjects that appear in the corpus are scored, since it may not be labelled for the others."""

    articles: int
    macro_f1: float
    per_subject: dict[str, TopicScores]
    unknown_subjects: dict[str, int]
    """The corpus's subjects that the model lacks, each with its number of articles. They are not scored."""


class SubjectTally:
    """Counts one article at a time. `names` are those of the model's subjects, by label."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names, self._registry, self._articles = names, TopicRegistry(names=names), 0
        self._true, self._predicted, self._right = Counter[str](), Counter[str](), Counter[str]()

    def add(self, spellings: Iterable[str], predicted: Iterable[str]) -> None:
        true = set(self._labels(spellings))
        self._articles += 1
        self._true.update(true)
        self._predicted.update(predicted)
        self._right.update(true.intersection(predicted))

    def scores(self) -> SubjectScores | None:
        """None if no article truly has a subject."""
        if not self._true:
            return None
        known = {label: self._scores(label) for label in self._names if self._true[label]}
        unknown = {label: count for label, count in sorted(self._true.items()) if label not in self._names}
        return SubjectScores(self._articles, sum(one.f1 for one in known.values()) / (len(known) or 1), known, unknown)

    def _labels(self, spellings: Iterable[str]) -> Iterator[str]:
        """A comma separates two subjects, unless it is in a name."""
        for spelling in spellings:
            parts = [spelling] if self._registry.find(spelling) in self._names else spelling.split(",")
            yield from (self._registry.find(part) or part for part in map(str.strip, parts) if part)

    def _scores(self, label: str) -> TopicScores:
        return topic_scores(self._right[label], self._true[label], self._predicted[label])
