"""Labelling the archive's articles with a model."""

import os
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import TypeAlias

import phanloai
from phanloai.errors import ModelError
from phanloai.messages import cause_in_vietnamese
from phanloai.nightly.digest import digest_folder, last_digest_folder, write_digest
from phanloai.nightly.retired_topics import without_retired
from phanloai.nightly.stories import give_stories
from phanloai.nightly.subject_learning import learn_again
from phanloai.nightly.subject_scoring import apply_saved, scored
from phanloai.progress import Progress, no_progress
from phanloai.sources.article import Article
from phanloai.store import labels, models, subjects, texts
from phanloai.store.archive import Database, Location, transaction, working_on

ModelChoice: TypeAlias = "phanloai.Model | str | os.PathLike[str] | None"


@dataclass(frozen=True)
class Labelling:
    """How many articles the model with this fingerprint labelled, and for how many it changed the prediction."""

    model: str
    articles: int
    changed: int


def chosen_model(model: ModelChoice, database: Database) -> "phanloai.Model":
    """`whole_model`, without the topics that the archive's users have merged or removed."""
    return without_retired(whole_model(model, database), database)


def whole_model(model: ModelChoice, database: Database) -> "phanloai.Model":
    """A model, or the one in a file; else the one that `retrain` adopted for this archive; else the bundled one.

    With None it is cheap to call again, and gives the most recently adopted model.
    """
    if model is not None:
        return phanloai.load(model) if isinstance(model, str | os.PathLike) else model
    if not (adopted := models.adopted(database)):
        return phanloai.load()
    if not (path := models.file_of(database, adopted)).exists():
        raise ModelError(
            f"The model in use, {path}, is gone. Put it back, or type: phanloai retrain --restore bundled",
            vietnamese=f"Không còn tệp của mô hình đang dùng, {path}. Hãy đặt lại tệp, hoặc chạy lệnh: phanloai"
            " retrain --restore bundled",
        )
    return current_model(path)


def current_model(path: Path) -> "phanloai.Model":
    """The model in a file, which is read again only when the file has changed."""
    try:
        status = path.stat()
    except OSError as error:
        raise ModelError(
            f"Cannot read the model {path}: {error.strerror}. Check --model.",
            vietnamese=f"Không đọc được mô hình {path}: {cause_in_vietnamese(error)}. Hãy đặt lại tệp, hoặc khởi"
            " động lại máy chủ với mô hình khác.",
            on_page=f"Cannot read the model {path}: {error.strerror}. Put it back, or start the server with another.",
        ) from error
    return _load_version(path, (status.st_ino, status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=1)
def _load_version(path: Path, version: object) -> "phanloai.Model":
    return phanloai.load(path)


def labeller(model: ModelChoice, database: Database) -> "phanloai.Model":
    """`chosen_model`, and note the path of its file so that `retrain` can start from it."""
    chosen = chosen_model(model, database)
    if isinstance(model, str | os.PathLike):
        models.note_file(database, chosen.fingerprint, chosen.topics, Path(model).absolute())
    return chosen


def label(
    database: Database,
    model: "phanloai.Model",
    run: int | None = None,
    *,
    again: bool = False,
    progress: Progress = no_progress,
) -> Labelling:
    """Label what is unlabelled, or `again` all that another model labelled. Each batch is committed.

    Then the new articles get stories, and the subjects, which are no part of the recorded model, are updated.
    """
    with transaction(database):
        models.register_model(database, model.fingerprint, model.topics)
        subjects.note_model_subjects(database, model.parameters.subjects)
    articles = changed = after = 0
    to_group: list[int] = []

    def read() -> tuple[list[Article], subjects.Scorers]:
        return labels.to_label(database, after, model.fingerprint if again else None), subjects.scorers_in_use(database)

    for _ in progress(count(), "Labelling", texts.batches_up_to(texts.newest_article(database)) if again else None):
        with scored(database, model, read) as (labelled, _):
            changed += labels.store_predictions(database, model.fingerprint, run, labelled)
        if not labelled:
            break
        articles, after = articles + len(labelled), int(labelled[-1][0].id)
        to_group += [] if again else [int(article.id) for article, _ in labelled]
    give_stories(database, to_group)
    learn_again(database)
    apply_saved(database, progress)
    return Labelling(model.fingerprint, articles, changed)


def relabel(
    db: Location = None, model: ModelChoice = None, digest: Location = None, progress: Progress = no_progress
) -> Labelling:
    """Label the whole archive with `model`, and write the digest again, by default where the last run did.

    Corrections and marks stay. If interrupted, it goes on where it stopped.
    """
    with working_on(db) as database:
        chosen = labeller(model, database)
        done = label(database, chosen, again=True, progress=progress)
        write_digest(database, digest_folder(db, digest or last_digest_folder(database, db)), chosen.registry())
        return done
