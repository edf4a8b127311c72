"""Finding the archive's subjects in its articles.

None of this takes the archive's lock. A batch is scored outside a transaction, and stored only if its texts and the
scorers are still the same. So a subject may be saved, merged or removed while a run is labelling.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import count, takewhile

from msgspec.structs import replace

import phanloai
from phanloai.model.prediction import Prediction
from phanloai.progress import Progress, no_progress
from phanloai.sources.article import Article
from phanloai.store import subjects, texts
from phanloai.store.archive import Database, transaction
from phanloai.store.article_subjects import store_subjects
from phanloai.store.subjects import Changes, Scorers

Labelled = list[tuple[Article, Prediction]]


def predict(model: "phanloai.Model", scorers: Scorers, articles: Sequence[Article]) -> Labelled:
    """The model's topics, with the subjects of the `scorers` in place of its own."""
    combined, labels = _with_scorers(model, scorers)
    return [
        (article, found._replace(subjects=tuple(labels[int(place)] for place in found.subjects)))
        for article, found in combined.classify_articles(articles)
    ]


@contextmanager
def scored(
    database: Database, model: "phanloai.Model", read: Callable[[], tuple[list[Article], Scorers]]
) -> Iterator[tuple[Labelled, Scorers]]:
    """Score what `read` gives, then open a transaction for storing it. If it has changed meanwhile, score again."""
    while True:
        articles, scorers = before = read()
        labelled = predict(model, scorers, articles)
        with transaction(database):
            if read() == before:
                yield labelled, scorers
                return


def apply_saved(database: Database, progress: Progress = no_progress) -> None:
    """Apply each subject that has changed to the stored articles, the latest first. Each batch is committed."""
    batches = takewhile(lambda _: subjects.last_unscored(database), count())
    for _ in progress(batches, "Applying subjects", texts.batches_up_to(subjects.last_unscored(database))):
        with scored(database, phanloai.load(), partial(_unscored, database)) as (labelled, scorers):
            _store(database, labelled, scorers)
            subjects.note_scored(database, int(labelled[-1][0].id) if labelled else 1)


def score_articles(database: Database, numbers: Sequence[int]) -> None:
    """Find the subjects of a few articles, at once. The caller holds a transaction."""
    scorers = subjects.scorers_in_use(database)
    _store(database, predict(phanloai.load(), scorers, texts.articles_numbered(database, numbers)), scorers)


def with_users_subjects(model: "phanloai.Model", database: Database) -> "phanloai.Model":
    """The model with the users' subjects first, then its own as users renamed or removed them. For showing names."""
    changes = subjects.users_changes(database)
    return _with_changes(model, changes) if changes else model


def _unscored(database: Database) -> tuple[list[Article], Scorers]:
    articles = texts.articles_up_to(database, subjects.last_unscored(database))
    return articles, subjects.scorers_in_use(database, int(articles[-1].id)) if articles else ()


def _store(database: Database, labelled: Labelled, scorers: Scorers) -> None:
    store_subjects(database, {int(article.id): found.subjects for article, found in labelled}, dict(scorers))


@lru_cache(maxsize=1)
def _with_changes(model: "phanloai.Model", changes: Changes) -> "phanloai.Model":
    names = {label: None if own else name for label, name, own in changes}
    named = [(name, one) for _, name, own in changes for one in subjects.decode_scorers(own)]
    named += [(names.get(one.label, one.name), one) for one in model.parameters.subjects]
    return model.with_subjects(
        replace(one, label=str(place), name=name) for place, (name, one) in enumerate(named) if name
    )


@lru_cache(maxsize=2)
def _with_scorers(model: "phanloai.Model", scorers: Scorers) -> tuple["phanloai.Model", list[str]]:
    """A merged subject has several scorers, so the model knows each by its place in the list of labels."""
    pairs = [(label, one) for label, stored in scorers for one in subjects.decode_scorers(stored)]
    numbered = [replace(one, label=str(place)) for place, (_, one) in enumerate(pairs)]
    return model.with_subjects(numbered) if numbered or model.subjects else model, [label for label, _ in pairs]
