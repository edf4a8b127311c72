"""The digest: one self-contained page of the latest news by topic, and an Atom feed per topic."""

import uuid
import zlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from phanloai.atomic import replacing
from phanloai.errors import OutputError
from phanloai.output.names import safe_name
from phanloai.sources.html_blocks import tidy
from phanloai.store.archive import Database, Location, archive_path, open_archive
from phanloai.times import in_vietnam, stamp
from phanloai.topics import TOPIC_NAMES, topic_name

EDITION_HOURS = 12
"""The page shows the last run that labelled anything, with the runs that ended up to this long before it."""

FEED_ENTRIES = 200
"""An Atom feed holds this many articles, or all of the page's if those are more."""

_EDITION = f"""
    WITH ends AS (SELECT id, julianday(coalesce(finished, 'now')) AS ended FROM runs)
    SELECT min(id) FROM ends
    WHERE ended + {EDITION_HOURS} / 24.0
        >= (SELECT ended FROM ends WHERE id = (SELECT max(labelled_run) FROM articles))"""
_SHOWN = (
    "SELECT id, url, outlet, title, lead, dated, added, topic FROM articles WHERE copy_of IS NULL AND url IS NOT NULL"
)


def digest_folder(db: Location, digest: Location = None) -> Path:
    """`digest`, else a folder beside the archive and named after it."""
    archive = archive_path(db)
    return Path(digest).expanduser().absolute() if digest else archive.with_name(f"{archive.stem}-digest")


def write_digest(db: Location = None, digest: Location = None) -> Path:
    """Write the digest anew, as after a correction, and return the path of its page."""
    with open_archive(db) as database:
        return write_digest_of(database, digest_folder(db, digest))


def write_digest_of(database: Database, folder: Path) -> Path:
    if folder.is_file():
        raise OutputError(f"Cannot write the digest: {folder} is a file. Give --digest a folder. The news is stored.")
    (first_run,) = database.execute(_EDITION).fetchone()
    sections: dict[str | None, list[dict[str, Any]]] = defaultdict(list)
    for article in _articles(database, "labelled_run >= ? ORDER BY +dated DESC, id DESC", first_run):
        sections[article["topic"]].append(article)
    names = dict(map(tuple, database.execute("SELECT label, name FROM topics")))
    files = file_names(row[0] for row in database.execute("SELECT DISTINCT topic FROM daily_counts ORDER BY 1"))
    topics = [
        {"label": label, "name": names.get(label) or topic_name(label), "feed": f"{files[label]}.xml"}
        for label in [*(label for label in TOPIC_NAMES if label in files), *sorted(files.keys() - TOPIC_NAMES)]
    ]
    templates = _templates()
    for topic in topics:
        label = topic["label"]
        latest = _articles(database, f"topic = ? ORDER BY dated DESC LIMIT {FEED_ENTRIES}", label)
        entries = {article["id"]: article for article in (*latest, *sections.get(label, ()))}.values()
        updated = max((article["added"] for article in entries), default=stamp())
        _write(
            folder / topic["feed"], templates.get_template("topic.xml"), topic=topic, entries=entries, updated=updated
        )
    shown = [{**topic, "articles": sections[topic["label"]]} for topic in topics if topic["label"] in sections]
    if None in sections:
        shown.append({"name": "Chưa phân loại", "articles": sections[None]})
    updated = max((article["added"] for section in sections.values() for article in section), default=stamp())
    _write(folder / "index.html", templates.get_template("digest.html"), sections=shown, topics=topics, updated=updated)
    return folder / "index.html"


def file_names(labels: Iterable[str]) -> dict[str, str]:
    """A distinct file name for each label, also where the file system ignores case."""
    names: dict[str, str] = {}
    taken = set()
    for label in labels:
        name = safe_name(label)
        if name != label or name.casefold() in taken:
            name += f"-{zlib.crc32(label.encode()):08x}"
        names[label] = name
        taken.add(name.casefold())
    return names


def _articles(database: Database, condition: str, value: object) -> list[dict[str, Any]]:
    copies = "SELECT outlet, min(url) AS url FROM articles WHERE copy_of = ? GROUP BY outlet"
    return [
        {**row, "copies": database.execute(copies, (row["id"],)).fetchall()}
        for row in database.execute(f"{_SHOWN} AND {condition}", (value,)).fetchall()
    ]


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: tidy(value) if isinstance(value, str) else value,  # XML forbids control characters
    )
    templates.filters["local"] = lambda stamped, pattern: in_vietnam(stamped).strftime(pattern)
    templates.filters["urn"] = lambda name: uuid.uuid5(uuid.NAMESPACE_URL, name).urn
    templates.filters["relative_link"] = quote
    templates.filters["web_link"] = lambda url: url if url.startswith(("http://", "https://")) else "#"
    return templates


def _write(path: Path, template: jinja2.Template, **values: object) -> None:
    with replacing(path) as file:
        file.writelines(part.encode() for part in template.generate(values))
