"""Renaming, merging and removing an archive's topics. Each may be given by its label or its name.

`model` is the one that labels the archive, as for `run`. All but renaming raise ArchiveBusyError during a run.
"""

from phanloai.errors import InputError
from phanloai.nightly.labelling import ModelChoice, chosen_model, label, labeller
from phanloai.nightly.retired_topics import without_retired
from phanloai.store import retired_topics, topics
from phanloai.store.archive import Location, open_archive, transaction, working_on
from phanloai.strings import short, some_of
from phanloai.topics import TopicRegistry


def rename_topic(topic: str, name: str, db: Location = None, model: ModelChoice = None) -> str:
    """Give a topic another name, and return its label, which stays. The former name goes on meaning it."""
    with open_archive(db) as database, transaction(database):
        known = topics.all_topics(database, chosen_model(model, database).registry())
        renamed = _meant(topic, known)
        topics.name_topic(database, renamed, name, known)
    return renamed


def merge_topic(topic: str, into: str, db: Location = None, model: ModelChoice = None) -> str:
    """Give a topic's articles, now and later, to another topic, and return the label of that one."""
    return _retire(topic, into, db, model)


def remove_topic(topic: str, db: Location = None, model: ModelChoice = None) -> str:
    """Give each of a topic's articles to the likeliest other topic, and return the label that was removed."""
    return _retire(topic, None, db, model)


def restore_topic(topic: str, db: Location = None, model: ModelChoice = None) -> str:
    """Undo a merge or a removal, with the topic's corrections, and return its label.

    A model that was adopted in the meantime lacks the topic until the next retraining.
    """
    with working_on(db) as database:
        with transaction(database):
            restored = _meant(topic, topics.retired(database), "merged or removed topic")
            retired_topics.reinstate(database, restored)
        label(database, labeller(model, database))
    return restored


def _retire(topic: str, into: str | None, db: Location, model: ModelChoice) -> str:
    with working_on(db) as database:
        with transaction(database):
            in_use = chosen_model(model, database)
            known = topics.all_topics(database, in_use.registry())
            source, target = _meant(topic, known), None if into is None else _meant(into, known)
            if source not in (topic, topics.retired(database).find(topic) or source):
                raise InputError(f"{short(topic)!r} is already merged into {known.name(source)!r}.")
            if source == target:
                raise InputError(f"{known.name(source)!r} cannot be merged into itself. Choose another topic.")
            topics.keep_name(database, source, known)
            retired_topics.retire(database, source, target)
            without_retired(in_use, database)  # raises where too few topics would be left
        if target is None:
            label(database, labeller(model, database))
    return target or source


def _meant(typed: str, known: TopicRegistry, kind: str = "topic") -> str:
    if found := known.find(typed):
        return found
    choices = f" Choose from: {some_of(list(known))}." if any(known) else ""
    raise InputError(f"The archive has no {kind} {short(typed)!r}.{choices}")
