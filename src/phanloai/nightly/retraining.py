"""Updating the model in use from the archive, and going back to an earlier one."""

from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from phanloai.errors import InputError
from phanloai.model.model import Model, load
from phanloai.model.updating import check_updatable
from phanloai.nightly.adoption import OwnTopic
from phanloai.nightly.candidate import Candidate, Material
from phanloai.nightly.labelling import ModelChoice, whole_model
from phanloai.nightly.lineage import choice_in_use
from phanloai.store import models, training_examples
from phanloai.store.archive import Database, Location, open_archive, snapshot, transaction, working_on


@dataclass(frozen=True)
class Retraining:
    """`old` and `new` are fingerprints, and their accuracies are on the `held_out` articles.

    Where there was nothing to learn, there is no new model and no accuracy. `relearnt` of the `learnt` articles were
    in the old model too: a topic among them had changed, so the update began from an earlier model. `set_aside` counts,
    for each topic that an outlet does not supply, the articles that were not learnt because they may belong to it.
    `own_topics` is by label. `refusal` says why no model was adopted; in a dry run, why none would be.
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
    own_topics: dict[str, OwnTopic] = field(default_factory=dict)
    refusal: str | None = None


def retrain(
    db: Location = None, model: ModelChoice = None, *, since: date | None = None, dry_run: bool = False
) -> Retraining:
    """Learn the corrections and outlets' topics, and adopt the result if it gains something and loses no topic.

    Raises InputError where too few articles have a topic, and ArchiveBusyError during a run.
    """
    with working_on(db) as database:
        old = whole_model(choice_in_use(database, model), database)
        check_updatable(old)
        with snapshot(database):  # people go on correcting
            material = Material(database, old, since)
            new = material.learn()
        done = Retraining(old.fingerprint, material.waiting, len(material.held_out), set_aside=material.set_aside)
        if new is None:
            return replace(done, refusal="Nothing new to learn.")
        learnt, (before, after) = new.training + new.filed, new.held_out.accuracies()
        done = replace(
            done,
            held_out=new.held_out.articles,
            new=new.model.fingerprint,
            adopted=not (new.refusal or dry_run),
            learnt=len(learnt),
            corrections=sum(example.corrected is not None for example in learnt),
            relearnt=sum(not material.seen.isdisjoint(example.articles) for example in new.training),
            new_topics=tuple(topic for topic in new.model.topics if topic not in material.in_use.topics),
            old_accuracy=before,
            new_accuracy=after,
            own_topics=new.own_topics,
            refusal=new.refusal,
        )
        if done.adopted:
            _adopt(database, old, new, done)
        return done


def kept_models(db: Location = None) -> list[dict[str, Any]]:
    """Newest first: each model's `fingerprint`, `in_use`, `added`, `parent`, `topics`, `scores` and `path`."""
    with open_archive(db) as database:
        in_use = models.adopted(database) or load().fingerprint
        return [{**row, "in_use": row["fingerprint"] == in_use} for row in models.kept(database)]


def restore(name: str, db: Location = None) -> str:
    """Put a model back in use, and return its fingerprint. `name` is a prefix of one, "previous" or "bundled"."""
    name = name.strip().lower()
    with working_on(db) as database:
        if name == "bundled":
            models.adopt(database, None)
            return load().fingerprint
        kept = {row["fingerprint"]: row["scores"] or {} for row in models.kept(database)}
        opening = kept.get(models.adopted(database), {}).get("old") if name == "previous" else name
        meant = [fingerprint for fingerprint in kept if opening and fingerprint.startswith(opening)]
        if len(meant) != 1:
            raise InputError(f"No single kept model matches {name!r}. `phanloai retrain --list` shows them.")
        load(models.file_of(database, meant[0]))  # a damaged file must not stop tonight's run
        models.adopt(database, meant[0])
        return meant[0]


def _adopt(database: Database, old: Model, candidate: Candidate, done: Retraining) -> None:
    """Files first, so that a crash leaves the old model in use. That is copied too: its own file may be replaced."""
    new, parent = candidate.model, candidate.parent
    scores = {name: getattr(done, name) for name in ("old", "held_out", "old_accuracy", "new_accuracy")}
    for model in (old, new):
        if model is new or not models.file_of(database, model.fingerprint).exists():
            model.save(models.file_of(database, model.fingerprint))
    with transaction(database):
        for model in (old, new):
            models.register_model(database, model.fingerprint, model.topics)
        if new.fingerprint != parent.fingerprint:
            models.note_descent(database, new.fingerprint, parent.fingerprint, scores)
            training_examples.record(database, new.fingerprint, candidate.training)
        models.adopt(database, new.fingerprint)
