"""Scores as tables for people."""

from typing import BinaryIO

from phanloai.evaluation.metrics import Confusion, Scores, SecondTopicScores
from phanloai.evaluation.subjects import SubjectScores
from phanloai.output.terminal import Column, printable, write_table
from phanloai.topics import TopicRegistry


def write_scores(
    stream: BinaryIO,
    scores: Scores,
    topics: TopicRegistry,
    topic: str = "Topic",
    articles: str = "Articles",
    second_topics: SecondTopicScores | None = None,
) -> None:
    """The accuracy, a row per topic, the averages and the confusion matrix. `topic` and `articles` are headings."""
    right = round(scores.accuracy * scores.articles)
    missed = f"; {scores.no_topic:,} got no {topic.lower()}, which counts as wrong" if scores.no_topic else ""
    stream.write(f"Accuracy {scores.accuracy:.2%} ({right:,} of {scores.articles:,}{missed})\n".encode())
    if second_topics and second_topics.share_with_also:
        named, share = second_topics.accuracy_with_also, second_topics.share_with_also
        stream.write(f"With the second topic {named:.2%} ({share:.1%} of articles have one)\n".encode())
    stream.write(b"\n")
    rows = [
        _row(topics.name(label), one.precision, one.recall, one.f1, one.articles)
        for label, one in scores.per_topic.items()
        if one.articles
    ]
    rows.append(_row("Micro average", scores.micro_precision, scores.micro_recall, scores.micro_f1, scores.articles))
    rows.append(_row("Macro average", scores.macro_precision, scores.macro_recall, scores.macro_f1, scores.articles))
    write_table(stream, _columns(topic, articles), rows)
    stream.write(b"\n")
    _write_confusion(stream, scores.confusion, topics)


def write_subject_scores(stream: BinaryIO, scores: SubjectScores, names: dict[str, str]) -> None:
    stream.write(f"Subjects: mean F1 {scores.macro_f1:.2%} on {scores.articles:,} articles\n\n".encode())
    rows = (
        _row(names[label], one.precision, one.recall, one.f1, one.articles) for label, one in scores.per_subject.items()
    )
    write_table(stream, _columns("Subject", "Articles"), rows)


def _columns(first: str, last: str) -> list[Column]:
    return [Column(first, cut="end"), *(Column(heading, right=True) for heading in ("Precision", "Recall", "F1", last))]


def _row(name: str, precision: float, recall: float, f1: float, count: int) -> list[str]:
    return [name, f"{precision:.2%}", f"{recall:.2%}", f"{f1:.2%}", f"{count:,}"]


def _write_confusion(stream: BinaryIO, confusion: Confusion, topics: TopicRegistry) -> None:
    """Columns are numbered, so that the matrix fits a terminal."""
    rows, columns, counts = confusion.shown()
    number = {label: str(place) for place, label in enumerate(confusion.labels, 1)}
    headings = [Column("none" if label is None else number[label], right=True) for label in columns]
    write_table(
        stream,
        [Column("", right=True), Column("True ↓  Predicted →", cut="end"), *headings],
        (
            [number[label], topics.name(label), *(str(count or "·") for count in row)]
            for label, row in zip(rows, counts, strict=True)
        ),
    )
    if others := [f"{number[label]} {topics.name(label)}" for label in confusion.labels if label not in rows]:
        stream.write(f"Only predicted: {printable(', '.join(others))}\n".encode())
