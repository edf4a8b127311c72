"""Articles out of the archive: as records, or as a folder per topic."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Literal, NoReturn

from phanloai.atomic import writing
from phanloai.drafts import temporary_folder
from phanloai.errors import InputError, OutputError
from phanloai.file_names import safe_name
from phanloai.output.formats import Field, Record
from phanloai.query import parse_query
from phanloai.store import export as stored
from phanloai.store import models, runs
from phanloai.store.archive import Database, Location, open_archive
from phanloai.store.subjects import find_subject
from phanloai.store.topics import all_topics, with_own_topics
from phanloai.strings import some_of, tidy
from phanloai.topics import TopicRegistry

FIELDS = (
    Field("id", int),
    *map(Field, ("url", "title", "lead", "text", "published", "topic")),
    Field("confidence", float),
    *map(Field, ("feed_topic", "label", "predicted", "model", "outlet", "source", "note")),
    Field("copy_of", int),
    Field("run", int),
    Field("feeds", [str], " ".join),
    Field("subjects", [str], "; ".join),
    Field("also", [str], "; ".join),
    Field("story", int),
)


@dataclass(frozen=True)
class Selection:
    """Which articles. Days are Vietnam's, both included.

    With `outlet_labels`, only articles that an outlet or a correction gave a topic, and `topics` means that topic.
    With `also`, `topics` takes an article for its second topic too. `search` is a query, as in the reading room.
    `per_topic` takes a sample of this many articles of each topic.
    """

    topics: Sequence[str] = ()
    outlets: Sequence[str] = ()
    since: date | None = None
    until: date | None = None
    run: int | Literal["last"] | None = None
    copies: bool = True
    outlet_labels: bool = False
    subjects: Sequence[str] = ()
    also: bool = False
    search: str | None = None
    per_topic: int | None = None

    def __post_init__(self) -> None:
        if self.search is not None:
            parse_query(self.search)
        if self.also and not self.topics:
            raise InputError("--also adds the articles whose second topic is a --topic. Give one.")
        if self.also and self.outlet_labels:
            raise InputError("--also uses the model's topics, and --outlet-labels the outlets'. Leave one out.")


def export(db: Location = None, selection: Selection | None = None) -> Iterator[Record]:
    """The records, in the order of storing. Raises InputError for a name or a run that the archive lacks."""
    selection = selection or Selection()
    with open_archive(db) as database:
        outlets = [outlet for typed in selection.outlets for outlet in _outlets(database, typed)]
        topics = _topics(database, selection) if selection.topics else []
        subjects, run = [find_subject(database, typed) for typed in selection.subjects], _run(database, selection.run)
        return _records(db, replace(selection, topics=topics, subjects=subjects, outlets=outlets, run=run))


def write_folders(folder: Path, db: Location, selection: Selection) -> Counter[str | None]:
    """A text file per article in a folder per topic, as `train` reads them. Counts them; None counts those left out.

    The folder must be new or empty: an earlier export would leave articles under topics that they no longer have.
    The topics appear in it only once all are written, so that a stopped export leaves no part of a corpus.
    """
    records = export(db, selection)
    with open_archive(db) as database:
        label_of = _registry(database, selection)[1]
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if any(not entry.name.startswith(".") for entry in folder.iterdir()):
            raise OutputError(f"{folder} is not empty. Give a new or empty folder.")
        with temporary_folder(folder) as draft:
            counts = _fill(draft, records, label_of, selection.outlet_labels)
            for topic in list(draft.iterdir()):
                topic.rename(folder / topic.name)
    return counts


def _fill(
    folder: Path, records: Iterable[Record], label_of: dict[str, str], outlet_labels: bool
) -> Counter[str | None]:
    counts: Counter[str | None] = Counter()
    folders = TopicRegistry(label_of.values()).folders()
    for record in records:
        topic = _topic_of(record, label_of, outlet_labels)
        counts[topic] += 1
        if topic is None:
            continue
        place = folder / (folders.get(topic) or safe_name(topic))  # a topic may have come since the start
        place.mkdir(exist_ok=True)
        text = "".join(f"{record[part]}\n" for part in ("title", "lead", "text") if record[part])
        (place / f"{record['id']}.txt").write_bytes(text.encode())
    return counts


def _records(db: Location, selection: Selection) -> Iterator[Record]:
    with open_archive(db) as database:
        sample = _sample(database, selection) if selection.per_topic else None
        yield from stored.records(database, **vars(selection), ids=sample)


def _sample(database: Database, selection: Selection) -> list[int]:
    """`per_topic` articles of each topic, the same ones every time. Those without a body are taken last."""
    label_of, ranked = _registry(database, selection)[1], defaultdict(list)
    for record in stored.records(database, **vars(selection)):
        rank = (not record["text"], zlib.crc32(str(record["id"]).encode()), record["id"])
        ranked[_topic_of(record, label_of, selection.outlet_labels)].append(rank)
    return [article for ranks in ranked.values() for *_, article in sorted(ranks)[: selection.per_topic]]


def _topic_of(record: Record, label_of: dict[str, str], outlet_labels: bool) -> str | None:
    spelling = record["label"] if outlet_labels else record["topic"] or record["label"]
    return label_of.get(spelling, spelling)


def _registry(database: Database, selection: Selection) -> tuple[TopicRegistry, dict[str, str]]:
    """The archive's topics, and the label of each spelling that its articles have.

    Outlets' topics are read as `retrain` reads them, whichever model labelled the article.
    """
    model = models.topics_in_use(database)
    topics = with_own_topics(database, model) if selection.outlet_labels else all_topics(database, model)
    return topics, topics.add_all(stored.stored_topics(database, selection.outlet_labels))


def _topics(database: Database, selection: Selection) -> list[str]:
    """Every stored spelling of the topics that were typed. A topic that only a model or a feed has is accepted."""
    topics, label_of = _registry(database, selection)
    topics.add_all(all_topics(database, TopicRegistry(models.topics_of(database))))
    own = {name: label for label, name in topics.own_names.items()}
    labels = [own.get(typed) or topics.find(typed) or _refuse("topic", typed, topics) for typed in selection.topics]
    return labels + [spelling for spelling, label in label_of.items() if label in labels]


def _outlets(database: Database, typed: str) -> list[str]:
    """The stored outlets that were meant. Case is ignored, and `tuoitre` or a host without its port also matches."""
    known, wanted = stored.stored_outlets(database), tidy(typed).casefold().removeprefix("www.")
    meant = [one for one in known if wanted and wanted in (one, one.partition(".")[0], one.rpartition(":")[0])]
    return [typed] if typed in known else meant or _refuse("outlet", typed, known)


def _run(database: Database, run: int | Literal["last"] | None) -> int | None:
    numbers = runs.run_numbers(database)
    if run == "last" and numbers:
        return numbers[-1]
    if run == "last" or run not in (None, *numbers):
        raise InputError(f"The archive has no run {run}. `phanloai status` lists the last ones.")
    return run


def _refuse(noun: str, typed: str, known: Iterable[str]) -> NoReturn:
    raise InputError(f"The archive has no {noun} {typed!r}. It has: {some_of(sorted(known), 40) or 'none yet'}.")
