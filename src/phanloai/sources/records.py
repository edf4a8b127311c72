"""From a record (a JSON object, or a row of a table) to an article."""

import html
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from phanloai.errors import InputError
from phanloai.limits import ARTICLE_BYTES
from phanloai.sources.article import Article
from phanloai.sources.files import too_large
from phanloai.strings import some_of


@dataclass(frozen=True)
class Columns:
    """Which columns to read. Names match without regard to letter case, spaces or Unicode form."""

    text: str | None = None
    """None means "text"."""
    label: str | None = None
    """None means "label"."""
    group: str | None = None
    """None means that no group is read."""

    @property
    def names(self) -> list[str]:
        """The names that mark a row as the header."""
        return [self.text or "text", self.label or "label", "id", "title", "lead"]


DEFAULT_COLUMNS = Columns()
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]{2,8});")


class Layout(NamedTuple):
    """A source's own spelling of each column that is read; None where it has no such column."""

    id: str | None
    text: str | None
    title: str | None
    lead: str | None
    label: str | None
    group: str | None


def fold(name: str) -> str:
    """A column's name, as it is compared."""
    return "".join(unicodedata.normalize("NFC", name.casefold()).replace("\ufeff", "").split())


@lru_cache(maxsize=64)
def find_layout(names: tuple[str, ...], columns: Columns) -> Layout:
    """Where the wanted columns are among `names`. Raises InputError where there is no text to read."""
    text = _find(names, columns.text or "text")
    title, lead = (None if text and fold(text) == part else _find(names, part) for part in ("title", "lead"))
    if text is None and (columns.text or not (title or lead)):
        raise _no_text_column(names, columns)
    label = _find(names, columns.label or "label")
    group = _find(names, columns.group) if columns.group else None
    return Layout(_find(names, "id"), text, title, lead, label, group)


def _find(names: tuple[str, ...], wanted: str) -> str | None:
    found = [name for name in names if fold(name) == fold(wanted)]
    if len(found) > 1 and found.count(wanted) != 1:
        raise InputError(f"{len(found)} columns are named {wanted!r}. Rename all but one.")
    return wanted if wanted in found else next(iter(found), None)


def _no_text_column(names: Iterable[str], columns: Columns) -> InputError:
    shown = some_of(repr(name[:30]) for name in names if name) or "no columns"
    return InputError(f"No column {columns.text or 'text'!r} among {shown}. Name it with --text-column.")


def to_article(record: Mapping[Any, Any], layout: Layout, source: str, line: int) -> Article:
    """The article in one record. Without an id of its own it is called SOURCE:LINE."""
    get = record.get
    identifier: Any = get(layout.id)
    if type(identifier) is not int or identifier.bit_length() > 63:  # most readers of JSON would round it
        identifier = _name(identifier) or f"{source}:{line}"
    try:
        article = Article(
            identifier, _text(record, layout.text), _text(record, layout.title), _text(record, layout.lead)
        )
        if layout.text is None:
            _check_headline(record, article)
    except InputError as error:
        return Article(identifier, error=str(error))
    article.label = _name(get(layout.label))
    if layout.group:
        article.group = _name(get(layout.group))
    return article


def _text(record: Mapping[Any, Any], column: str | None) -> str:
    value = record.get(column)
    if type(value) is str:
        if len(value) > ARTICLE_BYTES:
            raise too_large(ARTICLE_BYTES)
        return _unescaped(value)
    if value is None or value != value:  # pandas writes an empty cell as NaN
        return ""
    if type(value) in (int, float):
        return str(value)
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        return _unescaped("\n".join(value))
    raise InputError(f"{column!r} holds a {type(value).__name__}, not text. Give it as a string.")


def _unescaped(text: str) -> str:
    """Feeds and content systems export letters as HTML entities, as in "ng&acirc;n h&agrave;ng"."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _check_headline(record: Mapping[Any, Any], article: Article) -> None:
    """A title may be the whole text, but is not read in place of a body that is under another name."""
    words = len(article.full_text.split())
    if any(isinstance(value, str) and value.count(" ") > max(words, 8) for value in record.values()):
        raise _no_text_column(record, Columns())


def _name(value: object) -> str | None:
    """An id, label or group as text: 3, 3.0 and "3" are the same."""
    if isinstance(value, str):
        return value or None
    if isinstance(value, float):
        return None if value != value else str(value).removesuffix(".0")
    if isinstance(value, list) and len(value) == 1 and not isinstance(value[0], list):
        return _name(value[0])
    return None if value is None or isinstance(value, list | dict) else str(value)
