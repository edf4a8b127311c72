"""The HTTP API. openapi.json describes it."""

import codecs
from dataclasses import replace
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
from phanloai.output.records import classify_records
from phanloai.sources.article import Article
from phanloai.store.archive import Row
from phanloai.store.counts import counts
from phanloai.store.filter import Filter
from phanloai.text.batch import batches
from phanloai.text.threads import in_parallel
from phanloai.web.context import context, database, known_topics, model
from phanloai.web.excerpts import Excerpt
from phanloai.web.news import excerpts_of, requested_article, requested_filter, requested_page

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
    wanted = replace(requested_filter(), by_story=False)
    page, notice = requested_page(wanted, int(limit))
    answer: dict[str, Any] = {"articles": list(map(_record, page.articles)), "next": page.next}
    if page.counts:
        excerpts = excerpts_of(wanted, page.articles)
        for record in answer["articles"]:
            record["excerpt"] = _excerpt(excerpts.get(record["id"], Excerpt([], [])))
        topics = [{"topic": topic or None, "articles": count} for topic, count in page.counts.topics.most_common()]
        answer |= {"total": page.counts.total, "topics": topics, "notice": notice and str(notice)}
    return as_json(answer)


@routes.get("/api/articles/<int:number>")
def article(number: int) -> Response:
    found = requested_article(number)
    return as_json(_record(found) | {"text": found["text"]})


@routes.get("/api/topics")
def topics() -> Response:
    totals = counts(database(), Filter()).topics
    return as_json(
        [{"topic": one, "name": known_topics().name(one), "articles": totals[one]} for one in known_topics()]
    )


@routes.get("/health")
def health() -> Response:
    """It opens neither the archive nor the model, so it answers at once during a run."""
    if not context().archive.is_file():
        abort(503, "The archive's file is gone. Put it back, or restart the server to make an empty one.")
    return as_json({"status": "ok"})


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
    """One batch's records, as a JSON array without its brackets. `job` is the first text's index, and the texts."""
    first, encoded = job
    try:
        texts = [text or "" for text in map(_decode_text, encoded)]
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"Cannot read a text: {error}. {_ADVICE}") from error
    results = zip(map(Article, count(first), texts), chosen.classify(texts, explain=explain), strict=True)
    return to_json(classify_records(results, explain))[1:-1]


def _record(row: Row) -> dict[str, Any]:
    """A corrected article has confidence 1, as in `export`."""
    confidence = 1.0 if row["correction"] else row["confidence"]
    return {name: row[name] for name in _FIELDS} | {
        "confidence": confidence,
        "subjects": row["subjects"],
        "also": row["also"],
        "story": row["story"],
    }


def _excerpt(excerpt: Excerpt) -> list[dict[str, Any]]:
    """The passage that contains a match, or the title if only that does."""
    line = next((line for line in (excerpt.text, excerpt.title) if any(is_match for _, is_match in line)), [])
    return [{"text": text, "match": is_match} for text, is_match in line]


def _description() -> dict[str, Any]:
    description = parse_json(Path(__file__).with_name("openapi.json").read_bytes())
    description["info"]["version"] = version("phanloai")
    return description
