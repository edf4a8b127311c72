"""Which model a retraining starts from: the one in use, or one of its ancestors."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from phanloai.errors import ModelError
from phanloai.model.model import Model, load
from phanloai.nightly.labelling import ModelChoice, whole_model
from phanloai.store import models, training_examples
from phanloai.store.archive import Database
from phanloai.store.training_examples import Example

Meaning = Callable[[str], str | None]
"""From a stored spelling to the topic that it means today. None for one that was removed."""


class Start(NamedTuple):
    """The model to update, the articles that it has learnt, and those that the model in use has."""

    model: Model
    retained: set[int]
    seen: set[int]


def choice_in_use(database: Database, given: ModelChoice) -> ModelChoice:
    """The given model, or the file that runs are labelling with; None if the adopted model descends from it."""
    fingerprint, path = models.last_labeller(database) or ("", None)
    if given is None and path and not models.file_of(database, fingerprint).exists():
        given = path
    try:
        model, adopted = whole_model(given, database), models.adopted(database)
    except ModelError as error:
        if path and given is path:
            raise ModelError(
                f"The last run's model, {path}, cannot be read. Name one with --model.",
                vietnamese=f"Không đọc được mô hình của lần chạy gần nhất, {path}. Hãy đặt lại tệp, hoặc khởi động"
                " lại máy chủ với tùy chọn --model.",
                on_page=f"The last run's model, {path}, cannot be read. Put it back, or start the server with --model.",
            ) from error
        raise
    return None if adopted and model.fingerprint in models.lineage(database, adopted) else given


def first_topics(database: Database, model: Model) -> Sequence[str]:
    """The topics of the model's oldest ancestor, with which retraining began."""
    return models.topics_of(database, models.lineage(database, model.fingerprint)[-1]) or model.topics


def starting_point(
    database: Database, old: Model, examples: Sequence[Example], meaning: Meaning, filed: Collection[str]
) -> Start:
    """The latest of `old` and its ancestors that has learnt no outdated example, and lacks no restored topic.

    Weights cannot forget one article, so a changed topic is fixed by learning again from before it. `filed` topics
    need no such thing, as they are learnt afresh anyway.
    """
    line = models.lineage(database, old.fingerprint)
    learnt = training_examples.learnt(database, line)
    topic_of = {article: one.topic for one in examples if one.topic not in filed for article in one.articles}
    topics = [{*map(meaning, models.topics_of(database, model))} - {None, *filed} for model in line]
    outdated = [
        place
        for place, model in enumerate(line[:-1])
        if not topics[place] >= topics[place + 1]
        or any(topic_of[article] != meaning(topic) for article, topic in learnt[model].items() if article in topic_of)
    ]
    start, seen = old, set[int]().union(*learnt.values())
    if outdated:
        kept = (place for place in range(outdated[-1] + 1, len(line)) if models.file_of(database, line[place]).exists())
        line = line[next(kept, len(line) - 1) :]
        start = load(models.file_of(database, line[0]))
    return Start(start, set[int]().union(*(learnt[model] for model in line)), seen)


def with_oldest_ancestor(database: Database, model: Model) -> list[Model]:
    """An update forgets a little of a topic that it is not shown, so the oldest kept model knows that topic best."""
    ancestors = (models.file_of(database, name) for name in models.lineage(database, model.fingerprint)[1:])
    return [model, *map(load, [path for path in ancestors if path.exists()][-1:])]
