"""The `classify` record, the same from the command line and over HTTP."""

from collections.abc import Iterable, Sequence
from itertools import starmap

from msgspec import UNSET, Struct, UnsetType

from phanloai.model.prediction import Prediction
from phanloai.output.formats import Field, Record
from phanloai.sources.article import Article


class _Alternative(Struct, gc=False):
    topic: str
    confidence: float


class _Evidence(Struct, gc=False):
    word: str
    weight: float


class _SubjectEvidence(Struct, gc=False):
    subject: str
    confidence: float
    evidence: Sequence[_Evidence]


class ClassifyRecord(Struct, gc=False):
    """It costs half of what a dict does to make and to write as JSON. A field that is UNSET is left out."""

    id: str | int
    title: str
    topic: str | None
    confidence: float | None
    alternatives: Sequence[_Alternative]
    reason: str | None
    doubtful: bool | UnsetType
    evidence: Sequence[_Evidence] | UnsetType
    subjects: Sequence[str]
    subject_evidence: Sequence[_SubjectEvidence] | UnsetType
    also: Sequence[str]


def _alternatives_in_one_cell(items: list[Record]) -> str:
    return "; ".join([f"{one['topic']} {one['confidence']:.4f}" for one in items])


def _evidence_in_one_cell(items: list[Record]) -> str:
    return "; ".join([f"{one['word']} {one['weight']:.2f}" for one in items])


def _subjects_in_one_cell(items: list[Record]) -> str:
    return "; ".join(f"{one['subject']}: {', '.join(each['word'] for each in one['evidence'])}" for one in items)


_EVIDENCE = [{"word": str, "weight": float}]
_FIELDS = (
    Field("id"),
    Field("title"),
    Field("topic"),
    Field("confidence", float),
    Field("alternatives", [{"topic": str, "confidence": float}], _alternatives_in_one_cell),
    Field("reason"),
    Field("doubtful", bool),
    Field("evidence", _EVIDENCE, _evidence_in_one_cell),
    Field("subjects", [str], "; ".join),
    Field("subject_evidence", [{"subject": str, "confidence": float, "evidence": _EVIDENCE}], _subjects_in_one_cell),
    Field("also", [str], "; ".join),
)


def classify_fields(explain: bool, min_confidence: float | None) -> list[Field]:
    (record,) = classify_records([(Article(""), Prediction(None, None))], explain, min_confidence)
    return [field for field in _FIELDS if getattr(record, field.name) is not UNSET]


def classify_records(
    results: Iterable[tuple[Article, Prediction]], explain: bool = False, min_confidence: float | None = None
) -> list[ClassifyRecord]:
    """`doubtful`, `evidence` and `subject_evidence` are there only on request."""
    return [
        ClassifyRecord(
            article.id,
            article.headline,
            prediction.topic,
            prediction.confidence,
            [*starmap(_Alternative, prediction.alternatives)],
            prediction.reason,
            UNSET if min_confidence is None else is_doubtful(prediction, min_confidence),
            [*starmap(_Evidence, prediction.evidence)] if explain else UNSET,
            prediction.subjects,
            _subject_evidence(prediction) if explain else UNSET,
            prediction.also,
        )
        for article, prediction in results
    ]


def _subject_evidence(prediction: Prediction) -> list[_SubjectEvidence]:
    return [
        _SubjectEvidence(subject, confidence, [*starmap(_Evidence, evidence)])
        for subject, confidence, evidence in prediction.subject_evidence
    ]


def is_doubtful(prediction: Prediction, min_confidence: float) -> bool:
    """Whether there is a topic, and it is less probable than `min_confidence`."""
    return prediction.confidence is not None and prediction.confidence < min_confidence
