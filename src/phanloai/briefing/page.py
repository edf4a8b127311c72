"""The briefing as HTML, for the digest's page and for the reading room's."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from phanloai.briefing.content import Briefing, Link
from phanloai.briefing.wording import for_templates
from phanloai.output.pages import page_templates
from phanloai.times import day_in_words

TOP_STORIES = 3
"""How many stories each subject and topic shows. The rest are collapsed."""


def briefing_html(
    briefing: Briefing,
    article_page: Callable[[int], str] | None = None,
    topic_feeds: Mapping[str, str] | None = None,
    subject_feeds: Mapping[str, str] | None = None,
    *,
    feeds_page: str | None = None,
) -> Markup:
    """Headlines lead to the outlets, or to each `article_page`. The feeds are relative paths, by label."""

    def address(link: Link) -> str:
        return article_page(link.article) if article_page else link.url or "#"

    return Markup(
        _template().render(
            briefing=briefing,
            day=day_in_words(briefing.day, briefing.language),
            address=address,
            topic_feeds=topic_feeds or {},
            subject_feeds=subject_feeds or {},
            feeds_page=feeds_page,
            top_stories=TOP_STORIES,
            **for_templates(briefing.language),
        )
    )


@cache
def _template() -> jinja2.Template:
    return page_templates(Path(__file__).parent / "templates").get_template("page.html")
