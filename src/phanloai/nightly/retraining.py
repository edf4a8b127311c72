"""Updating the model in use from the archive, and going back to an earlier one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from phanloai.errors import InputError, ModelError
from phanloai.model.file import load
from phanloai.model.marks import has_learnt
from phanloai.model.model import Model
from phanloai.nightly import syllabus
from phanloai.nightly.labelling import ModelChoice, chosen_model
from phanloai.store import lessons, models
from phanloai.store.archive import Database, Location, open_archive, transaction, working_on
from phanloai.store.labels import register_model
from phanloai.store.lessons import Story

FEWEST_HELD_OUT = 10


@dataclass(frozen=True)
class Retraining:
    """`old` and `new` are fingerprints, and their accuracies are on the `held_out` articles.

    Where there was nothing to learn, there is no new model and no accuracy. `relearnt` of the `learnt` articles were
    in the old model too: a topic among them had changed, so the update began from an earlier model.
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


def retrain(
    db: Location = None, model: ModelChoice = None, *, since: date | None = None, dry_run: bool = False
) -> Retraining:
    """Learn the corrections and outlets' topics, and adopt the result if it is better on the newest of them.

    Raises InputError where too few articles have a topic, and ArchiveBusyError during a run.
    """
    from phanloai.model.updating import check_updatable, update

    with working_on(db) as database:
        old = _model_to_beat(database, model)
        check_updatable(old)
        database.execute("BEGIN")  # one view of the archive, while people go on correcting it
        stories = lessons.stories(database)
        syllabus.respell(stories, old.topics, lessons.own_topics(database))
        start, seen, retained = _starting_point(database, old, stories)
        _pass_over_learnt(
            database, start, [story for story in stories if story.topic and seen.isdisjoint(story.articles)]
        )
        plan = syllabus.plan(stories, start.topics, seen, retained, since)
        if seen and start is old and not plan.lessons:
            return Retraining(old.fingerprint, plan.waiting, len(plan.held_out))
        _check_enough(plan)
        examples = ((each.full_text, str(each.label)) for each in lessons.read(database, plan.lessons))
        new = update(start, examples) if plan.lessons else start
        before, after = (_accuracy(database, each, plan.held_out) for each in (old, new))
        database.execute("COMMIT")
        if adopted := after > before and not dry_run:
            scores = {"old": old.fingerprint, "held_out": len(plan.held_out)}
            _adopt(database, old, start, new, plan.lessons, scores | {"old_accuracy": before, "new_accuracy": after})
        return Retraining(
            old=old.fingerprint,
            waiting=plan.waiting,
            held_out=len(plan.held_out),
            new=new.fingerprint,
            adopted=adopted,
            learnt=len(plan.lessons),
            corrections=sum(story.corrected is not None for story in plan.lessons),
            relearnt=sum(not seen.isdisjoint(story.articles) for story in plan.lessons),
            new_topics=tuple(topic for topic in new.topics if topic not in old.topics),
            old_accuracy=before,
            new_accuracy=after,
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


def _starting_point(database: Database, old: Model, stories: Sequence[Story]) -> tuple[Model, set[int], set[int]]:
    """The latest model in `old`'s line that holds no outdated lesson; the articles that `old` has learnt; and its own.

    Weights cannot forget one article, so a changed topic is mended by learning again from before it.
    """
    line = models.lineage(database, old.fingerprint)
    learnt = lessons.learnt(database, line)
    labelled = {article: story for story in stories for article in story.articles}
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


def _pass_over_learnt(database: Database, model: Model, stories: Sequence[Story]) -> None:
    """Take the topic from each story that the model learnt elsewhere, as from an export of this archive."""
    for story, is_learnt in zip(stories, has_learnt(model.parameters, lessons.read(database, stories)), strict=True):
        if is_learnt:
            story.topic = None


def _check_enough(plan: syllabus.Syllabus) -> None:
    if len(plan.held_out) < FEWEST_HELD_OUT:
        needed = round(FEWEST_HELD_OUT / syllabus.HELD_OUT_SHARE)
        raise InputError(
            f"Too few articles to retrain: {len(plan.lessons):,} to learn and {len(plan.held_out)} to judge the result"
            f" by, which takes {FEWEST_HELD_OUT}, or about {needed} in all. Correct more articles in `phanloai serve`,"
            " or give the feeds a topic and run again."
        )


def _accuracy(database: Database, model: Model, stories: Sequence[Story]) -> float:
    judged = model.classify_articles(lessons.read(database, stories))
    return sum(prediction.topic == article.label for article, prediction in judged) / len(stories)


def _adopt(
    database: Database, old: Model, start: Model, new: Model, learnt: Sequence[Story], scores: dict[str, object]
) -> None:
    """Files first, so that a crash leaves the old model in use. That is copied too: its own file may be replaced."""
    for model in (old, new):
        if model is new or not models.file_of(database, model.fingerprint).exists():
            model.save(models.file_of(database, model.fingerprint))
    with transaction(database):
        for model in (old, new):
            register_model(database, model.fingerprint, model.topics)
        if new.fingerprint != start.fingerprint:
            models.note_descent(database, new.fingerprint, start.fingerprint, scores)
            lessons.record(database, new.fingerprint, learnt)
        models.adopt(database, new.fingerprint)
