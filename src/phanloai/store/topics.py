"""The topics that people add beside a model's."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import count

from phanloai.errors import InputError
from phanloai.limits import OWN_TOPICS, TOPIC_NAME_CHARACTERS
from phanloai.store.archive import Database, transaction
from phanloai.text.spelling import bare


def own_topics(database: Database) -> dict[str, str]:
    """Each label and its name, in the order of adding."""
    return dict(map(tuple, database.execute("SELECT label, name FROM topics ORDER BY rowid")))


def labels_in_use(database: Database) -> list[str]:
    """Those that articles have, and those that feeds give them."""
    query = "SELECT topic FROM totals WHERE articles UNION SELECT topic FROM feeds WHERE topic IS NOT NULL"
    return [row[0] for row in database.execute(query)]


def add_topic(database: Database, typed: str, others: Mapping[str, str]) -> str:
    """The label of the topic so named, which is added unless it is already here or among `others`, label → name."""
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if not (any(map(str.isalnum, name)) and name.isprintable() and len(name) <= TOPIC_NAME_CHARACTERS):
        raise InputError(f"A topic's name needs a letter or a digit, and at most {TOPIC_NAME_CHARACTERS} characters.")
    slug = "-".join(re.findall("[a-z0-9]+", bare(name).lower())) or "chu-de"
    with transaction(database):
        own = own_topics(database)
        known = {**others, **own}
        for label, its_name in known.items():
            if name.casefold() in (label.casefold(), its_name.casefold()) or (name.isascii() and slug == label):
                return label
        if len(own) >= OWN_TOPICS:
            raise InputError(f"There are already {OWN_TOPICS} topics of your own. Remove one first.")
        spellings = (slug if number == 1 else f"{slug}-{number}" for number in count(1))
        label = next(spelling for spelling in spellings if spelling not in known)
        database.execute("INSERT INTO topics VALUES (?, ?)", (label, name))
    return label


def remove_topic(database: Database, label: str) -> None:
    """Only one that no article has."""
    with transaction(database):
        if database.execute("SELECT 1 FROM articles WHERE topic = ? LIMIT 1", (label,)).fetchone():
            raise InputError("Some articles still have this topic. Give them another first.")
        database.execute("DELETE FROM topics WHERE label = ?", (label,))
