"""What the templates call to put a value on a page."""

import zlib
from collections.abc import Callable, Mapping
from datetime import date
from itertools import islice
from typing import Any
from urllib.parse import urlencode

from flask import request
from jinja2 import pass_context

from phanloai.limits import REQUEST_BYTES, TOPIC_NAME_CHARACTERS
from phanloai.model.prediction import Prediction
from phanloai.output.predictions import percentage
from phanloai.reasons import Reason
from phanloai.strings import web_link
from phanloai.table.table import column_in_vietnamese
from phanloai.times import day_in_words, local_time
from phanloai.topics import BUNDLED_TOPICS, TopicRegistry
from phanloai.web.context import is_own_subject, known_subjects, known_topics
from phanloai.web.failures import failure
from phanloai.web.language import counted, fields_sent, in_other_language, language, number, say, translated
from phanloai.web.resending import page_token
from phanloai.web.script_messages import script_messages

_COLOURS = {label: place for place, label in enumerate(BUNDLED_TOPICS)}
_EXTRA_COLOURS = 7


def topic(label: str | None) -> str:
    """A topic's name in the reader's language."""
    if label is None:
        return say("Chưa phân loại", "No topic")
    return known_topics().name(label, language())


def subject(label: str, names: Mapping[str, str] | None = None) -> str:
    """`names` are a model's, whose subjects the archive may not have yet."""
    return (TopicRegistry((), {label: names[label]}) if names else known_subjects()).name(label, language())


def own_first(labels: list[str]) -> list[str]:
    """The subjects that users defined, then the model's."""
    return sorted(labels, key=is_own_subject, reverse=True)


def why(prediction: Prediction) -> str | None:
    return translated(Reason(prediction.reason_code)) if prediction.reason_code else prediction.reason


def colour(label: str | None) -> str:
    """The class that gives a topic its colour, the same on every page."""
    if not label:
        return "uncoloured"
    return f"c{_COLOURS[label] if label in _COLOURS else len(_COLOURS) + zlib.crc32(label.encode()) % _EXTRA_COLOURS}"


def moment(stamped: str | None, pattern: str = "%H:%M, %d/%m/%Y") -> str:
    return local_time(stamped, pattern, "—")


def long_day(day: date | str) -> str:
    return day_in_words(date.fromisoformat(str(day)), language())


def spaced(term: str) -> str:
    return term.replace("_", " ")


def column_name(column: str) -> str:
    return say(column_in_vietnamese(column), column)


def formula(working: str) -> str:
    """N(2.5, 4) as a Vietnamese reader writes it, N(2,5; 4)."""
    return say(working.replace(",", ";").replace(".", ","), working)


def query(**changes: object) -> str:
    """This page's query string with some values changed. An empty one is dropped, as is the place in the list."""
    values = {**request.args.to_dict(), "after": None, "lang": None, **changes}
    return "?" + urlencode({name: value for name, value in values.items() if value})


def _at_each_request(function: Callable[..., Any]) -> Callable[..., Any]:
    """Jinja would work out a filter of a constant only once, in the language of the first reader."""
    return pass_context(lambda _, *values: function(*values))


FILTERS: dict[str, Any] = {
    function.__name__: _at_each_request(function)
    for function in (
        topic,
        subject,
        own_first,
        colour,
        moment,
        long_day,
        spaced,
        column_name,
        formula,
        number,
        percentage,
        translated,
        failure,
        why,
    )
}
GLOBALS: dict[str, Any] = {
    "request_bytes": REQUEST_BYTES,
    "name_characters": TOPIC_NAME_CHARACTERS,
    "first": islice,
} | {
    function.__name__: function
    for function in (
        say,
        language,
        query,
        counted,
        web_link,
        is_own_subject,
        in_other_language,
        fields_sent,
        page_token,
        script_messages,
    )
}
