"""The list of news, and one article."""

import re
import unicodedata
from collections import Counter
from datetime import date
from itertools import groupby

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from phanloai.model.prediction import Prediction
from phanloai.model.stages import Word, stages
from phanloai.nightly.status import status
from phanloai.nightly.stories import complete_stories, give_stories
from phanloai.query import QueryError, parse_queries, parse_query
from phanloai.sources.article import Article
from phanloai.store import browse
from phanloai.store.archive import Row, archive_path, if_writable
from phanloai.store.counts import Counts, counts, daily, subject_counts
from phanloai.store.filter import Filter
from phanloai.store.marks import marks_of_article
from phanloai.store.subjects import all_subjects
from phanloai.store.texts import articles_numbered
from phanloai.web.chart import DAYS, chart
from phanloai.web.context import context, database, known_subjects, known_topics, model
from phanloai.web.excerpts import Excerpt, Line, excerpts, marked_lines
from phanloai.web.language import say

routes = Blueprint("news", __name__)

_SWITCH = {"true": True, "1": True, "false": False, "0": False, "": False}


@routes.get("/")
def index() -> str:
    if browse.is_empty(database()):
        archive, file = context().archive, context().model_file
        command = {"archive": archive, "is_default": archive == archive_path(), "model_file": file}
        return render_template("welcome.html", status=status(archive), **command)
    wanted = requested_filter()
    page, notice = requested_page(wanted)
    while wanted.by_story and complete_stories(database(), {one["day"] for one in page.articles if one["day"]}):
        page, notice = requested_page(wanted)
    return render_template(
        "news.html",
        wanted=wanted,
        page=page,
        notice=notice,
        excerpts=excerpts_of(wanted, page.articles),
        counts=page.counts or counts(database(), wanted),
        subjects=subject_counts(database(), wanted),
        known_subjects=all_subjects(database()),
        chart=None if wanted.search else chart(daily(database(), wanted, DAYS)),
    )


@routes.get("/articles/<int:number>")
def article(number: int) -> str:
    with if_writable(database()):
        give_stories(database(), [requested_article(number)["id"]])
    found = requested_article(number)
    title, lead = (" ".join(found[part].split()) for part in ("title", "lead"))
    reading = stages(model(), Article(number, found["text"], title, lead).full_text)
    search = request.args.get("q", "")
    if query := parse_queries([search]).get(search):
        lines = iter(marked_lines(query, Article(number, found["text"], title, lead).full_text.split("\n")))
    else:
        lines = iter(_lines(reading.words))
    title_line, lead_line = (next(lines, []) if part else [] for part in (title, lead))
    lead_line, body = _lead_once(lead_line, [line for line in lines if any(text.strip() for text, _ in line)])
    return render_template(
        "article.html",
        article=found,
        relabelled=_relabelled(found, reading.prediction),
        search=search if query else "",
        rest_of_story=browse.rest_of_story(database(), found),
        title=title_line,
        lead=lead_line,
        body=body,
        prediction=reading.prediction,
        choices=known_topics(),
        subjects=known_subjects(),
        marks=marks_of_article(database(), number),
    )


def requested_filter() -> Filter:
    names = ("topic", "subject", "outlet", "day", "q")
    topic, subject, outlet, typed, search = (request.args.get(name, "").strip() for name in names)
    try:
        day = date.fromisoformat(typed) if typed else None
        if day and not 1900 <= day.year <= 9000:
            raise ValueError(day)
    except ValueError:
        abort(400, say("Hãy viết ngày theo dạng 2026-11-07.", "Write the day as 2026-11-07."))
    topic, subject = (
        topic and (known_topics().find(topic) or topic),
        subject and (known_subjects().find(subject) or subject),
    )
    return Filter(topic, outlet, day, search, subject, _switch("also"), _switch("stories"))


def requested_page(wanted: Filter, size: int = 30) -> tuple[browse.Page, QueryError | None]:
    """The page of articles. An invalid search gives an empty page, and the error to show."""
    try:
        return browse.listed(database(), wanted, request.args.get("after", ""), size), None
    except QueryError as error:
        return browse.Page([], None, Counts(0, Counter(), Counter(), 0)), error


def excerpts_of(wanted: Filter, articles: list[Row]) -> dict[str | int, Excerpt]:
    """By id. Without a search there are none."""
    if not (wanted.search and articles):
        return {}
    return excerpts(parse_query(wanted.search), articles_numbered(database(), (one["id"] for one in articles)))


def requested_article(number: int) -> Row:
    return browse.article(database(), number) or abort(404, say("Kho không có bài này.", "There is no such article."))


def show_conflict(number: int, part: str) -> ResponseReturnValue:
    """The article's page, with a notice in one `part` that a choice made elsewhere was kept."""
    return redirect(url_for("news.article", number=number, conflict=part, _anchor=part), 303)


def _relabelled(found: Row, prediction: Prediction) -> Row:
    """The article as the model in use would store it, so that the page shows the figures of one model."""
    alternatives = [one._asdict() for one in prediction.alternatives]
    return found | {"predicted": prediction.topic, "confidence": prediction.confidence, "alternatives": alternatives}


def _lead_once(lead: Line, body: list[Line]) -> tuple[Line, list[Line]]:
    """The lead and the body, without the repeat where the lead is the body's first paragraph or its beginning."""
    if not (lead and body):
        return lead, body
    summary, first, opening = map(_letters, ([lead], body[:1], body[:5]))
    if _is_most_of(first, summary) and summary.endswith(first):
        return lead, body[1:]
    return [] if opening.startswith(summary) or _is_most_of(summary, first) else lead, body


def _is_most_of(part: str, whole: str) -> bool:
    return 2 * len(part) > len(whole) and part in whole


def _letters(lines: list[Line]) -> str:
    written = "".join(text for line in lines for text, _ in line)
    return re.sub(r"\W", "", unicodedata.normalize("NFC", written)).casefold()


def _switch(name: str) -> bool:
    if (written := request.args.get(name, "").strip().lower()) not in _SWITCH:
        abort(400, say(f"`{name}` chỉ nhận true hoặc false.", f"`{name}` must be true or false."))
    return _SWITCH[written]


def _lines(words: list[Word]) -> list[Line]:
    """The text again, line by line. Deciding words that are side by side share one highlight."""
    pieces: Line = []
    for word in words:
        pieces += [(word.gap, word.is_deciding and bool(pieces) and pieces[-1][1]), (word.text, word.is_deciding)]
    lines: list[Line] = [[]]
    for is_marked, run in groupby(pieces, lambda piece: piece[1]):
        first, *others = "".join(text for text, _ in run).split("\n")
        lines[-1].append((first, is_marked))
        lines += [[(text, is_marked)] for text in others]
    return lines
