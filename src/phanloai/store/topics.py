"""The archive's topics: a model's, those that users add, and those that feeds give."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache

from phanloai.errors import InputError
from phanloai.limits import OWN_TOPICS, TOPIC_NAME_CHARACTERS
from phanloai.store import models
from phanloai.store.archive import Database, column, transaction
from phanloai.strings import tidy
from phanloai.topics import BUNDLED_TOPICS, TopicRegistry


def own_topics(database: Database) -> dict[str, str]:
    """The label and name of each topic that users added, in that order."""
    return dict(map(tuple, database.execute("SELECT label, name FROM topics ORDER BY rowid")))


def with_own_topics(database: Database, model: TopicRegistry, others: Iterable[str] = ()) -> TopicRegistry:
    """A model's topics, then `others`, then the users' own."""
    return TopicRegistry([*model, *others], model.own_names | own_topics(database))


def all_topics(database: Database, model: TopicRegistry) -> TopicRegistry:
    """Every topic that an article has or may be given."""
    topics = with_own_topics(database, model, column(database, "SELECT topic FROM totals WHERE articles ORDER BY 1"))
    topics.add_all(column(database, "SELECT topic FROM feeds WHERE topic IS NOT NULL"))
    return topics


def feed_labels(database: Database, model: TopicRegistry, spellings: Iterable[str]) -> Mapping[str, str]:
    """The label to store for each topic in a feed list: the model's or the user's, or else a bundled one."""
    topics, bundled = with_own_topics(database, model), TopicRegistry(BUNDLED_TOPICS)
    meant = {spelling: topics.find(spelling) or bundled.find(spelling) or spelling for spelling in spellings}
    labels = topics.add_all(meant.values())
    return {spelling: labels[label] for spelling, label in meant.items()}


def outlet_labels(database: Database) -> Callable[[str, str], str | None]:
    """Gives the label that an outlet's topic has in the model with a fingerprint, or None if the model lacks it.

    A stored topic may be spelt otherwise: the article may be older than the model.
    """
    registries = cache(lambda fingerprint: TopicRegistry(models.topics_of(database, fingerprint)))

    @cache
    def label_of(spelling: str, fingerprint: str) -> str | None:
        label = with_own_topics(database, registries(fingerprint)).find(spelling)
        return label if label in registries(fingerprint) else None

    return label_of


def add_topic(database: Database, typed: str, model: TopicRegistry) -> str:
    """The label of the topic so named, which is added unless the model or the archive has it."""
    name = tidy(typed)
    if not (any(map(str.isalnum, name)) and name.isprintable() and len(name) <= TOPIC_NAME_CHARACTERS):
        raise InputError(f"A topic's name needs a letter or a digit, and at most {TOPIC_NAME_CHARACTERS} characters.")
    with transaction(database):
        topics = all_topics(database, model)
        if label := topics.find(name):
            return label
        if len(own_topics(database)) >= OWN_TOPICS:
            raise InputError(f"There are already {OWN_TOPICS} topics of your own. Remove one first.")
        label = topics.unused_label(name)
        database.execute("INSERT INTO topics VALUES (?, ?)", (label, name))
    return label


def remove_topic(database: Database, label: str) -> None:
    """Only one that no article has."""
    with transaction(database):
        if database.execute("SELECT 1 FROM articles WHERE topic = ? LIMIT 1", (label,)).fetchone():
            raise InputError("Some articles still have this topic. Give them another first.")
        database.execute("DELETE FROM topics WHERE label = ?", (label,))
