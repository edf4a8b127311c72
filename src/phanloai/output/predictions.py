"""Classified articles in each format: labels for programs, names for people."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from phanloai.json_text import as_dicts
from phanloai.model.prediction import Evidence, Prediction
from phanloai.output.blocks import in_blocks
from phanloai.output.formats import write_records
from phanloai.output.kept_columns import write_with_columns
from phanloai.output.records import classify_fields, classify_records, is_doubtful
from phanloai.output.terminal import Column, write_table
from phanloai.sources.article import Article
from phanloai.sources.decoding import ZIP
from phanloai.topics import TopicRegistry

if TYPE_CHECKING:
    from phanloai.model.model import Model

WORTH_SHOWING = 0.1
"""The table shows the first runner-up, and any other that is this probable. "also" marks a second topic."""

_COLUMNS = (
    Column("Article", cut="start"),
    Column("Topic"),
    Column("Confidence", right=True),
    Column("Runner-up", cut="end"),
    Column("Subjects", cut="end", folds=True),
    Column("Title", cut="end", optional=True),
)
_SAMPLE_BYTES = 1 << 16
_OWN_START = re.compile(
    rb'Article +Topic +Confidence|(\xef\xbb\xbf)?id,title,topic,confidence,alternatives|{"id":.*,"alternatives":\[|\Z'
)
_PERCENTAGES = ("<1%", *(f"{percent}%" for percent in range(1, 100)), ">99%")


def write_predictions(
    stream: BinaryIO,
    results: Iterable[tuple[Article, Prediction]],
    output_format: str,
    model: "Model",
    explain: bool = False,
    min_confidence: float | None = None,
    keep_columns: bool = False,
) -> None:
    """Write `results` as they come: as a "table", which shows the `model`'s names, or as records."""
    if output_format == "table":
        topics, subjects = model.registry(), model.subjects
        columns = [column for column in _COLUMNS if subjects or column.heading != "Subjects"]
        write_table(stream, columns, (_table_row(*result, topics, subjects, min_confidence) for result in results))
        return
    fields, blocks = classify_fields(explain, min_confidence), in_blocks(results)
    records_of = partial(classify_records, explain=explain, min_confidence=min_confidence)
    if keep_columns:
        with_rows = ((as_dicts(records_of(block)), [article.row for article, _ in block]) for block in blocks)
        write_with_columns(stream, output_format, fields, with_rows)
    else:
        records: Iterable[Any] = (
            map(records_of, blocks) if output_format == "jsonl" else map(as_dicts, map(records_of, blocks))
        )
        write_records(stream, output_format, fields, chain.from_iterable(records))


def holds_predictions(path: Path) -> bool:
    """Whether `write_predictions` wrote this file, in any format. False once Excel has saved it again."""
    with path.open("rb") as file:
        start = file.read(_SAMPLE_BYTES)
        if start.startswith(ZIP):
            import zipfile  # slow to import

            with suppress(zipfile.BadZipFile, KeyError), zipfile.ZipFile(file).open("xl/worksheets/sheet1.xml") as xml:
                return b"<t>alternatives</t>" in xml.read(_SAMPLE_BYTES)
        file.seek(max(0, path.stat().st_size - _SAMPLE_BYTES))
        return b"alternatives" in file.read() if start.startswith(b"PAR1") else bool(_OWN_START.match(start))


def percentage(probability: float) -> str:
    """A whole percentage that never claims certainty."""
    return _PERCENTAGES[int(probability * 100 + 0.5)]


def _table_row(
    article: Article,
    prediction: Prediction,
    topics: TopicRegistry,
    subjects: dict[str, str],
    min_confidence: float | None,
) -> list[str]:
    topic, confidence, alternatives, reason, evidence, labels, subject_evidence = prediction
    latest_first = map(subjects.__getitem__, reversed(labels))  # a user's own, before the bundled ones
    last = [", ".join(latest_first), article.headline] if subjects else [article.headline]
    if topic is None or confidence is None:
        row = [str(article.id), "-", "", "", *last, f"{'not read' if article.error else 'no topic'}: {reason}"]
    else:
        mark = "? " if min_confidence and is_doubtful(prediction, min_confidence) else ""
        runners_up = ""
        for other, probability in alternatives:
            if runners_up and probability < WORTH_SHOWING:
                break
            runners_up += f", {percentage(probability)} {topics.name(other)}"
        runners_up = ("also " if prediction.also else "") + runners_up[2:]
        row = [str(article.id), topics.name(topic), mark + percentage(confidence), runners_up, *last]
    if evidence:
        row.append(_because(evidence))
    for label, probability, words in subject_evidence:
        row.append(f"{subjects[label]} {percentage(probability)}, {_because(words)}")
    return row


def _because(evidence: tuple[Evidence, ...]) -> str:
    return "because of: " + ", ".join(f"{word} {weight:+.2f}" for word, weight in evidence)
