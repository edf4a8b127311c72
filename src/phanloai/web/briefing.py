"""The briefing of any day."""

from datetime import datetime, timedelta
from typing import cast

from flask import Blueprint, render_template

from phanloai.briefing.content import Language
from phanloai.briefing.page import briefing_html
from phanloai.nightly.briefing import read_briefing
from phanloai.times import VIETNAM
from phanloai.web.context import database, known_topics
from phanloai.web.language import language
from phanloai.web.news import requested_filter

routes = Blueprint("briefing", __name__)


@routes.get("/briefing")
def page() -> str:
    briefing = read_briefing(database(), requested_filter().day, cast(Language, language()), known_topics())
    return render_template(
        "briefing.html",
        day=briefing.day,
        before=briefing.day - timedelta(1),
        after=briefing.day + timedelta(1) if briefing.day < datetime.now(VIETNAM).date() else None,
        body=briefing_html(briefing, "/articles/{}".format, feeds_page="/feeds"),
    )
