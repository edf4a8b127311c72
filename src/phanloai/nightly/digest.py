"""The digest: the briefing as one self-contained page, and an Atom feed per topic and per subject."""

import os
import re
import uuid
from collections import defaultdict
from datetime import date
from pathlib import Path
from urllib.parse import quote

import jinja2

from phanloai.atomic import replacing, writing
from phanloai.briefing.content import Language
from phanloai.briefing.page import briefing_html
from phanloai.errors import OutputError
from phanloai.nightly.briefing import read_briefing
from phanloai.output.pages import page_templates
from phanloai.store import digest as stored
from phanloai.store.archive import Database, Location, Row, archive_path
from phanloai.store.editions import articles_of, find_edition
from phanloai.store.subjects import subject_registry
from phanloai.store.topics import with_own_topics
from phanloai.strings import tidy, web_link
from phanloai.times import stamp
from phanloai.topics import BUNDLED_TOPICS, TopicRegistry

INDEX = "index.html"

FEED_ENTRIES = 200
"""An Atom feed holds this many articles, or all of the page's if those are more."""

SUBJECTS_FOLDER = "subjects"
"""Subjects' feeds have their own folder, as a subject may have the same label as a topic."""

_SIGNATURE = re.compile(
    '<meta name="generator" content="phanloai">|<generator>phanloai</generator>'
    "|<footer>Chủ đề do phanloai tự động gán".encode()  # a page of version 0.1
)


def digest_folder(db: Location, digest: Location = None) -> Path:
    """`digest`, else a folder beside the archive and named after it."""
    archive = archive_path(db)
    return Path(digest).expanduser().absolute() if digest else archive.with_name(f"{archive.stem}-digest")


def last_digest_folder(database: Database, db: Location) -> Path:
    """Where the last run wrote the digest."""
    return digest_folder(db, stored.last_folder(database, archive_path(db)))


def write_digest(
    database: Database,
    folder: Path,
    model: TopicRegistry,
    *,
    day: date | None = None,
    language: Language | None = None,
    name: str = INDEX,
) -> Path:
    """Write the digest anew, with the names of the `model`'s topics, and return the path of its page.

    The page is the briefing of `day`, or else the latest. Without a `language` it stays in the one that it has.
    """
    if folder.is_file():
        raise OutputError(
            f"Cannot write the digest: {folder} is a file. Give --digest a folder. The news is stored.",
            vietnamese=f"Kho đã được cập nhật, nhưng không ghi được bản tin vì {folder} là một tệp. Hãy chuyển"
            " tệp đó đi nơi khác.",
            on_page=f"The archive is up to date, but the digest cannot be written: {folder} is a file. Move it away.",
        )
    edition = _latest_entries(database)
    sections: dict[str | None, list[Row]] = defaultdict(list)
    for article in edition:
        sections[article["topic"]].append(article)
    labels = stored.labels_ever_used(database)
    registry, files = with_own_topics(database, model), TopicRegistry(labels).folders()
    topics = [
        {"label": label, "name": registry.name(label), "feed": f"{files[label]}.xml"}
        for label in dict.fromkeys([*(label for label in BUNDLED_TOPICS if label in labels), *labels])
    ]
    for file in (name, *(topic["feed"] for topic in topics)):
        _check_is_ours(folder / file)
    templates = _templates()
    subjects = _write_subject_feeds(database, folder, edition, templates)
    _delete_other_feeds(folder, topics)
    for topic in topics:
        latest = stored.latest_of_topic(database, topic["label"], FEED_ENTRIES)
        _write_feed(folder, templates, "topic", topic, [*latest, *sections.get(topic["label"], ())])
    briefing = read_briefing(database, day, language or _language_of(folder / INDEX), model)
    feeds = ({one["label"]: one["feed"] for one in some} for some in (topics, subjects))
    body = briefing_html(briefing, None, *feeds)
    page = templates.get_template("digest.html")
    _write(folder / name, page, briefing=briefing, body=body, feeds=topics + subjects)
    return folder / name


