"""Reviewing: the queues, corrections, and pasted articles."""

import unicodedata

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from phanloai.limits import ARTICLE_BYTES
from phanloai.nightly.subject_scoring import score_articles
from phanloai.sources.article import Article
from phanloai.store import browse, labels
from phanloai.store.archive import transaction
from phanloai.store.topics import add_topic
from phanloai.web.context import database, known_topics, model
from phanloai.web.language import say
from phanloai.web.news import requested_article

routes = Blueprint("review", __name__)


@routes.get("/review")
def index() -> str:
    queue = request.args.get("queue", "doubtful")
    if queue not in browse.QUEUES:
        abort(404)
    page = browse.to_review(database(), queue, request.args.get("after", ""))
    return render_template("review.html", queue=queue, page=page, choices=known_topics())


@routes.post("/articles/<int:number>/topic")
def correct(number: int) -> ResponseReturnValue:
    """An empty topic takes the correction back. The page's script gets the new buttons, and a plain form its page."""
    requested_article(number)
    labels.correct(database(), number, _known(request.form["topic"]) if request.form["topic"] else None)
    if "X-Fragment" in request.headers:
        return render_template("corrected.html", article=requested_article(number), choices=known_topics())
    if (queue := request.form.get("queue")) in browse.QUEUES:
        return redirect(url_for(".index", queue=queue), 303)
    return redirect(url_for("news.article", number=number), 303)


@routes.post("/articles")
def paste() -> ResponseReturnValue:
    text = unicodedata.normalize("NFC", "\n".join(request.form["text"].splitlines())).strip()
    if not text:
        abort(400, say("Bài chưa có nội dung.", "The article has no text."))
    if len(text.encode()) > ARTICLE_BYTES:
        abort(413)
    name = request.form.get("new_topic", "").strip()
    topic = add_topic(database(), name, model().registry()) if name else _known(request.form.get("topic", ""))
    title = Article("", text).headline
    number = labels.add_pasted(database(), title, text.removeprefix(title).lstrip(), topic)
    with transaction(database()):
        score_articles(database(), [number])
    return redirect(url_for("news.article", number=number), 303)


@routes.post("/articles/<int:number>/remove")
def remove(number: int) -> ResponseReturnValue:
    labels.remove_pasted(database(), requested_article(number)["id"])
    return redirect(url_for("news.index"), 303)


def _known(topic: str) -> str:
    unknown = say("Không có chủ đề này. Hãy thêm nó ở trang Chủ đề.", "No such topic. Add it under Topics.")
    return known_topics().find(topic) or abort(400, unknown)
