"""The topics with their words, and the feeds with their health."""

from functools import lru_cache

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from phanloai.model.model import Model
from phanloai.nightly.status import status
from phanloai.store import browse
from phanloai.store.status import STALE_DAYS
from phanloai.store.topics import add_topic, own_topics, remove_topic
from phanloai.web.context import context, database, known_topics, model

routes = Blueprint("overview", __name__)

SHOWN_WORDS = 18


@routes.get("/topics")
def topics() -> str:
    counts, _ = browse.counts(database(), browse.Filter())
    words, own = _top_words(model()), own_topics(database())
    return render_template("topics.html", topics=known_topics(), own=own, counts=counts, model=model(), words=words)


@routes.post("/topics")
def add() -> ResponseReturnValue:
    label = add_topic(database(), request.form["name"], model().registry())
    return redirect(url_for(".topics", _anchor=f"topic-{label}"), 303)


@routes.post("/topics/remove")
def remove() -> ResponseReturnValue:
    remove_topic(database(), request.form["topic"])
    return redirect(url_for(".topics"), 303)


@routes.get("/feeds")
def feeds() -> str:
    return render_template("feeds.html", status=status(context().archive), stale_days=STALE_DAYS)


@lru_cache(maxsize=1)
def _top_words(model: Model) -> dict[str, list[tuple[str, float]]]:
    return model.top_words(SHOWN_WORDS)
