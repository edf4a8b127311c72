"""The article, as every source yields it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from phanloai.strings import shorten

_LONGEST_HEADLINE = 120


class Layout(NamedTuple):
    """A source's own spelling of each column that is read; None where it has no such column."""

    id: str | None
    text: str | None
    title: str | None
    lead: str | None
    label: str | None
    group: str | None
    subjects: str | None
    date: str | None


class InputRow(NamedTuple):
    """All the columns of a record or a row, as its file has them."""

    values: Mapping[str, Any]
    types: Mapping[str, Any] = {}
    """Arrow's type for each column, if the file is Parquet."""
    layout: Layout | None = None
    """The columns that the article was read from."""


@dataclass(slots=True)
class Article:
    """One text to label or to learn from. Where it could not be read, `error` says why and how to fix it."""

    id: str | int
    text: str = ""
    title: str = ""
    lead: str = ""
    label: str | None = None
    error: str | None = None
    path: str | None = None
    """The file, where the article is the whole of one; None for a record or standard input."""
    group: str | None = None
    """The value in the column that `Columns.group` names, such as the outlet."""
    subjects: tuple[str, ...] | None = None
    """As a `subjects` column spells them; None without such a column."""
    date: str | None = None
    """As its column spells it, if `Columns.with_dates` asks for that."""
    row: InputRow | None = None
    """The record that it was read from, if `Columns.with_rows` asks for that."""
    label_column: str | None = field(default=None, repr=False, compare=False)
    """The heading that `label` was read from, for messages."""

    @property
    def full_text(self) -> str:
        """Title, lead and body, each on its own line: what a model reads."""
        if not (self.title or self.lead):
            return self.text
        return "\n".join(part for part in (self.title, self.lead, self.text) if part)

    @property
    def headline(self) -> str:
        """The title, or else the first line, cut after a whole word if it is long."""
        if self.title:
            return self.title
        line = self.text[: 2 * _LONGEST_HEADLINE].lstrip().partition("\n")[0].partition("\r")[0].rstrip()
        return shorten(line, _LONGEST_HEADLINE)
