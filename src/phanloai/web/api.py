"""The HTTP API. openapi.json describes it."""

import codecs
from functools import partial
from importlib.metadata import version
from itertools import accumulate, count
from pathlib import Path
from typing import Any

import msgspec
from flask import Blueprint, Response, abort, render_template, request

from phanloai.errors import InputError
from phanloai.json_text import parse_json, to_json
from phanloai.limits import API_ARTICLES, API_TEXTS
from phanloai.model.model import Model
from phanloai.output.records import classify_record
from phanloai.sources.article import Article
from phanloai.store import browse
from phanloai.store.archive import Row
from phanloai.text.batch import batches, in_parallel
from phanloai.web.context import database, known_topics, model
from phanloai.web.news import requested_article, requested_filter

routes = Blueprint("api", __name__)


_FIELDS = ("id", "url", "outlet", "title", "lead", "published", "topic", "feed_topic", "predicted", "correction")
_ADVICE = 'Send {"texts": ["…"]} as JSON in UTF-8, with a string for each text.'
_decode_text = msgspec.json.Decoder(str | None).decode


class _Request(msgspec.Struct):
    texts: list[msgspec.Raw]
    """Still as JSON. Decoding is a large share of the work, so each batch is decoded while others are scored."""
    explain: bool = False


@routes.post("/api/classify")
def classify() -> Response:
    try:
        asked = msgspec.json.decode(request.get_data().removeprefix(codecs.BOM_UTF8), type=_Request)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        abort(400, f"Cannot read the body: {error}. {_ADVICE}")
    if len(asked.texts) > API_TEXTS:
        abort(413, f"There are {len(asked.texts):,} texts, over the limit of {API_TEXTS:,}. Send them in parts.")
    groups = list(batches(asked.texts, len))
    jobs = zip(accumulate(map(len, groups), initial=0), groups, strict=False)
    parts = in_parallel(partial(_classify_batch, model(), asked.explain), jobs)
    return Response(b"[%s]" % b",".join(parts), mimetype="application/json")


@routes.get("/api/articles")
def articles() -> Response:
    limit = request.args.get("limit", "50")
    if not (limit.isdecimal() and len(limit) < 9 and 1 <= int(limit) <= API_ARTICLES):
        abort(400, f"`limit` must be a whole number from 1 to {API_ARTICLES}.")
    page = browse.listed(database(), requested_filter(), request.args.get("after", ""), int(limit))
    return as_json({"articles": list(map(_record, page.articles)), "next": page.next})


@routes.get("/api/articles/<int:number>")
def article(number: int) -> Response:
    found = requested_article(number)
    return as_json(_record(found) | {"text": found["text"]})


@routes.get("/api/topics")
def topics() -> Response:
    counts, _ = browse.counts(database(), browse.Filter())
    return as_json(
        [{"topic": one, "name": known_topics().name(one), "articles": counts[one]} for one in known_topics()]
    )


@routes.get("/openapi.json")
@routes.get("/api/openapi.json")
def openapi() -> Response:
    return as_json(_description())


@routes.get("/api")
def guide() -> str:
    return render_template("api.html", description=_description())


def as_json(value: Any, status: int = 200) -> Response:
    return Response(to_json(value), status, mimetype="application/json")


def _classify_batch(chosen: Model, explain: bool, job: tuple[int, list[msgspec.Raw]]) -> bytes:
    """The records of the texts from some place on, as JSON without the brackets around them."""
    first, encoded = job
    try:
        texts = [text or "" for text in map(_decode_text, encoded)]
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"Cannot read a text: {error}. {_ADVICE}") from error
    results = zip(map(Article, count(first), texts), chosen.classify(texts, explain=explain), strict=True)
    return to_json([classify_record(article, prediction, explain) for article, prediction in results])[1:-1]


def _record(row: Row) -> dict[str, Any]:
    """As `export` has it, a correction is certain."""
    confidence = 1.0 if row["correction"] else row["confidence"]
    return {name: row[name] for name in _FIELDS} | {
        "confidence": confidence,
        "subjects": row["subjects"],
        "also": row["also"],
    }


def _description() -> dict[str, Any]:
    description = parse_json(Path(__file__).with_name("openapi.json").read_bytes())
    description["info"]["version"] = version("phanloai")
    return description
