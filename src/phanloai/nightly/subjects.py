"""The subjects that an archive follows. All of this works during a run. The next run completes what is interrupted."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from phanloai.definitions.file import labelled_among, read_definitions
from phanloai.definitions.findings import Finding
from phanloai.errors import InputError
from phanloai.nightly.subject_learning import Draft, Preview, examples_by_text, forget_pool, preview
from phanloai.nightly.subject_scoring import apply_saved, score_articles
from phanloai.progress import Progress, no_progress
from phanloai.store import marks, subjects, texts
from phanloai.store.archive import Database, Location, open_archive, transaction
from phanloai.store.subjects import StoredSubject
from phanloai.topics import checked_name


class Added(NamedTuple):
    """What each subject found among all the archive's `articles`, without reprints."""

    findings: list[Finding]
    articles: int


def add_subjects(path: str | os.PathLike[str], db: Location = None, progress: Progress = no_progress) -> Added:
    """Learn the subjects in a definitions file, and apply them. One that exists is replaced, and keeps its marks."""
    definitions = read_definitions(path)
    if definitions.topics:
        raise InputError(
            f"{path} defines topics, which belong to a model. To follow them beside the present topics, write"
            " [[subject]] for [[topic]]. To sort articles into them, use `phanloai train --definitions`."
        )
    with open_archive(db, create=True) as database:
        meant = labelled_among(subjects.subject_registry(database), definitions.subjects)
        previews = save_subjects(database, list(map(Draft, meant)))
        apply_subjects(db, progress)
        counts = {label: one.articles for label, one in subjects.all_subjects(database).items()}
        findings = [replace(one.finding(database), articles=counts.get(one.subject.label, 0)) for one in previews]
        return Added(findings, texts.count_originals(database))


def list_subjects(db: Location = None) -> list[StoredSubject]:
    """The users' own, then the model's."""
    with open_archive(db) as database:
        return list(subjects.all_subjects(database).values())


def rename_subject(name: str, new_name: str, db: Location = None) -> StoredSubject:
    """Its label stays, and so the address of its feed."""
    new_name = checked_name(new_name)
    with open_archive(db) as database, transaction(database):
        label = subjects.find_subject(database, name)
        _check_name_is_free(database, new_name, label)
        subjects.rename(database, label, new_name)
        return subjects.all_subjects(database)[label]


def merge_subjects(name: str, into: str, db: Location = None) -> StoredSubject:
    """From now on `into` takes every article that either would. Gives it as it is afterwards."""
    with open_archive(db) as database, transaction(database):
        label, kept = (subjects.find_subject(database, one) for one in (name, into))
        if label == kept:
            raise InputError(
                f"{name!r} and {into!r} are the same subject. Name two different ones.",
                vietnamese="Không thể gộp một đề tài vào chính nó. Hãy chọn đề tài khác.",
            )
        subjects.merge(database, label, kept)
        return subjects.all_subjects(database)[kept]


def remove_subject(name: str, db: Location = None) -> StoredSubject:
    """Remove a subject and its marks, and return it as it was. The articles stay."""
    with open_archive(db) as database, transaction(database):
        removed = subjects.all_subjects(database)[subjects.find_subject(database, name)]
        subjects.remove(database, removed.label)
        return removed


def apply_subjects(db: Location = None, progress: Progress = no_progress) -> None:
    """Bring the stored articles and the digest's feeds up to date with the subjects, as every run does."""
    from phanloai.nightly.digest import renew_subject_feeds  # numba is slow to import

    with open_archive(db) as database:
        apply_saved(database, progress)
        renew_subject_feeds(database, db)


def save_subjects(database: Database, drafts: Sequence[Draft]) -> list[Preview]:
    """Learn and store them, all or none. Later runs use them, and `apply_subjects` gives them the stored articles."""
    previews = preview(database, drafts)
    forget_pool()
    with transaction(database):
        for (definition, new_marks), learnt in zip(drafts, previews, strict=True):
            _check_name_is_free(database, definition.name, definition.label)
            subjects.define(
                database, learnt.subject, definition.words, definition.phrases, examples_by_text(definition)
            )
            subjects.set_scorer(database, learnt.subject, learnt.learn_again_at)
            for article, has in new_marks.items():
                mark_article(database, definition.label, article, has)
    return previews


def mark_article(database: Database, label: str, article: int, has: bool | None) -> None:
    """Say whether an article has a subject; None leaves that to the score. The caller holds a transaction."""
    group = marks.mark(database, label, article, has)
    if has is None:
        score_articles(database, group)


def _check_name_is_free(database: Database, name: str, label: str) -> None:
    if subjects.subject_registry(database).find(name) not in (None, label):
        raise InputError(
            f"Another subject is already called {name!r}. Choose another name, or merge the two.",
            vietnamese=f"Đã có đề tài khác tên là “{name}”. Hãy chọn tên khác, hoặc gộp hai đề tài.",
        )
