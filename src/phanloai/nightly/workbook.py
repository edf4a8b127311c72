"""An export as a workbook to pass on: the articles, and their counts by topic, subject, outlet and day."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from phanloai.output.formats import Record
from phanloai.output.xlsx import Heading, Link, workbook
from phanloai.sources.tables import COUNTS
from phanloai.store import models
from phanloai.store.archive import Database, Location, open_archive
from phanloai.store.export import time_of
from phanloai.store.subjects import subject_registry
from phanloai.store.topics import all_topics
from phanloai.times import in_vietnam

_ARTICLES = (
    Heading("Date (Vietnam)", 18, "dd/mm/yyyy hh:mm"),
    Heading("Title", 75),
    Heading("Outlet", 18),
    Heading("Topic", 22),
    Heading("Second topic", 22),
    Heading("Subjects", 28),
    Heading("Lead", 70),
    Heading("URL", 30),
    Heading("Confidence", 14, "0%"),
    Heading("Label", 20),
    Heading("ID", 9, "0"),
    Heading("Reprint of", 13, "0"),
    Heading("Text", 70),
)
_COUNTED = (Heading("Topic", 28), Heading("Subject", 28), Heading("Outlet", 28), Heading("Day", 14, "dd/mm/yyyy"))
_NO_TOPIC, _NO_OUTLET = "(no topic)", "(pasted)"


def write_workbook(stream: BinaryIO, db: Location, records: Iterable[Record]) -> None:
    """`records` come from `export` on the same archive. The counts are of those alone."""
    counts: dict[str, dict[Any, Counter[bool]]] = {heading.text: defaultdict(Counter) for heading in _COUNTED}
    with open_archive(db) as database, workbook(stream) as book:
        book.add_table("Articles", _ARTICLES, _rows(database, records, counts))
        for heading in _COUNTED:
            rows = sorted((key, one.total(), one[False]) for key, one in counts[heading.text].items())
            if heading.text != "Day":
                rows.sort(key=lambda row: -row[1])
            header = [heading, *(Heading(text, 19, "#,##0") for text in COUNTS)]
            book.add_table(f"By {heading.text.lower()}", header, rows)


def _rows(
    database: Database, records: Iterable[Record], counts: dict[str, dict[Any, Counter[bool]]]
) -> Iterator[list[object]]:
    """Adds each article to the `counts`, by whether it is a reprint."""
    topics, subjects = all_topics(database, models.topics_in_use(database)), subject_registry(database)

    def topic_name(spelling: str | None) -> str | None:
        return spelling and topics.name(topics.find(spelling) or spelling)

    for record in records:
        stamped = time_of(database, record["id"])
        moment = in_vietnam(stamped).replace(tzinfo=None) if stamped else None
        topic, names = topic_name(record["topic"] or record["feed_topic"]), [*map(subjects.name, record["subjects"])]
        keys: tuple[list[Any], ...] = (
            [topic or _NO_TOPIC],
            names,
            [record["outlet"] or _NO_OUTLET],
            [moment.date()] if moment else [],
        )
        for counted, of_article in zip(counts.values(), keys, strict=True):
            for key in of_article:
                counted[key][record["copy_of"] is not None] += 1
        yield [
            moment,
            Link(record["title"], record["url"] or "") if record["title"] else None,
            record["outlet"],
            topic,
            topic_name(next(iter(record["also"]), None)),
            "; ".join(names),
            *(record[field] for field in ("lead", "url", "confidence", "label", "id", "copy_of", "text")),
        ]
