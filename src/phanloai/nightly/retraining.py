"""Updating the model in use from the archive, and going back to an earlier one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from phanloai.errors import InputError, ModelError
from phanloai.model.model import Model, load
from phanloai.model.training_hashes import has_learnt
from phanloai.model.updating import check_updatable, update
from phanloai.nightly.labelling import ModelChoice, chosen_model
from phanloai.nightly.split import HELD_OUT_SHARE, Split, split_examples
from phanloai.nightly.unsupplied_topics import set_aside
from phanloai.store import models, training_examples
from phanloai.store.archive import Database, Location, open_archive, snapshot, transaction, working_on
from phanloai.store.topics import with_own_topics
from phanloai.store.training_examples import Example, as_articles
from phanloai.topics import TopicRegistry

FEWEST_HELD_OUT = 10


@dataclass(frozen=True)
class Retraining:
    """`old` and `new` are fingerprints, and their accuracies are on the `held_out` articles.

    Where there was nothing to learn, there is no new model and no accuracy. `relearnt` of the `learnt` articles were
    in the old model too: a topic among them had changed, so the update began from an earlier model. `set_aside` counts,
    for each topic that no feed supplies, the articles that were not learnt because they may belong to it.
    """

    old: str
    waiting: dict[str, int]
    held_out: int
    new: str | None = None
    adopted: bool = False
    learnt: int = 0
    corrections: int = 0
    relearnt: int = 0
    new_topics: tuple[str, ...] = ()
    old_accuracy: float | None = None
    new_accuracy: float | None = None
    set_aside: dict[str, int] = field(default_factory=dict)


def retrain(
    db: Location = None, model: ModelChoice = None, *, since: date | None = None, dry_run: bool = False
) -> Retraining:
    """Learn the corrections and outlets' topics, and adopt the result if it is better on the newest of them.

    Raises InputError where too few articles have a topic, and ArchiveBusyError during a run.
    """
    with working_on(db) as database:
        old = _model_to_beat(database, model)
        check_updatable(old)
        with snapshot(database):  # people go on correcting
            examples, topics = training_examples.read_examples(database), with_own_topics(database, old.registry())
            _spell_alike(examples, topics)
            start, seen, retained = _starting_point(database, old, examples)
            _skip_learnt(database, start, [one for one in examples if one.topic and seen.isdisjoint(one.articles)])
            split = split_examples(examples, start.topics, seen, retained, since)
            safe, doubted = set_aside(database, split.training, _with_oldest_ancestor(database, start))
            split = replace(split, training=safe)
            if seen and start is old and not split.training:
                return Retraining(old.fingerprint, split.waiting, len(split.held_out), set_aside=doubted)
            _check_enough(split)
            pairs = ((each.full_text, str(each.label)) for each in as_articles(database, split.training))
            new = update(start, pairs, topics=topics) if split.training else start
            before, after = (_accuracy(database, each, split.held_out) for each in (old, new))
        if adopted := after > before and not dry_run:
            scores = {"old": old.fingerprint, "held_out": len(split.held_out)}
            _adopt(database, old, start, new, split.training, scores | {"old_accuracy": before, "new_accuracy": after})
        return Retraining(
            old=old.fingerprint,
            waiting=split.waiting,
            held_out=len(split.held_out),
            new=new.fingerprint,
            adopted=adopted,
            learnt=len(split.training),
            corrections=sum(example.corrected is not None for example in split.training),
            relearnt=sum(not seen.isdisjoint(example.articles) for example in split.training),
            new_topics=tuple(topic for topic in new.topics if topic not in old.topics),
            old_accuracy=before,
            new_accuracy=after,
            set_aside=doubted,
        )


def kept_models(db: Location = None) -> list[dict[str, Any]]:
    """Newest first: each model's `fingerprint`, `in_use`, `added`, `parent`, `topics`, `scores` and `path`."""
    with open_archive(db) as database:
        in_use = models.adopted(database) or load().fingerprint
        return [{**row, "in_use": row["fingerprint"] == in_use} for row in models.kept(database)]


