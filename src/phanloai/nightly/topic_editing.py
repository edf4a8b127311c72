"""Renaming, merging and removing an archive's topics. Each may be given by its label or its name.

`model` is the one in use, as for `retrain`. All but renaming raise ArchiveBusyError during a run.
"""

from phanloai.errors import InputError
from phanloai.nightly.labelling import ModelChoice, chosen_model, label, labeller
from phanloai.nightly.lineage import choice_in_use
from phanloai.nightly.retired_topics import without_retired
from phanloai.store import retired_topics, topics
from phanloai.store.archive import Database, Location, open_archive, transaction, working_on
from phanloai.strings import short, some_of
from phanloai.topics import TopicRegistry


def rename_topic(topic: str, name: str, db: Location = None, model: ModelChoice = None) -> str:
    """Give a topic another name, and return its label, which stays. The former name goes on meaning it."""
    with open_archive(db) as database, transaction(database):
        known = topics.all_topics(database, chosen_model(choice_in_use(database, model), database).registry())
        renamed = _unmerged(database, topic, known)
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
        model = choice_in_use(database, model)
        with transaction(database):
            restored = _meant(topic, topics.retired(database), "merged or removed topic")
            retired_topics.reinstate(database, restored)
        label(database, labeller(model, database))
    return restored


def _retire(topic: str, into: str | None, db: Location, model: ModelChoice) -> str:
    with working_on(db) as database:
        model = choice_in_use(database, model)
        in_use = chosen_model(model, database)
        with transaction(database):
            known = topics.all_topics(database, in_use.registry())
            source, target = _unmerged(database, topic, known), None if into is None else _meant(into, known)
            if source == target:
                raise InputError(
                    f"{known.name(source)!r} cannot be merged into itself. Choose another topic.",
                    vietnamese="Không thể gộp một chủ đề vào chính nó. Hãy chọn chủ đề khác.",
                    on_page="A topic cannot be merged into itself. Choose another.",
                )
            topics.keep_name(database, source, known)
            retired_topics.retire(database, source, target)
            without_retired(in_use, database)  # raises where too few topics would be left
        if target is None:
            label(database, labeller(model, database))
    return target or source


def _unmerged(database: Database, typed: str, known: TopicRegistry) -> str:
    """The typed topic's label. A merged topic is refused, so that its target is not renamed or removed by mistake."""
    found = _meant(typed, known)
    if topics.retired(database).find(typed) and not TopicRegistry(known, known.own_names).find(typed):
        raise InputError(
            f"{short(typed)!r} was merged into {known.name(found)!r}. Name that one, or restore it first.",
            vietnamese=f"Chủ đề này đã được gộp vào “{known.name(found)}”. Hãy khôi phục nó ở trang “Chủ đề” trước.",
            on_page=f"This topic was merged into “{known.name(found, 'en')}”. Restore it under “Topics” first.",
        )
    return found


def _meant(typed: str, known: TopicRegistry, kind: str = "topic") -> str:
    if found := known.find(typed):
        return found
    choices = f" Choose from: {some_of(list(known))}." if any(known) else ""
    raise InputError(
        f"The archive has no {kind} {short(typed)!r}.{choices}",
        vietnamese=f"Danh sách chủ đề đã thay đổi, không còn “{short(typed)}” ở đó. Hãy mở lại trang “Chủ đề”.",
        on_page=f"The topics have changed, and “{short(typed)}” is no longer there. Open “Topics” again.",
    )