def renew_subject_feeds(database: Database, db: Location) -> None:
    """Write the subjects' feeds again, in the digest that the last run wrote, if there is one."""
    folder = last_digest_folder(database, db)
    if (folder / INDEX).exists():
        _write_subject_feeds(database, folder, _latest_entries(database), _templates())


def _latest_entries(database: Database) -> list[Row]:
    return stored.entries_of(database, articles_of(database, find_edition(database)))


def _language_of(page: Path) -> Language:
    with writing(page):
        return "en" if page.is_file() and b'<html lang="en">' in page.read_bytes()[:100] else "vi"


def _write_subject_feeds(
    database: Database, digest: Path, edition: list[Row], templates: jinja2.Environment
) -> list[Row]:
    """Gives the subjects, with their feeds as linked from the page."""
    folder, registry = digest / SUBJECTS_FOLDER, subject_registry(database)
    files = registry.folders()
    subjects = [{"label": label, "name": registry.name(label), "feed": f"{files[label]}.xml"} for label in registry]
    for subject in subjects:
        _check_is_ours(folder / subject["feed"])
    _delete_other_feeds(folder, subjects)
    for subject in subjects:
        latest = stored.latest_of_subject(database, subject["label"], FEED_ENTRIES)
        on_the_page = [article for article in edition if subject["label"] in article["subjects"]]
        _write_feed(folder, templates, "subject", subject, [*latest, *on_the_page])
    return [subject | {"feed": f"{SUBJECTS_FOLDER}/{subject['feed']}"} for subject in subjects]


def _delete_other_feeds(folder: Path, categories: list[Row]) -> None:
    """Delete the feeds of the topics or subjects that were merged or removed."""
    with writing(folder):
        for path in set(folder.glob("*.xml")) - {folder / category["feed"] for category in categories}:
            if _is_own_feed(path):
                path.unlink(missing_ok=True)


def _write_feed(folder: Path, templates: jinja2.Environment, kind: str, category: Row, articles: list[Row]) -> None:
    entries = {article["id"]: article for article in articles}.values()
    values = {"kind": kind, "category": category, "entries": entries, "updated": _last_added(articles)}
    _write(folder / category["feed"], templates.get_template("feed.xml"), **values)


def _last_added(articles: list[Row]) -> str:
    return max((article["added"] for article in articles), default=stamp())


def _is_own_feed(path: Path) -> bool:
    """Whether phanloai wrote this file under this name. A user's copy of a feed does not count."""
    content = path.read_bytes() if path.is_file() else b""
    self_link = f'rel="self" href="{quote(os.fsencode(path.name))}"'.encode()
    return self_link in content and bool(_SIGNATURE.search(content))


def _check_is_ours(path: Path) -> None:
    with writing(path):
        if path.is_file() and not _SIGNATURE.search(path.read_bytes()):
            advice = "Move it away, or give --digest another folder. The news is stored"
            raise OutputError(
                f"Cannot write the digest: {path} is a file that phanloai did not write. {advice}.",
                vietnamese=f"Kho đã được cập nhật, nhưng không ghi được bản tin vì {path} không do phanloai tạo ra."
                " Hãy chuyển tệp đó đi nơi khác.",
                on_page=f"The archive is up to date, but the digest cannot be written: {path} is a file that"
                " phanloai did not write. Move it away.",
            )


def _templates() -> jinja2.Environment:
    templates = page_templates(Path(__file__).parent / "templates")
    templates.finalize = lambda value: tidy(value) if type(value) is str else value  # XML forbids control characters
    templates.filters["urn"] = lambda name: uuid.uuid5(uuid.NAMESPACE_URL, name).urn
    templates.filters["relative_link"] = quote
    templates.filters["web_link"] = lambda url: web_link(url) or "#"
    return templates


def _write(path: Path, template: jinja2.Template, **values: object) -> None:
    with replacing(path) as file:
        file.writelines(part.encode() for part in template.generate(values))
