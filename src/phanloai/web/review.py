"""Reviewing: the queues, corrections, and pasted articles."""

import unicodedata

from flask import Blueprint, Response, abort, get_template_attribute, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from phanloai.limits import ARTICLE_BYTES
from phanloai.nightly.subject_scoring import score_articles
from phanloai.sources.article import Article
from phanloai.store import browse, labels
from phanloai.store.archive import Row, transaction, urgently
from phanloai.store.corrections import Change, Outcome, apply_change
from phanloai.store.topics import add_topic
from phanloai.web import display
from phanloai.web.api import as_json
from phanloai.web.context import database, known_topics, model
from phanloai.web.language import say, wants_json
from phanloai.web.news import requested_article, show_conflict

routes = Blueprint("review", __name__)

SCRIPT_WAIT_SECONDS, FORM_WAIT_SECONDS = 2, 60
"""How long to wait for a run to finish writing. The script retries, so it need not occupy a server thread."""

_LONGEST_TOKEN = 64


@routes.get("/review")
def index() -> str:
    queue = request.args.get("queue", "doubtful")
    if queue not in browse.QUEUES:
        abort(404)
    page = browse.to_review(database(), queue, request.args.get("after", ""))
    return render_template("review.html", queue=queue, page=page, choices=known_topics())


@routes.get("/review/corrections")
def corrections() -> Response:
    """For a page that has been open for a while: what its articles have now."""
    numbers = [number for number in request.args.getlist("article", int) if 0 < number <= browse.LARGEST_ID]
    return as_json(list(map(_state, browse.numbered(database(), numbers))))


@routes.post("/articles/<int:number>/topic")
def correct(number: int) -> ResponseReturnValue:
    """Store a correction. A script gets the outcome and the article's state as JSON; a plain form is redirected."""
    change = _requested_change(requested_article(number))
    with urgently(database(), SCRIPT_WAIT_SECONDS if wants_json() else FORM_WAIT_SECONDS):
        outcome = apply_change(database(), change)
    if wants_json():
        return as_json(_state(requested_article(number)) | {"outcome": outcome})
    if outcome is Outcome.CONFLICT:
        return show_conflict(number, "article-topic")
    if (queue := request.form.get("queue")) in browse.QUEUES:
        return redirect(url_for(".index", queue=queue), 303)
    return redirect(url_for("news.article", number=number), 303)


@routes.post("/articles")
def paste() -> ResponseReturnValue:
    """A text that was filed before is not filed again, and keeps its topic."""
    text = unicodedata.normalize("NFC", "\n".join(request.form["text"].splitlines())).strip()
    if not text:
        abort(400, say("Bài chưa có nội dung.", "The article has no text."))
    if len(text.encode()) > ARTICLE_BYTES:
        abort(413, say("Bài quá dài. Hãy rút ngắn.", "The article is too long. Shorten it."))
    name = request.form.get("new_topic", "").strip()
    topic = add_topic(database(), name, model().registry()) if name else _known(request.form.get("topic", ""))
    title = Article("", text).headline
    number = labels.add_pasted(database(), title, text.removeprefix(title).lstrip(), topic, once=True)
    with transaction(database()):
        score_articles(database(), [number])
    if apply_change(database(), Change(number, topic, before="")) is Outcome.CONFLICT:
        return show_conflict(number, "article-topic")
    return redirect(url_for("news.article", number=number), 303)


@routes.post("/articles/<int:number>/remove")
def remove(number: int) -> ResponseReturnValue:
    if browse.article(database(), number):
        labels.remove_pasted(database(), number)
    return redirect(url_for("news.index"), 303)


def _requested_change(article: Row) -> Change:
    form = request.form
    if form.get("added", article["added"]) != article["added"]:  # the server now has another archive
        abort(404, say("Kho đang mở không có bài này.", "The archive now open does not have this article."))
    token, undoes = (form.get(name, "")[:_LONGEST_TOKEN] for name in ("token", "undoes"))
    return Change(article["id"], form["topic"] and _known(form["topic"]), form.get("before"), token, undoes)


def _state(article: Row) -> Row:
    """What the script shows of an article. `links` is the HTML of its topics."""
    return {
        "article": article["id"],
        "added": article["added"],
        "correction": article["correction"] or "",
        "name": display.topic(article["correction"]) if article["correction"] else "",
        "links": str(get_template_attribute("parts.html", "topic_links")(article)),
    }


def _known(topic: str) -> str:
    unknown = say("Không có chủ đề này. Hãy thêm nó ở trang Chủ đề.", "No such topic. Add it under Topics.")
    return known_topics().find(topic) or abort(400, unknown)
