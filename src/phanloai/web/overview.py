"""The topics with their words and the forms that change them, and the feeds with their health."""

from functools import lru_cache
from pathlib import Path

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from phanloai.model.model import Model
from phanloai.nightly import topic_editing
from phanloai.nightly.status import status
from phanloai.store.archive import Row, is_worked_on
from phanloai.store.counts import counts
from phanloai.store.filter import Filter
from phanloai.store.retired_topics import successors
from phanloai.store.runs import unfinished_since
from phanloai.store.status import STALE_DAYS
from phanloai.store.topics import add_topic, retired
from phanloai.web.context import context, database, known_topics, model
from phanloai.web.resending import once

routes = Blueprint("overview", __name__)

SHOWN_WORDS = 18


@routes.get("/topics")
def topics() -> str:
    totals = counts(database(), Filter()).topics
    shown = {"counts": totals, "words": _top_words(model()), "retired": retired(database())}
    return render_template(
        "topics.html", topics=known_topics(), model=model(), successors=successors(database()), **shown
    )


@routes.post("/topics")
def add() -> ResponseReturnValue:
    return _show(add_topic(database(), request.form["name"], model().registry()))


@routes.post("/topics/rename")
@once
def rename() -> ResponseReturnValue:
    return _show(topic_editing.rename_topic(request.form["topic"], request.form["name"], *_served()))


@routes.post("/topics/merge")
@once
def merge() -> ResponseReturnValue:
    return _show(topic_editing.merge_topic(request.form["topic"], request.form["into"], *_served()))


@routes.post("/topics/remove")
@once
def remove() -> ResponseReturnValue:
    return _show(topic_editing.remove_topic(request.form["topic"], *_served()))


@routes.post("/topics/restore")
@once
def restore() -> ResponseReturnValue:
    return _show(topic_editing.restore_topic(request.form["topic"], *_served()))


@routes.get("/feeds")
def feeds() -> str:
    return render_template("feeds.html", status=status(context().archive), stale_days=STALE_DAYS)


@routes.app_template_global()
def unfinished_run() -> Row | None:
    started = unfinished_since(database())
    return {"started": started, "is_running": is_worked_on(context().archive)} if started else None


def _served() -> tuple[Path, Path | None]:
    return context().archive, context().model_file


def _show(label: str) -> ResponseReturnValue:
    return redirect(url_for(".topics", _anchor=f"topic-{label}"), 303)


@lru_cache(maxsize=1)
def _top_words(model: Model) -> dict[str, list[tuple[str, float]]]:
    return model.top_words(SHOWN_WORDS)
