"""The archive's topics: a model's, those that users add, and those that feeds give."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache

from phanloai.errors import InputError
from phanloai.limits import OWN_TOPICS
from phanloai.store import models
from phanloai.store.archive import Database, column, mapping, transaction
from phanloai.store.retired_topics import reinstate, successors
from phanloai.topics import BUNDLED_TOPICS, TopicRegistry, checked_name


def own_topics(database: Database) -> dict[str, str]:
    """The label and name of each topic that users added or renamed, in that order."""
    query = "SELECT label, name FROM topics WHERE label NOT IN (SELECT label FROM retired_topics) ORDER BY rowid"
    return mapping(database, query)


def retired(database: Database) -> TopicRegistry:
    """The topics that users merged or removed."""
    labels = successors(database)
    names = mapping(database, "SELECT label, name FROM topics JOIN retired_topics USING (label)")
    return TopicRegistry(labels, names, {name: one for name, one in _former_names(database).items() if one in labels})


def with_own_topics(database: Database, model: TopicRegistry, others: Iterable[str] = ()) -> TopicRegistry:
    """A model's topics, then `others`, then the users' own. A merged topic's spellings mean the one that took it."""
    successor_of, gone = successors(database), retired(database)
    labels = [successor_of.get(label, label) for label in (*model, *others, *successor_of)]
    names = {label: name for label, name in model.own_names.items() if label not in gone} | own_topics(database)
    spellings = _former_names(database) | {spelling: label for label in gone for spelling in (label, gone.name(label))}
    aliases = {spelling: meant for spelling, label in spellings.items() if (meant := successor_of.get(label, label))}
    return TopicRegistry(filter(None, labels), names, aliases)


def meaning_in(database: Database, topics: TopicRegistry) -> Callable[[str], str | None]:
    """Gives `topics.add` of a spelling, or None if it means a topic that was removed."""
    gone = retired(database)
    return cache(lambda spelling: None if gone.find(spelling) and not topics.find(spelling) else topics.add(spelling))


def all_topics(database: Database, model: TopicRegistry) -> TopicRegistry:
    """Every topic that an article has or may be given."""
    topics = with_own_topics(database, model, column(database, "SELECT topic FROM totals WHERE articles ORDER BY 1"))
    of_feeds, gone = column(database, "SELECT topic FROM feeds WHERE topic IS NOT NULL"), retired(database)
    topics.add_all(spelling for spelling in of_feeds if not gone.find(spelling))
    return topics


def feed_labels(database: Database, model: TopicRegistry, spellings: Iterable[str]) -> Mapping[str, str]:
    """The label to store for each topic in a feed list: the model's or the user's, or else a bundled one."""
    topics, bundled = with_own_topics(database, model), TopicRegistry(BUNDLED_TOPICS)
    meant = {spelling: topics.find(spelling) or bundled.find(spelling) or spelling for spelling in spellings}
    labels = topics.add_all(meant.values())
    return {spelling: labels[label] for spelling, label in meant.items()}


def define_outlet_label(database: Database) -> None:
    """Add the SQL function `outlet_label(topic, fingerprint)`: that model's label for an outlet's topic, or null.

    The two may be spelt differently, as the article may be older than the model.
    """
    registries = cache(lambda fingerprint: TopicRegistry(models.topics_of(database, fingerprint)))

    @cache
    def label_of(spelling: str, fingerprint: str) -> str | None:
        label = with_own_topics(database, registries(fingerprint)).find(spelling)
        return label if label in registries(fingerprint) else None

    database.create_function("outlet_label", 2, label_of)


def add_topic(database: Database, typed: str, model: TopicRegistry) -> str:
    """The label of the topic so named, which is added unless the model or the archive has it, or had it."""
    name = checked_name(typed)
    with transaction(database):
        topics, gone = all_topics(database, model), retired(database)
        if label := topics.find(name):
            return label
        if label := gone.find(name):
            reinstate(database, label)
            return label
        if len(own_topics(database)) >= OWN_TOPICS:
            raise InputError(
                f"There are already {OWN_TOPICS} topics of your own. Remove one first.",
                vietnamese=f"Bạn đã có {OWN_TOPICS} chủ đề riêng. Hãy xóa bớt một chủ đề trước.",
            )
        label = TopicRegistry([*topics, *gone]).unused_label(name)
        _store_name(database, label, name)
    return label


def name_topic(database: Database, label: str, typed: str, known: TopicRegistry) -> None:
    """Give one of the `known` topics a name that means no other."""
    name = checked_name(typed)
    if (other := known.find(name)) and other != label:
        raise InputError(
            f"{name!r} already means the topic {known.name(other)!r}. Merge the two, or choose another.",
            vietnamese=f"“{name}” đã là chủ đề “{known.name(other)}”. Hãy gộp hai chủ đề, hoặc chọn tên khác.",
            on_page=f"“{name}” already means the topic “{known.name(other, 'en')}”. Merge the two, or choose"
            " another name.",
        )
    database.execute("INSERT OR REPLACE INTO former_names VALUES (?, ?)", (known.name(label), label))
    _store_name(database, label, name)


def keep_name(database: Database, label: str, known: TopicRegistry) -> None:
    """Store a name that only the model may know."""
    if label in known.own_names:
        _store_name(database, label, known.name(label))


def _store_name(database: Database, label: str, name: str) -> None:
    database.execute(
        "INSERT INTO topics VALUES (?, ?) ON CONFLICT (label) DO UPDATE SET name = excluded.name", (label, name)
    )


def _former_names(database: Database) -> dict[str, str]:
    return mapping(database, "SELECT name, label FROM former_names")