def restore(name: str, db: Location = None) -> str:
    """Put a model back in use, and return its fingerprint. `name` starts one, or is "previous" or "bundled"."""
    name = name.strip().lower()
    with working_on(db) as database:
        if name == "bundled":
            models.adopt(database, None)
            return load().fingerprint
        kept = {row["fingerprint"]: row["scores"] or {} for row in models.kept(database)}
        opening = kept.get(models.adopted(database), {}).get("old") if name == "previous" else name
        meant = [fingerprint for fingerprint in kept if opening and fingerprint.startswith(opening)]
        if len(meant) != 1:
            raise InputError(f"No single kept model answers to {name!r}. `phanloai retrain --list` shows them.")
        load(models.file_of(database, meant[0]))  # a damaged file must not stop tonight's run
        models.adopt(database, meant[0])
        return meant[0]


def _model_to_beat(database: Database, given: ModelChoice) -> Model:
    """The given model, or the file that runs are labelling with, unless the model in use descends from it."""
    fingerprint, path = models.last_labeller(database) or ("", None)
    if given is None and path and not models.file_of(database, fingerprint).exists():
        try:
            given = load(path)
        except ModelError as error:
            raise ModelError(f"The last run's model, {path}, cannot be read. Name one with --model.") from error
    model, adopted = chosen_model(given, database), models.adopted(database)
    return chosen_model(None, database) if adopted and model.fingerprint in models.lineage(database, adopted) else model


def _spell_alike(examples: Sequence[Example], topics: TopicRegistry) -> None:
    """Give each example's topic as the model, or else the users, or else the oldest example spells it."""
    for example in examples:
        example.topic = example.topic and topics.add(example.topic)


def _starting_point(database: Database, old: Model, examples: Sequence[Example]) -> tuple[Model, set[int], set[int]]:
    """The latest model in `old`'s line that holds no outdated example; the articles that `old` has learnt; and its own.

    Weights cannot forget one article, so a changed topic is fixed by learning again from before it.
    """
    line = models.lineage(database, old.fingerprint)
    learnt = training_examples.learnt(database, line)
    labelled = {article: example for example in examples for article in example.articles}
    outdated = [
        place
        for place, model in enumerate(line[:-1])
        if any(labelled[article].topic != topic for article, topic in learnt[model].items() if article in labelled)
    ]
    start, seen = old, set[int]().union(*learnt.values())
    if outdated:
        kept = (place for place in range(outdated[-1] + 1, len(line)) if models.file_of(database, line[place]).exists())
        line = line[next(kept, len(line) - 1) :]
        start = load(models.file_of(database, line[0]))
    return start, seen, set[int]().union(*(learnt[model] for model in line))


def _with_oldest_ancestor(database: Database, model: Model) -> list[Model]:
    """An update forgets a little of a topic that it is not shown, so the oldest kept model knows that topic best."""
    ancestors = (models.file_of(database, name) for name in models.lineage(database, model.fingerprint)[1:])
    return [model, *map(load, [path for path in ancestors if path.exists()][-1:])]


def _skip_learnt(database: Database, model: Model, examples: Sequence[Example]) -> None:
    """Take the topic from each example that the model learnt elsewhere, as from an export of this archive."""
    for example, is_learnt in zip(examples, has_learnt(model.parameters, as_articles(database, examples)), strict=True):
        if is_learnt:
            example.topic = None


def _check_enough(split: Split) -> None:
    if len(split.held_out) < FEWEST_HELD_OUT:
        needed = round(FEWEST_HELD_OUT / HELD_OUT_SHARE)
        raise InputError(
            f"Too few articles to retrain: {len(split.training):,} to learn and {len(split.held_out)} to test on,"
            f" which takes {FEWEST_HELD_OUT}, or about {needed} in all. Correct more articles in `phanloai serve`,"
            " or give the feeds a topic and run again."
        )


def _accuracy(database: Database, model: Model, examples: Sequence[Example]) -> float:
    results = model.classify_articles(as_articles(database, examples))
    return sum(prediction.topic == article.label for article, prediction in results) / len(examples)


def _adopt(
    database: Database, old: Model, start: Model, new: Model, learnt: Sequence[Example], scores: dict[str, object]
) -> None:
    """Files first, so that a crash leaves the old model in use. That is copied too: its own file may be replaced."""
    for model in (old, new):
        if model is new or not models.file_of(database, model.fingerprint).exists():
            model.save(models.file_of(database, model.fingerprint))
    with transaction(database):
        for model in (old, new):
            models.register_model(database, model.fingerprint, model.topics)
        if new.fingerprint != start.fingerprint:
            models.note_descent(database, new.fingerprint, start.fingerprint, scores)
            training_examples.record(database, new.fingerprint, learnt)
        models.adopt(database, new.fingerprint)
