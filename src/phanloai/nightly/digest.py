"""The digest: one self-contained page of the latest news by topic, and an Atom feed per topic."""

import re
import uuid
from collections import defaultdict
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from phanloai.atomic import replacing, writing
from phanloai.errors import OutputError
from phanloai.output.pages import page_templates
from phanloai.store import digest as stored
from phanloai.store.archive import Database, Location, archive_path
from phanloai.store.topics import with_own_topics
from phanloai.strings import tidy
from phanloai.times import local_time, stamp
from phanloai.topics import BUNDLED_TOPICS, TopicRegistry

EDITION_HOURS = 12
"""The page shows the last run that labelled anything, with the runs that ended up to this long before it."""

FEED_ENTRIES = 200
"""An Atom feed holds this many articles, or all of the page's if those are more."""

_SIGNATURE = re.compile(
    '<meta name="generator" content="phanloai">|<generator>phanloai</generator>'
    "|<footer>Chủ đề do phanloai tự động gán".encode()  # a page of version 0.1
)


def digest_folder(db: Location, digest: Location = None) -> Path:
    """`digest`, else a folder beside the archive and named after it."""
    archive = archive_path(db)
    return Path(digest).expanduser().absolute() if digest else archive.with_name(f"{archive.stem}-digest")


def write_digest(database: Database, folder: Path, model: TopicRegistry) -> Path:
    """Write the digest anew, with the names of the `model`'s topics, and return the path of its page."""
    if folder.is_file():
        raise OutputError(f"Cannot write the digest: {folder} is a file. Give --digest a folder. The news is stored.")
    sections: dict[str | None, list[dict[str, Any]]] = defaultdict(list)
    for article in stored.latest_edition(database, EDITION_HOURS):
        sections[article["topic"]].append(article)
    labels = stored.labels_ever_used(database)
    registry, files = with_own_topics(database, model), TopicRegistry(labels).folders()
    topics = [
        {"label": label, "name": registry.name(label), "feed": f"{files[label]}.xml"}
        for label in dict.fromkeys([*(label for label in BUNDLED_TOPICS if label in labels), *labels])
    ]
    for name in ("index.html", *(topic["feed"] for topic in topics)):
        _check_is_ours(folder / name)
    templates = _templates()
    for topic in topics:
        label = topic["label"]
        latest = stored.latest_of_topic(database, label, FEED_ENTRIES)
        entries = {article["id"]: article for article in (*latest, *sections.get(label, ()))}.values()
        updated = max((article["added"] for article in entries), default=stamp())
        _write(
            folder / topic["feed"], templates.get_template("topic.xml"), topic=topic, entries=entries, updated=updated
        )
    shown = [{**topic, "articles": sections[topic["label"]]} for topic in topics if topic["label"] in sections]
    if None in sections:
        shown.append({"name": "Chưa phân loại", "feed": "", "articles": sections[None]})
    updated = max((article["added"] for section in sections.values() for article in section), default=stamp())
    _write(folder / "index.html", templates.get_template("digest.html"), sections=shown, topics=topics, updated=updated)
    return folder / "index.html"


def _check_is_ours(path: Path) -> None:
    with writing(path):
        if path.is_file() and not _SIGNATURE.search(path.read_bytes()):
            advice = "Move it away, or give --digest another folder. The news is stored"
            raise OutputError(f"Cannot write the digest: {path} is a file that phanloai did not write. {advice}.")


def _templates() -> jinja2.Environment:
    templates = page_templates(Path(__file__).parent / "templates")
    templates.finalize = lambda value: tidy(value) if type(value) is str else value  # XML forbids control characters
    templates.filters["local"] = local_time
    templates.filters["urn"] = lambda name: uuid.uuid5(uuid.NAMESPACE_URL, name).urn
    templates.filters["relative_link"] = quote
    templates.filters["web_link"] = lambda url: url if url.startswith(("http://", "https://")) else "#"
    return templates


def _write(path: Path, template: jinja2.Template, **values: object) -> None:
    with replacing(path) as file:
        file.writelines(part.encode() for part in template.generate(values))
