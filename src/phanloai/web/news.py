"""The list of news, and one article."""

from datetime import date
from itertools import groupby

from flask import Blueprint, abort, render_template, request

from phanloai.model.stages import Word, stages
from phanloai.sources.article import Article
from phanloai.store import browse
from phanloai.store.archive import Row, archive_path
from phanloai.store.marks import marks_of_article
from phanloai.store.subjects import all_subjects
from phanloai.web.chart import DAYS, chart
from phanloai.web.context import context, database, known_subjects, known_topics, model
from phanloai.web.language import say

routes = Blueprint("news", __name__)

Line = list[tuple[str, bool]]
"""Pieces of text, and whether each is highlighted."""

_SWITCH = {"true": True, "1": True, "false": False, "0": False, "": False}


@routes.get("/")
def index() -> str:
    if browse.is_empty(database()):
        archive, file = context().archive, context().model_file
        return render_template("welcome.html", archive=archive, is_default=archive == archive_path(), model_file=file)
    wanted = requested_filter()
    topics, outlets = browse.counts(database(), wanted)
    return render_template(
        "news.html",
        wanted=wanted,
        page=browse.listed(database(), wanted, request.args.get("after", "")),
        topics=topics,
        outlets=outlets,
        subjects=browse.subject_counts(database(), wanted),
        known_subjects=all_subjects(database()),
        chart=None if wanted.search else chart(browse.daily(database(), wanted, DAYS)),
    )


@routes.get("/articles/<int:number>")
def article(number: int) -> str:
    found = requested_article(number)
    title, lead = (" ".join(found[part].split()) for part in ("title", "lead"))
    reading = stages(model(), Article(number, found["text"], title, lead).full_text)
    lines = iter(_lines(reading.words))
    return render_template(
        "article.html",
        article=found,
        title=next(lines, []) if title else [],
        lead=next(lines, []) if lead else [],
        body=[line for line in lines if any(text.strip() for text, _ in line)],
        prediction=reading.prediction,
        runners_up=[(one["topic"], one["confidence"]) for one in found["alternatives"]],
        choices=known_topics(),
        subjects=known_subjects(),
        marks=marks_of_article(database(), number),
    )


def requested_filter() -> browse.Filter:
    names = ("topic", "subject", "outlet", "day", "q", "also")
    topic, subject, outlet, typed, search, also = (request.args.get(name, "").strip() for name in names)
    if also.lower() not in _SWITCH:
        abort(400, say("`also` chỉ nhận true hoặc false.", "`also` must be true or false."))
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
    return browse.Filter(topic, outlet, day, search, subject, _SWITCH[also.lower()])


def requested_article(number: int) -> Row:
    return browse.article(database(), number) or abort(404, say("Kho không có bài này.", "There is no such article."))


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
