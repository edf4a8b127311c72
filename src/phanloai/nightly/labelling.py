"""Labelling the archive's articles with a model."""

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from phanloai.store import labels
from phanloai.store.archive import Database, Location, working_on

if TYPE_CHECKING:
    from phanloai.model.model import Model

ModelChoice: TypeAlias = "Model | str | os.PathLike[str] | None"


@dataclass(frozen=True)
class Labelling:
    """How many articles the model with this fingerprint labelled, and for how many it changed the prediction."""

    model: str
    articles: int
    changed: int


def chosen_model(model: ModelChoice) -> "Model":
    """A model, the one in a file, or the bundled one."""
    from phanloai.model.file import load

    if model is None:
        return load()
    return load(model) if isinstance(model, str | os.PathLike) else model


def label(database: Database, model: "Model", run: int | None = None, *, again: bool = False) -> Labelling:
    """Label what is unlabelled, or `again` all that another model labelled. Each batch is committed."""
    labels.register_model(database, model.fingerprint, model.topics)
    articles = changed = 0
    for batch in labels.batches_to_label(database, model.fingerprint if again else None):
        changed += labels.store_predictions(database, model.fingerprint, run, model.classify_articles(batch))
        articles += len(batch)
    return Labelling(model.fingerprint, articles, changed)


def relabel(db: Location = None, model: ModelChoice = None) -> Labelling:
    """Label the whole archive with `model`. Corrections stay. If interrupted, it goes on where it stopped."""
    with working_on(db) as database:
        return label(database, chosen_model(model), again=True)
