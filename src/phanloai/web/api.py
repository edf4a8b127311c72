"""The HTTP API. openapi.json describes it."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

import orjson
from flask import Blueprint, Response, abort, render_template, request

from phanloai.output.jsonl import to_json
from phanloai.output.records import classify_record
from phanloai.sources.article import Article
from phanloai.store import browse
from phanloai.web.news import requested_article, requested_filter
from phanloai.web.room import database, known_topics, model

routes = Blueprint("api", __name__)

MOST_TEXTS = 50_000
MOST_ARTICLES = 500

_FIELDS = ("id", "url", "outlet", "title", "lead", "published", "topic", "feed_topic", "predicted", "correction")


@routes.post("/api/classify")
def classify() -> Response:
    try:
        body = orjson.loads(request.get_data().removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError as error:
        abort(400, f'The body is not JSON in UTF-8: {error}. Send {{"texts": ["…"]}}.')
    texts = body.get("texts") if isinstance(body, dict) else None
    if isinstance(texts, list) and len(texts) > MOST_TEXTS:
        abort(413, f"There are {len(texts):,} texts, over the limit of {MOST_TEXTS:,}. Send them in parts.")
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        abort(400, '`texts` must be a list of strings. Send {"texts": ["…"]}.')
    if not isinstance(explain := body.get("explain", False), bool):
        abort(400, "`explain` must be true or false.")
    results = enumerate(zip(texts, model().classify(texts, explain=explain), strict=True))
    return as_json([classify_record(Article(place, text), found, explain) for place, (text, found) in results])


@routes.get("/api/articles")
def articles() -> Response:
    limit = request.args.get("limit", "50")
    if not (limit.isdecimal() and len(limit) < 9 and 1 <= int(limit) <= MOST_ARTICLES):
        abort(400, f"`limit` must be a whole number from 1 to {MOST_ARTICLES}.")
    page = browse.listed(database(), requested_filter(), request.args.get("after", ""), int(limit))
    return as_json({"articles": list(map(_record, page.articles)), "next": page.next})


@routes.get("/api/articles/<int:number>")
def article(number: int) -> Response:
    found = requested_article(number)
    return as_json(_record(found) | {"text": found["text"]})


@routes.get("/api/topics")
def topics() -> Response:
    counts, _ = browse.counts(database(), browse.Filter())
    return as_json([{"topic": one, "name": name, "articles": counts[one]} for one, name in known_topics().items()])


@routes.get("/openapi.json")
@routes.get("/api/openapi.json")
def openapi() -> Response:
    return as_json(_description())


@routes.get("/api")
def guide() -> str:
    return render_template("api.html", description=_description())


def as_json(value: Any, status: int = 200) -> Response:
    return Response(to_json(value), status, mimetype="application/json")


def _record(row: browse.Row) -> dict[str, Any]:
    """As `export` has it, a correction is certain."""
    return {name: row[name] for name in _FIELDS} | {"confidence": 1.0 if row["correction"] else row["confidence"]}


def _description() -> dict[str, Any]:
    description = orjson.loads(Path(__file__).with_name("openapi.json").read_bytes())
    description["info"]["version"] = version("phanloai")
    return description
