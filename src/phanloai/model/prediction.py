"""What a model says about a text."""

from typing import NamedTuple

from phanloai.reasons import ReasonCode

SECOND_TOPIC_CONFIDENCE = 0.12
"""The first runner-up is a text's second topic when it is at least this probable."""


class Alternative(NamedTuple):
    """A runner-up topic and its probability."""

    topic: str
    confidence: float


class Evidence(NamedTuple):
    """A word or pair of words, and how much it raised the topic's log-odds over the first runner-up."""

    word: str
    weight: float


class SubjectEvidence(NamedTuple):
    """A subject of a text, its probability, and the words or phrases that raised its log-odds most."""

    subject: str
    confidence: float
    evidence: tuple[Evidence, ...]


class Prediction(NamedTuple):
    """The topic of one text. `topic` and `confidence` are None where it cannot be scored; `reason` says why."""

    topic: str | None
    confidence: float | None
    alternatives: tuple[Alternative, ...] = ()
    reason: str | None = None
    evidence: tuple[Evidence, ...] = ()
    subjects: tuple[str, ...] = ()
    """The labels of the model's subjects that the text has."""
    subject_evidence: tuple[SubjectEvidence, ...] = ()

    @property
    def also(self) -> tuple[str, ...]:
        """The second topic, or nothing. A model of two topics gives none: naming both would say nothing."""
        others = self.alternatives
        return (others[0].topic,) if len(others) > 1 and others[0].confidence >= SECOND_TOPIC_CONFIDENCE else ()

    @property
    def reason_code(self) -> ReasonCode | None:
        """None for a topic or an unreadable text. `reason` is a plain string, for any serialiser."""
        return next((code for code in ReasonCode if code.value[0] == self.reason), None)
