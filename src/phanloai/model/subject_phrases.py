"""Subjects' phrases. Each is a query, which takes just the texts that a search for it finds, in any language."""

from collections.abc import Sequence

from phanloai.features.query_matching import QueryMatcher
from phanloai.model.prediction import Evidence, Prediction, SubjectEvidence
from phanloai.model.subject import Subject
from phanloai.model.subject_scoring import MOST_SHOWN_WEIGHT, SHOWN_TERMS
from phanloai.query import parse_queries


class SubjectPhrases:
    def __init__(self, subjects: Sequence[Subject]) -> None:
        self._places = {subject.label: place for place, subject in enumerate(subjects)}
        owned = [(one.label, *entry) for one in subjects for entry in parse_queries(one.phrases).items()]
        self._evidence = [(label, Evidence(phrase, MOST_SHOWN_WEIGHT)) for label, phrase, _ in owned]
        self._matcher = QueryMatcher([query for _, _, query in owned]) if owned else None

    def add_to(self, predictions: list[Prediction], texts: Sequence[str], explain: bool) -> None:
        """Give the texts' predictions the subjects whose phrases they match."""
        if self._matcher is None:
            return
        for text, matches in self._matcher.matches(texts).items():
            phrases: dict[str, list[Evidence]] = {}
            for label, phrase in map(self._evidence.__getitem__, matches):
                phrases.setdefault(label, []).append(phrase)
            labels = tuple(sorted({*predictions[text].subjects, *phrases}, key=self._places.__getitem__))
            evidence = _explained(predictions[text], phrases) if explain else {}
            predictions[text] = predictions[text]._replace(
                subjects=labels, subject_evidence=tuple(evidence[label] for label in labels if explain)
            )


def _explained(prediction: Prediction, phrases: dict[str, list[Evidence]]) -> dict[str, SubjectEvidence]:
    """A phrase makes its subject certain, and comes before any learnt words."""
    evidence = dict(zip(prediction.subjects, prediction.subject_evidence, strict=True))
    for label, own in phrases.items():
        learnt = evidence[label].evidence if label in evidence else ()
        evidence[label] = SubjectEvidence(label, 1.0, (*own, *learnt)[:SHOWN_TERMS])
    return evidence
