"""The briefing as mail: tables and inline styles, short enough that Gmail shows all of it."""

import quopri
import re
from pathlib import Path
from typing import NamedTuple

from phanloai.briefing import wording
from phanloai.briefing.content import Briefing
from phanloai.output.pages import page_templates
from phanloai.strings import shorten, tidy
from phanloai.times import day_in_words

_MOST_BYTES = 96_000
"""Gmail clips a message of 102 kB."""
_BASE64_GROWTH = 1.37
_TAG = re.compile("<[^>]*>")


class _Amounts(NamedTuple):
    """How many are shown: of the sections, of each one's stories, and of a main story's outlets."""

    main_stories: int
    subjects: int
    mentions: int
    topics: int
    stories: int
    outlets: int


_FULLEST_FIRST = (
    _Amounts(10, 40, 5, 40, 3, 6),
    _Amounts(10, 40, 3, 40, 3, 4),
    _Amounts(10, 40, 2, 40, 2, 3),
    _Amounts(10, 40, 1, 40, 1, 3),
    _Amounts(10, 20, 1, 0, 0, 2),
    _Amounts(10, 10, 1, 0, 0, 2),
    _Amounts(5, 5, 1, 0, 0, 1),
    _Amounts(1, 0, 0, 0, 0, 1),
)


def mail_html(briefing: Briefing) -> str:
    templates = page_templates(Path(__file__).parent / "templates")
    templates.filters["cut"] = lambda text, limit: shorten(tidy(text), limit)
    language = briefing.language
    for most in _FULLEST_FIRST:
        html = templates.get_template("mail.html").render(
            briefing=briefing,
            most=most,
            title=wording.title(briefing),
            day=day_in_words(briefing.day, language),
            **wording.for_templates(language),
        )
        if _size_as_sent(html) <= _MOST_BYTES:
            break
    return html


def _size_as_sent(html: str) -> float:
    """In bytes, with the plain-text part, as quoted-printable or Base64, whichever is longer."""
    parts = (html + _TAG.sub("", html)).encode()
    return max(len(quopri.encodestring(parts)), len(parts) * _BASE64_GROWTH)
