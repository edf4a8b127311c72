"""Classified articles in each format: slugs for programs, Vietnamese names for people."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from phanloai.model.prediction import Prediction
from phanloai.output.jsonl import write_jsonl
from phanloai.output.records import Record, classify_record, first_line, is_doubtful
from phanloai.output.spreadsheet import write_csv
from phanloai.output.terminal import Column, write_table
from phanloai.sources.article import Article
from phanloai.topics import topic_name

WORTH_SHOWING = 0.1
"""The table shows the first runner-up, and any other that is this probable."""

_COLUMNS = (
    Column("Article", cut="start"),
    Column("Topic"),
    Column("Confidence", right=True),
    Column("Runner-up", cut="end"),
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
    explain: bool = False,
    min_confidence: float | None = None,
) -> None:
    """Write `results` as they come, as "table", "jsonl", "csv" or "parquet"."""
    if output_format == "table":
        write_table(stream, _COLUMNS, (_table_row(*result, min_confidence) for result in results))
        return
    fields = list(classify_record(Article(""), Prediction(None, None), explain, min_confidence))
    records = (classify_record(article, prediction, explain, min_confidence) for article, prediction in results)
    if output_format == "jsonl":
        write_jsonl(stream, records)
    elif output_format == "csv":
        write_csv(stream, fields, map(_csv_row, records))
    else:
        from phanloai.output.parquet import write_parquet

        write_parquet(stream, fields, records)


def holds_predictions(path: Path) -> bool:
    """Whether `write_predictions` wrote this file, in any format."""
    with path.open("rb") as file:
        start = file.read(_SAMPLE_BYTES)
        file.seek(max(0, path.stat().st_size - _SAMPLE_BYTES))
        return b"alternatives" in file.read() if start.startswith(b"PAR1") else bool(_OWN_START.match(start))


def percentage(probability: float) -> str:
    """A whole percentage that never claims certainty."""
    return _PERCENTAGES[int(probability * 100 + 0.5)]


def _table_row(article: Article, prediction: Prediction, min_confidence: float | None) -> list[str]:
    topic, confidence, alternatives, reason, evidence = prediction
    title = article.title or first_line(article.text)
    if topic is None or confidence is None:
        return [str(article.id), "-", "", "", title, f"{'not read' if article.error else 'no topic'}: {reason}"]
    mark = "? " if min_confidence and is_doubtful(prediction, min_confidence) else ""
    runners_up = ""
    for other, probability in alternatives:
        if runners_up and probability < WORTH_SHOWING:
            break
        runners_up += f", {percentage(probability)} {topic_name(other)}"
    row = [str(article.id), topic_name(topic), mark + percentage(confidence), runners_up[2:], title]
    if evidence:
        row.append("because of: " + ", ".join(f"{word} {weight:+.2f}" for word, weight in evidence))
    return row


def _csv_row(record: Record) -> list[object]:
    record["alternatives"] = "; ".join([f"{one['topic']} {one['confidence']:.4f}" for one in record["alternatives"]])
    if "evidence" in record:
        record["evidence"] = "; ".join([f"{one['word']} {one['weight']:.2f}" for one in record["evidence"]])
    return list(record.values())
