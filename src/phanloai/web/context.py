"""What every page works with: the archive, the model in use, and the names of topics and subjects."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial, wraps
from pathlib import Path
from typing import Any

from flask import current_app, g

from phanloai.errors import ModelError
from phanloai.model.model import Model
from phanloai.nightly.labelling import chosen_model, current_model
from phanloai.nightly.subjects import apply_subjects
from phanloai.store.archive import Database, Location, archive_path, open_archive
from phanloai.store.subjects import own_subjects, subject_registry
from phanloai.store.topics import all_topics
from phanloai.topics import TopicRegistry
from phanloai.web.jobs import Job, Jobs
from phanloai.web.uploads import Uploads


class Context:
    """One server's archive, model, uploads and jobs. A missing archive is created."""

    def __init__(self, db: Location = None, model: Location = None) -> None:
        self.archive, self.uploads, self.jobs = archive_path(db), Uploads(), Jobs()
        self.typed_cases = Uploads()
        self.model_file = Path(model).absolute() if model else None
        with open_archive(self.archive, create=True) as database:
            self.model(database)

    def model(self, database: Database) -> Model:
        """The model in use just now: `retrain` may adopt another, and `train` may replace the file."""
        return chosen_model(current_model(self.model_file) if self.model_file else None, database)

    def apply_subjects(self) -> Job:
        """In the background, after any earlier call: that one may have missed the latest change."""
        return self.jobs.start("subjects", partial(apply_subjects, self.archive), again=True)


def context() -> Context:
    return current_app.extensions["phanloai"]


def closing_archive(view: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a view to close its connection. SQLite's errors then pass through `open_archive`, which explains them."""

    @wraps(view)
    def wrapped(**parts: Any) -> Any:
        with ExitStack() as g.resources:
            return view(**parts)

    return wrapped


def database() -> Database:
    """This request's own connection."""
    if "database" not in g:
        g.database = g.resources.enter_context(open_archive(context().archive))
    return g.database


def model() -> Model:
    """The model in use. It stays the same throughout a request."""
    if "model" not in g:
        g.model = context().model(database())
    return g.model


def known_topics() -> TopicRegistry:
    """Every topic that an article may be given: the model's, then the archive's."""
    if "topics" not in g:
        try:
            of_model = model().registry()
        except ModelError:  # the stored news can be read without it
            of_model = TopicRegistry()
        g.topics = all_topics(database(), of_model)
    return g.topics


def known_subjects() -> TopicRegistry:
    if "subjects" not in g:
        g.subjects = subject_registry(database())
    return g.subjects


def is_own_subject(label: str) -> bool:
    if "own_subjects" not in g:
        g.own_subjects = set(own_subjects(database()))
    return label in g.own_subjects
