"""From a record (a JSON object, or a row of a table) to an article."""

import html
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from phanloai.errors import InputError
from phanloai.limits import ARTICLE_BYTES
from phanloai.sources.article import Article, Layout
from phanloai.sources.files import too_large
from phanloai.strings import some_of, some_of_in_vietnamese
from phanloai.text.spelling import strip_diacritics

_HEADINGS = {
    "id": ["id"],
    "text": ["text", "nội dung", "nội dung bài viết", "nội dung bài báo", "văn bản"],
    "title": ["title", "tiêu đề", "tiêu đề bài viết", "tiêu đề bài báo", "tựa đề", "nhan đề"],
    "lead": ["lead", "sapo", "tóm tắt"],
    "label": ["label", "nhãn", "chủ đề", "chuyên mục", "thể loại"],
    "group": [],
    "subjects": ["subjects"],
    "date": ["date", "published", "ngày đăng", "ngày", "thời gian"],
}
"""What each column may be called, unless the user names it. Where a source has several of them, the first counts."""


@dataclass(frozen=True, eq=False)  # it is part of a cache's key for every record
class Columns:
    """Which columns to read. Names match without regard to letter case, spaces or Unicode form."""

    text: str | None = None
    """None means "text", or a Vietnamese heading such as "Nội dung"."""
    label: str | None = None
    """None means "label", or a Vietnamese heading such as "Chủ đề"."""
    group: str | None = None
    """None means that no group is read."""
    with_dates: bool = False
    with_rows: bool = False

    @cached_property
    def headings(self) -> dict[str, list[str]]:
        """For each field of `Layout`, the folded headings that mean it, the best first."""
        chosen = {"text": self.text, "label": self.label, "group": self.group}
        given = {field: [fold(name)] for field, name in chosen.items() if name}
        usual = {
            field: [one for name in names for one in _spellings(name) if [one] not in given.values()]
            for field, names in _HEADINGS.items()
        }
        return usual | {"id": ["id"]} | ({} if self.with_dates else {"date": []}) | given

    @property
    def names(self) -> list[str]:
        """The names that mark a row as the header."""
        return [name for names in self.headings.values() for name in names]


DEFAULT_COLUMNS = Columns()
_LISTED_NAME = re.compile(r"""[^\s;|\[\]'"](?:[^;|\n\[\]'"]*[^\s;|\[\]'"])?""")
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]{2,8});")


def fold(name: str) -> str:
    """A column's name, as it is compared."""
    return "".join(unicodedata.normalize("NFC", name.casefold()).replace("\ufeff", "").split())


def _spellings(heading: str) -> Iterable[str]:
    """A heading as it is folded, with and without diacritics, and also as in `noi_dung`."""
    forms = (heading, strip_diacritics(heading))
    return dict.fromkeys(form.replace(" ", joiner) for form in forms for joiner in ("", "_", "-"))


@lru_cache(maxsize=64)
def find_layout(names: tuple[str, ...], columns: Columns) -> Layout:
    """Where the wanted columns are among `names`. Raises InputError where there is no text to read."""
    folded = list(map(fold, names))

    def find(field: str) -> str | None:
        heading = next((one for one in columns.headings[field] if one in folded), None)
        found = [name for name, key in zip(names, folded, strict=True) if key == heading]
        exact = getattr(columns, field, None) or heading or ""
        if len(found) > 1 and found.count(exact) != 1:
            raise InputError(
                f"{len(found)} columns are named {found[0]!r}. Rename all but one.",
                vietnamese=f"Có {len(found)} cột cùng tên {found[0]!r}. Hãy đổi tên để chỉ còn một.",
            )
        return exact if exact in found else next(iter(found), None)

    layout = Layout(*map(find, Layout._fields))
    if layout.text is None and (columns.text or not (layout.title or layout.lead)):
        raise _no_text_column(names, columns)
    return layout


def _no_text_column(names: Iterable[str], columns: Columns) -> InputError:
    found = [repr(name[:30]) for name in names if name]
    shown, vietnamese_shown = some_of(found) or "no columns", some_of_in_vietnamese(found) or "không có"
    return InputError(
        f"No column {columns.text or 'text'!r} among {shown}. Name it with --text-column.",
        vietnamese=f"Không thấy cột chứa nội dung bài (các cột: {vietnamese_shown}). Hãy đặt tên cột đó trong"
        " tệp là “Nội dung” hoặc “text”.",
        on_page=f"No column of text among {shown}. In the file, name that column “text” or “Nội dung”.",
    )


def to_article(record: Mapping[Any, Any], layout: Layout, source: str, line: int | str) -> Article:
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
        return Article(identifier, label=_name(get(layout.label)), error=error.message)
    article.label, article.label_column = _name(get(layout.label)), layout.label
    if layout.group:
        article.group = _name(get(layout.group))
    if layout.subjects:
        article.subjects = _names(get(layout.subjects))
    if layout.date:
        article.date = _name(get(layout.date))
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
    raise InputError(
        f"{column!r} holds a {type(value).__name__}, not text. Give it as a string.",
        vietnamese=f"Giá trị của {column!r} không phải văn bản. Hãy ghi nó dưới dạng chuỗi.",
    )


def _unescaped(text: str) -> str:
    """Feeds and content systems export letters as HTML entities, as in "ng&acirc;n h&agrave;ng"."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _check_headline(record: Mapping[Any, Any], article: Article) -> None:
    """A title may be the whole text, but is not read in place of a body that is under another name."""
    longest, values = max(len(article.full_text.split()), 8), list(record.values())
    for value in values:  # it grows by what is nested
        if isinstance(value, str) and value.count(" ") > longest:
            raise _no_text_column(record, DEFAULT_COLUMNS)
        if isinstance(value, list | dict):
            values += value.values() if isinstance(value, dict) else value


def _name(value: object) -> str | None:
    """An id, label or group as text: 3, 3.0 and "3" are the same."""
    if isinstance(value, str):
        return value or None
    if isinstance(value, float):
        return None if value != value else str(value).removesuffix(".0")
    if isinstance(value, list) and len(value) == 1 and not isinstance(value[0], list):
        return _name(value[0])
    return None if value is None or isinstance(value, list | dict) else str(value)


def _names(value: object) -> tuple[str, ...]:
    """A list, or one cell of them: `a; b`, or `['a', 'b']` as pandas writes a list."""
    listed = filter(None, map(_name, value)) if isinstance(value, list) else _LISTED_NAME.findall(_name(value) or "")
    return tuple(name for name in listed if name != ",")
