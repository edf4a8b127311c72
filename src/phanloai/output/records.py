"""The `classify` record, the same from the command line and over HTTP."""

from functools import partial

from phanloai.model.prediction import Prediction
from phanloai.output.formats import Field, Record
from phanloai.sources.article import Article


def _in_one_cell(pattern: str, items: list[Record]) -> str:
    return "; ".join(map(pattern.format_map, items))


_FIELDS = (
    Field("id"),
    Field("title"),
    Field("topic"),
    Field("confidence", float),
    Field("alternatives", [{"topic": str, "confidence": float}], partial(_in_one_cell, "{topic} {confidence:.4f}")),
    Field("reason"),
    Field("doubtful", bool),
    Field("evidence", [{"word": str, "weight": float}], partial(_in_one_cell, "{word} {weight:.2f}")),
)


def classify_fields(explain: bool, min_confidence: float | None) -> list[Field]:
    record = classify_record(Article(""), Prediction(None, None), explain, min_confidence)
    return [field for field in _FIELDS if field.name in record]


def classify_record(
    article: Article, prediction: Prediction, explain: bool = False, min_confidence: float | None = None
) -> Record:
    """`id`, `title`, `topic`, `confidence`, `alternatives` and `reason`; on request, `evidence` and `doubtful`."""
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
        record["evidence"] = [{"word": word, "weight": weight} for word, weight in prediction.evidence]
    return record


def is_doubtful(prediction: Prediction, min_confidence: float) -> bool:
    """Whether there is a topic, and it is less probable than `min_confidence`."""
    return prediction.confidence is not None and prediction.confidence < min_confidence
