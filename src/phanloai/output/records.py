"""The `classify` record, the same from the command line and over HTTP."""

from functools import partial

from phanloai.model.prediction import Evidence, Prediction
from phanloai.output.formats import Field, Record
from phanloai.sources.article import Article


def _in_one_cell(pattern: str, items: list[Record]) -> str:
    return "; ".join(map(pattern.format_map, items))


def _subjects_in_one_cell(items: list[Record]) -> str:
    return "; ".join(f"{one['subject']}: {', '.join(each['word'] for each in one['evidence'])}" for one in items)


_EVIDENCE = [{"word": str, "weight": float}]
_FIELDS = (
    Field("id"),
    Field("title"),
    Field("topic"),
    Field("confidence", float),
    Field("alternatives", [{"topic": str, "confidence": float}], partial(_in_one_cell, "{topic} {confidence:.4f}")),
    Field("reason"),
    Field("doubtful", bool),
    Field("evidence", _EVIDENCE, partial(_in_one_cell, "{word} {weight:.2f}")),
    Field("subjects", [str], "; ".join),
    Field("subject_evidence", [{"subject": str, "confidence": float, "evidence": _EVIDENCE}], _subjects_in_one_cell),
    Field("also", [str], "; ".join),
)


def classify_fields(explain: bool, min_confidence: float | None) -> list[Field]:
    record = classify_record(Article(""), Prediction(None, None), explain, min_confidence)
    return [field for field in _FIELDS if field.name in record]


def classify_record(
    article: Article, prediction: Prediction, explain: bool = False, min_confidence: float | None = None
) -> Record:
    """`doubtful`, `evidence` and `subject_evidence` are there only on request."""
    record: Record = {
        "id": article.id,
        "title": article.headline,
        "topic": prediction.topic,
        "confidence": prediction.confidence,
        "alternatives": [{"topic": topic, "confidence": confidence} for topic, confidence in prediction.alternatives],
        "reason": prediction.reason,
    }
    if min_confidence is not None:
        record["doubtful"] = is_doubtful(prediction, min_confidence)
    if explain:
        record["evidence"] = _words(prediction.evidence)
    record["subjects"] = list(prediction.subjects)
    if explain:
        record["subject_evidence"] = [
            {"subject": subject, "confidence": confidence, "evidence": _words(evidence)}
            for subject, confidence, evidence in prediction.subject_evidence
        ]
    record["also"] = [*prediction.also]
    return record


def _words(evidence: tuple[Evidence, ...]) -> list[Record]:
    return [{"word": word, "weight": weight} for word, weight in evidence]


def is_doubtful(prediction: Prediction, min_confidence: float) -> bool:
    """Whether there is a topic, and it is less probable than `min_confidence`."""
    return prediction.confidence is not None and prediction.confidence < min_confidence
