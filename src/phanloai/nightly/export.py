"""Articles out of the archive: as records, JSON Lines, CSV or a folder per topic."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO, Literal

from phanloai.errors import InputError, OutputError
from phanloai.output.jsonl import write_jsonl
from phanloai.output.spreadsheet import write_csv
from phanloai.store.archive import Database, Location, open_archive
from phanloai.topics import topic_name

Record = dict[str, Any]

_LABEL = "coalesce(correction, feed_topic)"
_COLUMNS = {
    **{name: name for name in ("id", "url", "title", "lead", "text", "published", "topic")},
    "confidence": "iif(correction IS NULL, confidence, 1.0)",
    "feed_topic": "feed_topic",
    "label": _LABEL,
    **{name: name for name in ("predicted", "model", "outlet", "source", "note", "copy_of", "run")},
    "feeds": "(SELECT json_group_array(url) FROM article_feeds JOIN feeds ON id = feed WHERE article = articles.id)",
}


@dataclass(frozen=True)
class Selection:
    """Which articles. Days are Vietnam's, both included.

    With `outlet_labels`, only articles that an outlet or a correction gave a topic, and `topics` means that topic.
    """

    topics: Sequence[str] = ()
    outlets: Sequence[str] = ()
    since: date | None = None
    until: date | None = None
    run: int | Literal["last"] | None = None
    copies: bool = True
    outlet_labels: bool = False


def export(db: Location = None, selection: Selection | None = None) -> Iterator[Record]:
    """The records, in the order of storing. Raises InputError for a topic, outlet or run that the archive lacks."""
    with open_archive(db) as database:
        conditions, values = _conditions(database, selection or Selection())
    return _records(db, conditions, values)


def write_records(stream: BinaryIO, records: Iterable[Record], output_format: str = "jsonl") -> None:
    if output_format == "csv":
        write_csv(stream, list(_COLUMNS), ([*{**each, "feeds": " ".join(each["feeds"])}.values()] for each in records))
    else:
        write_jsonl(stream, records)


def write_folders(folder: Path, records: Iterable[Record], outlet_labels: bool = False) -> Counter[str | None]:
    """A text file per article in a folder per topic, as `train` reads them. Counts them; None counts those left out.

    The folder must be new or empty: an earlier export would leave articles under topics that they no longer have.
    The topics appear in it only once all are written, so that a stopped export leaves no part of a corpus.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(not entry.name.startswith(".") for entry in folder.iterdir()):
            raise OutputError(f"{folder} is not empty. Give a new or empty folder.")
        with TemporaryDirectory(".part", ".phanloai-", folder) as draft:
            counts = _fill(Path(draft), records, outlet_labels)
            for topic in list(Path(draft).iterdir()):
                topic.rename(folder / topic.name)
    except OSError as error:
        raise OutputError(
            f"Cannot write {folder}: {error.strerror}. Free some space or choose another place."
        ) from error
    return counts


def _fill(folder: Path, records: Iterable[Record], outlet_labels: bool) -> Counter[str | None]:
    from phanloai.nightly.digest import file_names

    counts: Counter[str | None] = Counter()
    names: dict[str, str] = {}
    for record in records:
        topic = record["label"] if outlet_labels else record["topic"] or record["label"]
        counts[topic] += 1
        if topic is None:
            continue
        if topic not in names:
            names = file_names([*names, topic])
            (folder / names[topic]).mkdir()
        text = "".join(f"{record[part]}\n" for part in ("title", "lead", "text") if record[part])
        (folder / names[topic] / f"{record['id']}.txt").write_bytes(text.encode())
    return counts


def _records(db: Location, conditions: list[str], values: list[object]) -> Iterator[Record]:
    columns = ", ".join(_COLUMNS.values())
    query = f"SELECT {columns} FROM articles JOIN bodies ON article = id WHERE {' AND '.join(conditions)} ORDER BY id"
    with open_archive(db) as database:
        for row in database.execute(query, values):
            record = dict(zip(_COLUMNS, row, strict=True))
            record["feeds"] = json.loads(record["feeds"])
            yield record


def _conditions(database: Database, selection: Selection) -> tuple[list[str], list[object]]:
    topic = _LABEL if selection.outlet_labels else "coalesce(topic, feed_topic)"
    conditions = ["1" if selection.copies else "copy_of IS NULL"]
    values: list[object] = []
    if selection.outlet_labels:
        conditions.append(f"{_LABEL} IS NOT NULL")
    for noun, column, typed in (("topic", topic, selection.topics), ("outlet", "outlet", selection.outlets)):
        if typed:
            known = _known(database, noun, column)
            meant = [value for each in typed for value in _meant(each, known, noun)]
            conditions.append(f"{column} IN ({', '.join('?' * len(meant))})")
            values += meant
    for condition, day in (("day >= ?", selection.since), ("day <= ?", selection.until)):
        if day:
            conditions.append(condition)
            values.append(day.isoformat())
    if selection.run is not None:
        conditions.append("run = ?")
        values.append(_run_number(database, selection.run))
    return conditions, values


def _known(database: Database, noun: str, column: str) -> list[str]:
    """The values in the archive. A topic that a model or a feed has is no mistake, though no article has it yet."""
    query = f"SELECT DISTINCT {column} FROM articles"
    if noun == "topic":
        query += " UNION SELECT value FROM models, json_each(topics) UNION SELECT topic FROM feeds"
    return sorted(row[0] for row in database.execute(query) if row[0])


def _meant(typed: str, known: list[str], noun: str) -> list[str]:
    """In any case, a topic also by its Vietnamese name, and an outlet also by its first word or its host."""
    wanted = unicodedata.normalize("NFC", typed).strip().casefold().removeprefix("www.")
    meant = [typed] if typed in known else [value for value in known if wanted in _spellings(value, noun)]
    if not meant:
        raise InputError(f"The archive has no {noun} {typed!r}. It has: {', '.join(known[:40]) or 'none yet'}.")
    return meant


def _spellings(value: str, noun: str) -> list[str]:
    others = [topic_name(value)] if noun == "topic" else [value.partition(".")[0], value.rpartition(":")[0]]
    return [spelling.casefold() for spelling in (value, *others) if spelling]


def _run_number(database: Database, run: int | str) -> int:
    numbers = [row[0] for row in database.execute("SELECT id FROM runs ORDER BY id")]
    if run == "last" and numbers:
        return numbers[-1]
    if run not in numbers:
        raise InputError(f"The archive has no run {run}. `phanloai status` lists the last ones.")
    return int(run)
